/*
 * The CRC instruction without a carry-less multiplier. It takes three cycles but can start every
 * cycle, so three parts of a block run as streams side by side, and are then joined:
 * state(A B) = state(A) x^(8 |B|) + state0(B).
 */
#include "crc/kernels/instruction_template.h"
#include "crc/poly.h"

enum {
    STREAMS = 3,
    /* Joining shorter streams costs more than they save. */
    SHORTEST_STREAM = 128,
};

/*
 * The carry-less product of two 32-bit words, by integer products of every fourth bit. At most
 * eight terms meet at any bit, so their carries stay within the three bits between.
 */
INLINE uint64_t carryless_product(uint64_t a, uint64_t b)
{
    const uint64_t every_fourth = 0x1111111111111111;
    uint64_t product = 0;
    UNROLLED
    for (unsigned phase = 0; phase < 4; phase++) {
        uint64_t sum = 0;
        UNROLLED
        for (unsigned i = 0; i < 4; i++)
            sum ^= (a & every_fourth << i) * (b & every_fourth << (phase - i) % 4);
        product |= sum & every_fourth << phase;
    }
    return product;
}

INLINE uint64_t update_by_streams(const struct crc_engine *engine, uint64_t state,
                                  const uint8_t *data, size_t size, enum instruction instruction)
{
    for (size_t level = CRC_STREAM_LEVELS - 1; size >= STREAMS * SHORTEST_STREAM;) {
        const size_t length = (size_t)SHORTEST_STREAM << level;
        if (size < STREAMS * length) {
            level--;
            continue;
        }
        uint64_t streams[STREAMS] = {state};
        for (size_t done = 0; done < length; done += 16) {
            UNROLLED
            for (size_t i = 0; i < STREAMS; i++)
                streams[i] =
                    instruction_words(instruction, streams[i], data + i * length + done, 16);
        }
        state = streams[0];
        for (size_t i = 1; i < STREAMS; i++) {
            const uint64_t product = carryless_product(state, engine->stream_weights[level]);
            state = instruction_step(instruction, 0, product, 8) ^ streams[i];
        }
        data += STREAMS * length;
        size -= STREAMS * length;
    }
    return instruction_update(instruction, state, data, size);
}

/* The including file defines this, as update_by_streams with a constant instruction. */
ENTRY_POINT(update);

/* Each weight lacks a factor x^33: the reflected product supplies x, and the instruction x^32. */
static void prepare_streams(struct crc_engine *engine, uint32_t features)
{
    (void)features;
    engine->update = update;
    poly_prepare_powers(engine, poly_multiply_portable);
    const uint64_t one = poly_shift(engine, poly_one(engine), 32); /* as a 32-bit state */
    for (size_t level = 0; level < CRC_STREAM_LEVELS; level++) {
        const uint64_t weight = crc_zeros(engine, one, ((uint64_t)SHORTEST_STREAM << level) - 5);
        engine->stream_weights[level] = poly_shift(engine, weight, 7);
    }
}
