/*
 * CRC-32 by two methods at once. Folding keeps the multiplier busy, and the XOR ring uses the load
 * units, so both can work at once, each on a part of the input:
 *
 *     | folded rounds | turns of the ring | rest |
 *
 * Each round of folding goes beside a few steps of the ring. The parts are then joined:
 * state(A B) = state(A) x^(8 |B|) + state0(B).
 *
 * The including file defines what fold_template.h and xor_template.h need.
 */
#include "crc/kernels/fold_template.h"
#include "crc/kernels/xor_template.h"

enum {
    /* A ring of 64-byte units does not stay in a first-level cache of 32 KiB beside the data. */
    RING_UNIT = 32,
    TURN_SIZE = CRC32_DEGREE * RING_UNIT,
    TURN_STEPS = TURN_SIZE / VECTOR_SIZE,
};

struct folded_part {
    struct folding folding;
    const uint8_t *last_round;
    enum distance distance;
};

INLINE void fold_next_round(void *context)
{
    struct folded_part *part = context;
    part->last_round += ROUND_SIZE;
    prefetch(part->last_round + PREFETCH_DISTANCE, ROUND_SIZE, part->distance);
    fold_round(&part->folding, part->last_round, REFLECTED);
}

INLINE size_t rounds_beside(struct turn turn)
{
    size_t rounds = 0;
    UNROLLED
    for (size_t arc = 0; arc < MAX_ARCS; arc++)
        rounds += groups_in_arc(turn, arc);
    return rounds;
}

INLINE uint64_t interleave(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                           size_t size, size_t ring_steps, enum distance distance)
{
    state = update_to_alignment(engine, state, &data, &size);
    vector ring[TURN_STEPS + 1];
    struct folded_part part = {.last_round = data, .distance = distance};
    struct turn turn = {
        .multiple = &crc32_multiple,
        .unit = RING_UNIT,
        .ring = ring,
        .out = ring,
        .is_first = true,
        .distance = distance,
        .group = ring_steps,
        .other_work = fold_next_round,
        .context = &part,
    };

    const size_t folded_in_a_turn = rounds_beside(turn) * ROUND_SIZE;
    const size_t turns = (size - ROUND_SIZE) / (TURN_SIZE + folded_in_a_turn);
    const uint8_t *turn_data = data + ROUND_SIZE + turns * folded_in_a_turn;
    const uint8_t *last_turn = turn_data + (turns - 1) * TURN_SIZE;
    const uint8_t *rest = last_turn + TURN_SIZE;

    fold_first_round(engine, &part.folding, state, data, REFLECTED);
    ring_turn(turn, turn_data);
    turn.is_first = false;
    for (turn_data += TURN_SIZE; turn_data < last_turn; turn_data += TURN_SIZE)
        ring_turn(turn, turn_data);
    turn.is_last = true;
    ring_turn(turn, last_turn);

    state =
        barrett(engine, add_lanes(weigh_rounds(engine, &part.folding, 0, REFLECTED)), REFLECTED);
    state = crc_zeros(engine, state, turns * TURN_SIZE) ^ crc_update(engine, 0, ring, TURN_SIZE);
    return crc_update(engine, state, rest, (size_t)(data + size - rest));
}

/*
 * Defines offer_interleaved_NAME, for `steps` of the ring beside each round, and inputs of `from`
 * bytes or more. MSB-first, the folding has to swap bytes, and the ring alone is faster.
 */
#define DEFINE_INTERLEAVED(name, steps, from)                                                      \
    _Static_assert((int)(steps) <= LONGEST_GROUP, "ring_steps takes no more");                     \
    _Static_assert((from) >= 2 * (TURN_SIZE + TURN_STEPS / (steps)*ROUND_SIZE) + ROUND_SIZE +      \
                                 VECTOR_SIZE,                                                      \
                   "it needs a first turn and a last one");                                        \
    INLINE uint64_t interleave_##name(const struct crc_engine *engine, uint64_t state,             \
                                      const uint8_t *data, size_t size, enum distance distance)    \
    {                                                                                              \
        return interleave(engine, state, data, size, steps, distance);                             \
    }                                                                                              \
    DEFINE_NEAR_AND_FAR(interleave_##name)                                                         \
    static inline void offer_interleaved_##name(struct crc_engine *engine)                         \
    {                                                                                              \
        if (instruction_for(&engine->model) == INSTRUCTION_CRC32)                                  \
            use_bulk(engine, from, interleave_##name##_near, interleave_##name##_far);             \
    }
