/*
 * Matrix folding, for CRCs of up to 32 bits in either bit order.
 *
 * It is folding with a round of five vectors. The multiplier carries one of them to the next round.
 * The other four are carried together, by matrices, while the multiplier is busy:
 *
 *     new[t] = data[t] + M[0][t] old[0] + M[2][t] old[2] + M[3][t] old[3] + M[4][t] old[4]
 *
 * Only the last round and the rest are weighed, which is fewer vectors than the ring leaves.
 * The including file defines what matrix_template.h needs.
 */
#include "crc/kernels/fold_template.h"
#include "crc/matrices.h"

enum {
    MATRIX_ROUND_SIZE = MATRIX_ROUND * VECTOR_SIZE,
    MATRIX_FOLDING_FROM = 2 * MATRIX_ROUND_SIZE,
    /* On Zen 5 the wide ring ties from here on, and suffers less on a shared core. */
    WIDE_RING_FROM = 3072,
};

_Static_assert(2 * MATRIX_ROUND_SIZE <= CRC_WEIGHT_SPAN,
               "the last round and the rest need weights");

struct matrix_folding {
    vector matrices[CRC_MOST_TAPS][CRC_MOST_TAPS];
    vector group[CRC_MOST_TAPS]; /* as bytes, so that no bit order needs a swap on the way */
    vector single;               /* as polynomials */
    vector carry;
};

INLINE vector load_place(const uint8_t *round, size_t place)
{
    return load(round + place * VECTOR_SIZE);
}

INLINE void matrix_first_round(const struct crc_engine *engine, struct matrix_folding *folding,
                               uint64_t state, const uint8_t *data, bool reflected)
{
    UNROLLED
    for (size_t from = 0; from < CRC_MOST_TAPS; from++) {
        UNROLLED
        for (size_t to = 0; to < CRC_MOST_TAPS; to++)
            folding->matrices[from][to] =
                in_register(broadcast_word(engine->fold.round_matrices[from][to]));
        folding->group[from] = load_place(data, group_places[from]);
    }
    folding->group[0] ^= state_vector(state, reflected);
    folding->single = as_polynomials(load_place(data, SINGLE_PLACE), reflected);
    folding->carry = broadcast(load_lane(poly_weights(engine, MATRIX_ROUND_SIZE + 8)));
}

INLINE void matrix_round(struct matrix_folding *folding, const uint8_t *data, bool reflected)
{
    folding->single = add_three(multiply_low(folding->single, folding->carry, !reflected),
                                multiply_high(folding->single, folding->carry, !reflected),
                                as_polynomials(load_place(data, SINGLE_PLACE), reflected));
    vector sums[CRC_MOST_TAPS];
    UNROLLED
    for (size_t to = 0; to < CRC_MOST_TAPS; to++)
        sums[to] = load_place(data, group_places[to]);
    UNROLLED
    for (size_t from = 0; from < CRC_MOST_TAPS; from += 2) {
        UNROLLED
        for (size_t to = 0; to < CRC_MOST_TAPS; to++)
            sums[to] =
                add_three(multiply_bytes(folding->group[from], folding->matrices[from][to]),
                          multiply_bytes(folding->group[from + 1], folding->matrices[from + 1][to]),
                          sums[to]);
    }
    UNROLLED
    for (size_t to = 0; to < CRC_MOST_TAPS; to++)
        folding->group[to] = sums[to];
}

/* The sum for at least two rounds. The new state is this sum modulo G. */
INLINE lane sum_by_matrices(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                            size_t size, bool reflected)
{
    struct matrix_folding folding;
    matrix_first_round(engine, &folding, state, data, reflected);
    data += MATRIX_ROUND_SIZE;
    size -= MATRIX_ROUND_SIZE;
    do {
        matrix_round(&folding, data, reflected);
        data += MATRIX_ROUND_SIZE;
        size -= MATRIX_ROUND_SIZE;
    } while (size >= MATRIX_ROUND_SIZE);

    const uint8_t *weights = poly_weights(engine, MATRIX_ROUND_SIZE + size);
    vector sum = multiply(folding.single, load_place(weights, SINGLE_PLACE), reflected);
    UNROLLED
    for (size_t i = 0; i < CRC_MOST_TAPS; i++)
        sum ^= multiply(as_polynomials(folding.group[i], reflected),
                        load_place(weights, group_places[i]), reflected);
    return add_lanes(weigh_rest(engine, sum, data, size, reflected));
}

/*
 * At these lengths the calls on the way would cost an eighth of the time, so every entry point has
 * the method within it. It lies behind the test for bulk, and short inputs pass no new test.
 */

INLINE uint64_t update_with_matrices(const struct crc_engine *engine, uint64_t state,
                                     const uint8_t *data, size_t size, bool reflected)
{
    if (!is_bulk(engine, size, ROUND_SIZE))
        return update_by_folding(engine, state, data, size, reflected);
    if (size >= engine->matrix_folding_below)
        return update_bulk(engine, state, data, size);
    return barrett(engine, sum_by_matrices(engine, state, data, size, reflected), reflected);
}

ENTRY_POINT(update_matrix_reflected)
{
    return update_with_matrices(engine, state, data, size, REFLECTED);
}

ENTRY_POINT(update_matrix_msb_first)
{
    return update_with_matrices(engine, state, data, size, MSB_FIRST);
}

ENTRY_POINT(update_matrix_crc32c)
{
    if (!is_bulk(engine, size, TRIPLE_INSTRUCTION_BELOW))
        return update_short(engine, state, data, size, INSTRUCTION_CRC32C,
                            TRIPLE_INSTRUCTION_BELOW);
    if (size >= engine->matrix_folding_below)
        return update_bulk(engine, state, data, size);
    return reduce(sum_by_matrices(engine, state, data, size, REFLECTED), INSTRUCTION_CRC32C);
}

/* For an input that named_is_bulk. */
INLINE bool named_folds_by_matrices(enum named_crc name, size_t size)
{
    return LIKELY(named_is_ready(name) && size >= MATRIX_FOLDING_FROM &&
                  size < named_engines[name].engine.matrix_folding_below);
}

NAMED_ENTRY_POINT(named_matrix_crc32, uint32_t)
{
    const struct crc_engine *engine = &named_engines[NAMED_CRC32].engine;
    if (!named_is_bulk(NAMED_CRC32, size))
        return crc32_by_folding(engine, crc, data, size);
    if (!named_folds_by_matrices(NAMED_CRC32, size))
        return named_extend(crc, data, size, NAMED_CRC32);
    return crc32_of_sum(engine, sum_by_matrices(engine, ~crc, data, size, REFLECTED));
}

NAMED_ENTRY_POINT(named_matrix_crc32c, uint32_t)
{
    const struct crc_engine *engine = &named_engines[NAMED_CRC32C].engine;
    if (LIKELY(size < TRIPLE_INSTRUCTION_BELOW) || !named_is_bulk(NAMED_CRC32C, size))
        return ~(uint32_t)update_short(engine, ~crc, data, size, INSTRUCTION_CRC32C,
                                       TRIPLE_INSTRUCTION_BELOW);
    if (!named_folds_by_matrices(NAMED_CRC32C, size))
        return named_extend(crc, data, size, NAMED_CRC32C);
    return ~(uint32_t)reduce(sum_by_matrices(engine, ~crc, data, size, REFLECTED),
                             INSTRUCTION_CRC32C);
}

NAMED_ENTRY_POINT(named_matrix_crc16_xmodem, uint16_t)
{
    const struct crc_engine *engine = &named_engines[NAMED_CRC16_XMODEM].engine;
    const uint64_t state = (uint64_t)crc << 48;
    if (!named_is_bulk(NAMED_CRC16_XMODEM, size))
        return (uint16_t)(update_by_folding(engine, state, data, size, MSB_FIRST) >> 48);
    if (!named_folds_by_matrices(NAMED_CRC16_XMODEM, size))
        return (uint16_t)named_extend(crc, data, size, NAMED_CRC16_XMODEM);
    const lane sum = sum_by_matrices(engine, state, data, size, MSB_FIRST);
    return (uint16_t)(barrett(engine, sum, MSB_FIRST) >> 48);
}

/* Call it last. It takes the lengths below the method for bulk, and the wide ring's shortest. */
static void offer_matrix_folding(struct crc_engine *engine)
{
    if (!matrices_solve_round(engine, VECTOR_SIZE, engine->fold.round_matrices))
        return;
    engine->matrix_folding_below =
        engine->ring_taps == wide_ring.taps ? WIDE_RING_FROM : engine->bulk_from;
    engine->bulk_from = MATRIX_FOLDING_FROM;
    if (instruction_for(&engine->model) == INSTRUCTION_CRC32C)
        engine->update = update_matrix_crc32c;
    else
        engine->update = engine->model.refin ? update_matrix_reflected : update_matrix_msb_first;
}

RUNS_EARLY static void bind_matrix_folding(struct crc_named_calls *calls)
{
    calls->crc32 = named_matrix_crc32;
    calls->crc32c = named_matrix_crc32c;
    calls->crc16_xmodem = named_matrix_crc16_xmodem;
}
