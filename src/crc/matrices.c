/*
 * A bit of a message adds a fixed term to the state, its effect. Gaussian elimination finds the
 * bits at the taps whose effects add up to that of each bit of the byte that is to be dropped.
 */
#include "crc/matrices.h"

/* A sum of effects, and the bits that have them: 8 for each tap. */
struct combination {
    uint64_t effect, bits;
};

static uint64_t effect_of(const struct crc_engine *engine, unsigned bit, size_t bytes_after)
{
    const uint8_t byte = (uint8_t)(1U << bit);
    return crc_zeros(engine, crc_update(engine, 0, &byte, 1), bytes_after);
}

/* Adding a row makes the effect smaller just if that clears the row's highest bit. */
static struct combination eliminate(struct combination sum, const struct combination *rows,
                                    unsigned count)
{
    for (const struct combination *row = rows; row < rows + count; row++) {
        const uint64_t mask = -(uint64_t)((sum.effect ^ row->effect) < sum.effect);
        sum.effect ^= row->effect & mask;
        sum.bits ^= row->bits & mask;
    }
    return sum;
}

bool matrices_solve(const struct crc_engine *engine, const struct ring_shape *shape,
                    size_t vector_size, uint64_t matrices[CRC_MOST_TAPS])
{
    const unsigned count = 8 * shape->taps;
    const size_t length = ring_length(shape);
    if (engine->model.width > count)
        return false;
    struct combination rows[8 * CRC_MOST_TAPS];
    for (unsigned i = 0; i < count; i++) {
        const struct combination own = {
            .effect = effect_of(engine, i % 8, (length - shape->distances[i / 8]) * vector_size),
            .bits = UINT64_C(1) << i,
        };
        rows[i] = eliminate(own, rows, i);
    }

    for (unsigned tap = 0; tap < CRC_MOST_TAPS; tap++)
        matrices[tap] = 0;
    for (unsigned bit = 0; bit < 8; bit++) {
        const struct combination dropped = {.effect = effect_of(engine, bit, length * vector_size)};
        const struct combination sum = eliminate(dropped, rows, count);
        if (sum.effect != 0)
            return false;
        for (unsigned i = 0; i < count; i++)
            matrices[i / 8] |= (sum.bits >> i & 1) << (8 * (7 - i % 8) + bit);
    }
    return true;
}

/* Carrying one place forward is a ring whose taps are the next round's places, the last first. */
bool matrices_solve_round(const struct crc_engine *engine, size_t vector_size,
                          uint64_t matrices[CRC_MOST_TAPS][CRC_MOST_TAPS])
{
    const unsigned last = CRC_MOST_TAPS - 1;
    for (unsigned from = 0; from <= last; from++) {
        struct ring_shape shape = {.taps = CRC_MOST_TAPS};
        for (unsigned to = 0; to <= last; to++)
            shape.distances[last - to] = MATRIX_ROUND + group_places[to] - group_places[from];
        uint64_t of_taps[CRC_MOST_TAPS];
        if (!matrices_solve(engine, &shape, vector_size, of_taps))
            return false;
        for (unsigned to = 0; to <= last; to++)
            matrices[from][to] = of_taps[last - to];
    }
    return true;
}
