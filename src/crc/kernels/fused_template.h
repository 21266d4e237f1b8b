/*
 * The CRC instruction and the multiplier are separate units, so both can work at once. A block is
 *
 *     | folded rounds | rest | stream | stream | stream |
 *
 * and each round of folding takes every stream one stride further. The parts are then joined:
 * each one's state, times x^8 for every byte that follows it.
 *
 * The including file defines what fold_template.h and instruction_template.h need, and
 *
 *     STREAM_STRIDE        a stream's bytes in each round
 *     INSTRUCTION_BELOW    shorter inputs use only the instruction, with no vector or reduction
 *     FUSED_FROM           shorter ones are only folded, as joining would cost more than it gains
 */
#include "crc/kernels/fold_template.h"
#include "crc/kernels/instruction_template.h"

enum {
    STREAMS = 3, /* so many fill one CRC unit */
    MAX_FUSED_ROUNDS = (CRC_FUSED_WEIGHTS - 1) / STREAMS,
    FUSED_ROUND_SIZE = ROUND_SIZE + STREAMS * STREAM_STRIDE,
};

_Static_assert(ROUND_SIZE + FUSED_ROUND_SIZE <= CRC_WEIGHT_SPAN, "the rest needs weights");
_Static_assert(FUSED_FROM - FUSED_ROUND_SIZE > 0, "a block needs a round");

/* The sum is high x^64 + low, and the instruction, from a state of 0, gives high x^64 mod G. */
INLINE uint64_t reduce(lane sum, enum instruction instruction)
{
    return instruction_step(instruction, 0, (uint64_t)sum[0], 8) ^ (uint64_t)sum[1];
}

INLINE void advance_streams(stream_state *states, const uint8_t *data, size_t spacing,
                            enum instruction instruction)
{
    const uint8_t *streams[STREAMS];
    UNROLLED
    for (size_t i = 0; i < STREAMS; i++) {
        streams[i] = data + i * spacing;
        /* Hides the pointer, or GCC keeps an offset for every word and runs out of registers. */
        __asm__("" : "+r"(streams[i]));
    }
    UNROLLED
    for (size_t word = 0; word < STREAM_STRIDE; word += 8) {
        UNROLLED
        for (size_t i = 0; i < STREAMS; i++)
            states[i] =
                (stream_state)instruction_next(instruction, states[i], streams[i] + word, 8);
        /* Keeps the streams in step. clang would run each to its end, which is slower. */
        __asm__("" : "+r"(states[0]), "+r"(states[1]), "+r"(states[2]));
    }
}

/* state x^(8 stride strides), not yet reduced: what it adds when that many strides follow it. */
INLINE lane before_strides(const struct crc_engine *engine, uint64_t state, size_t strides)
{
    return lane_multiply_low(lane_of(state, 0), lane_of(engine->fold.stream_weights[strides], 0));
}

INLINE uint64_t fused_block(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                            size_t rounds, size_t rest, enum instruction instruction,
                            enum distance distance)
{
    const size_t spacing = rounds * STREAM_STRIDE;
    const uint8_t *last = data + (rounds - 1) * ROUND_SIZE;
    const uint8_t *streams = last + ROUND_SIZE + rest;
    const uint8_t *next_block = data + rounds * FUSED_ROUND_SIZE;
    stream_state states[STREAMS] = {0};

    struct folding folding;
    fold_first_round(engine, &folding, state, data, REFLECTED);
    for (; data < last; streams += STREAM_STRIDE) {
        prefetch(next_block, FUSED_ROUND_SIZE, distance);
        next_block += FUSED_ROUND_SIZE;
        data += ROUND_SIZE;
        fold_round(&folding, data, REFLECTED);
        advance_streams(states, streams, spacing, instruction);
    }
    advance_streams(states, streams, spacing, instruction);

    const vector folded = weigh_rounds(engine, &folding, rest, REFLECTED);
    state = reduce(add_lanes(weigh_rest(engine, folded, last + ROUND_SIZE, rest, REFLECTED)),
                   instruction);
    lane sum = before_strides(engine, state, STREAMS * rounds);
    UNROLLED
    for (size_t i = 1; i < STREAMS; i++)
        sum ^= before_strides(engine, states[i - 1], (STREAMS - i) * rounds);
    return reduce(sum, instruction) ^ states[STREAMS - 1];
}

INLINE uint64_t update_long(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                            size_t size, enum instruction instruction, enum distance distance)
{
    const size_t block_size = MAX_FUSED_ROUNDS * FUSED_ROUND_SIZE;
    if (size >= ALIGN_FROM)
        state = update_to_alignment(engine, state, &data, &size);
    for (; size >= block_size + FUSED_ROUND_SIZE; data += block_size, size -= block_size)
        state = fused_block(engine, state, data, MAX_FUSED_ROUNDS, 0, instruction, distance);
    return fused_block(engine, state, data, size / FUSED_ROUND_SIZE, size % FUSED_ROUND_SIZE,
                       instruction, NEAR);
}

INLINE uint64_t update_short(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                             size_t size, enum instruction instruction, size_t instruction_below)
{
    if (LIKELY(size < instruction_below))
        return instruction_update(instruction, state, data, size);
    return reduce(sum_all(engine, state, data, size, REFLECTED), instruction);
}

/* Each weight is the previous one, advanced over one more stride of zero bytes. */
INLINE void prepare_fused(struct crc_engine *engine, enum instruction instruction)
{
    static const uint8_t zeros[CACHE_LINE];
    uint64_t weight = load_bytes(poly_weights(engine, STREAM_STRIDE), 8);
    for (size_t strides = 1; strides < CRC_FUSED_WEIGHTS; strides++) {
        engine->fold.stream_weights[strides] = weight;
        weight = instruction_words(instruction, weight, zeros, STREAM_STRIDE);
    }
}

/* The instruction alone needs no engine, so short inputs do not ask whether that is ready. */
INLINE uint32_t extend_named(uint32_t crc, const uint8_t *data, size_t size,
                             enum instruction instruction, size_t instruction_below)
{
    const enum named_crc name = instruction == INSTRUCTION_CRC32 ? NAMED_CRC32 : NAMED_CRC32C;
    if (!LIKELY(size < instruction_below) && named_is_bulk(name, size))
        return named_extend(crc, data, size, name);
    return ~(uint32_t)update_short(&named_engines[name].engine, ~crc, data, size, instruction,
                                   instruction_below);
}

/* Defines the entry points update_NAME and, for the named call, named_fused_NAME. */
#define DEFINE_SHORT_PATHS(name, instruction, below)                                               \
    ENTRY_POINT(update_##name)                                                                     \
    {                                                                                              \
        if (is_bulk(engine, size, below))                                                          \
            return update_bulk(engine, state, data, size);                                         \
        return update_short(engine, state, data, size, instruction, below);                        \
    }                                                                                              \
    NAMED_ENTRY_POINT(named_fused_##name, uint32_t)                                                \
    {                                                                                              \
        return extend_named(crc, data, size, instruction, below);                                  \
    }

/* Defines those, and use_fused_NAME. Call that after use_folding. */
#define DEFINE_FUSED(name, instruction)                                                            \
    DEFINE_SHORT_PATHS(name, instruction, INSTRUCTION_BELOW)                                       \
    INLINE uint64_t fuse_##name(const struct crc_engine *engine, uint64_t state,                   \
                                const uint8_t *data, size_t size, enum distance distance)          \
    {                                                                                              \
        return update_long(engine, state, data, size, instruction, distance);                      \
    }                                                                                              \
    DEFINE_NEAR_AND_FAR(fuse_##name)                                                               \
    static TARGET void use_fused_##name(struct crc_engine *engine)                                 \
    {                                                                                              \
        prepare_fused(engine, instruction);                                                        \
        engine->update = update_##name;                                                            \
        use_bulk(engine, FUSED_FROM, fuse_##name##_near, fuse_##name##_far);                       \
    }
