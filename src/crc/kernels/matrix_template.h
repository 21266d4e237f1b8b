/*
 * The matrix ring, for CRCs of up to 32 bits in either bit order.
 *
 * Each byte of a vector is multiplied by a few 8 by 8 matrices, added to the bytes in its place in
 * later vectors, and dropped. matrices.c chooses the matrices so that the CRC stays the same:
 *
 *     v[i] = data[i] + A v[i - 4] + B v[i - 6] + C v[i - 7] + D v[i - 8]
 *
 * The vectors of the last turn only receive, and are then weighed.
 *
 * The including file defines what fold_template.h needs, and
 *
 *     broadcast_word(word)         a vector with that value in every 8 bytes
 *     multiply_bytes(v, matrix)    each byte times such a matrix, in the layout of matrices.h
 *     add_three(a, b, c)           their XOR
 *     in_register(v)               v; the compiler must hold it in a register, and forget its past
 */
#include "crc/kernels/fold_template.h"
#include "crc/matrices.h"

struct ring {
    const struct ring_shape *shape;
    vector matrices[CRC_MOST_TAPS];
    vector each[LONGEST_RING];
};

enum ring_turn {
    FIRST_TURN, /* nothing has been dropped before it */
    MIDDLE_TURN,
    LAST_TURN, /* its vectors are not dropped, so they are not added to each other */
};

INLINE bool has_tap(const struct ring *ring, size_t i, size_t tap, enum ring_turn turn)
{
    const bool is_in_this_turn = i >= ring->shape->distances[tap];
    return tap < ring->shape->taps &&
           (turn == MIDDLE_TURN || is_in_this_turn == (turn == FIRST_TURN));
}

INLINE vector tap_product(const struct ring *ring, size_t i, size_t tap)
{
    const size_t length = ring_length(ring->shape);
    const size_t source = (i + length - ring->shape->distances[tap]) % length;
    return multiply_bytes(ring->each[source], ring->matrices[tap]);
}

/* Vector i of a turn, from its data. */
INLINE vector receive(const struct ring *ring, vector sum, size_t i, enum ring_turn turn)
{
    UNROLLED
    for (size_t tap = 0; tap < CRC_MOST_TAPS; tap += 2) {
        const bool has_first = has_tap(ring, i, tap, turn);
        const bool has_second = has_tap(ring, i, tap + 1, turn);
        if (has_first && has_second)
            sum = add_three(sum, tap_product(ring, i, tap), tap_product(ring, i, tap + 1));
        else if (has_first || has_second)
            sum ^= tap_product(ring, i, has_first ? tap : tap + 1);
    }
    return sum;
}

/* `start` is added to the first vector. */
INLINE void turn_ring(struct ring *ring, const uint8_t *data, vector start, enum ring_turn turn)
{
    UNROLLED
    for (size_t i = 0; i < LONGEST_RING; i++) {
        if (i >= ring_length(ring->shape))
            continue;
        vector loaded = load(data + i * VECTOR_SIZE);
        if (i == 0)
            loaded ^= start;
        ring->each[i] = receive(ring, loaded, i, turn);
    }
}

/* The state after the last turn, and the rest that follows it. */
INLINE uint64_t weigh_ring(const struct crc_engine *engine, const struct ring *ring,
                           const uint8_t *rest, size_t rest_size, bool reflected)
{
    const size_t length = ring_length(ring->shape);
    const uint8_t *weights = poly_weights(engine, length * VECTOR_SIZE + rest_size);
    vector sum = {0};
    UNROLLED
    for (size_t i = 0; i < LONGEST_RING; i++)
        if (i < length)
            sum ^= multiply(as_polynomials(ring->each[i], reflected),
                            load(weights + i * VECTOR_SIZE), reflected);
    return barrett(engine, add_lanes(weigh_rest(engine, sum, rest, rest_size, reflected)),
                   reflected);
}

/* Needs two turns. Aligning its loads would cost more than it gains, at every length. */
INLINE uint64_t run_ring(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                         size_t size, const struct ring_shape *shape, enum distance distance)
{
    const size_t turn_size = ring_length(shape) * VECTOR_SIZE;
    /* The last turn and the rest need weights. If they would be too long, the rest goes first. */
    const size_t rest_size = size % turn_size;
    if (turn_size + rest_size > CRC_WEIGHT_SPAN) {
        const size_t head_size = rest_size - rest_size % VECTOR_SIZE;
        state = crc_update(engine, state, data, head_size);
        data += head_size;
        size -= head_size;
    }

    struct ring ring;
    ring.shape = shape;
    UNROLLED
    for (size_t tap = 0; tap < CRC_MOST_TAPS; tap++)
        ring.matrices[tap] = in_register(broadcast_word(engine->fold.matrices[tap]));
    turn_ring(&ring, data, state_vector(state, engine->model.refin), FIRST_TURN);
    for (data += turn_size, size -= turn_size; size >= 2 * turn_size;
         data += turn_size, size -= turn_size) {
        prefetch(data + PREFETCH_DISTANCE, turn_size, distance);
        turn_ring(&ring, data, (vector){0}, MIDDLE_TURN);
    }
    /* Otherwise GCC copies some of them in every turn, for use after the loop. */
    UNROLLED
    for (size_t i = 0; i < LONGEST_RING; i++)
        if (i < ring_length(shape))
            ring.each[i] = in_register(ring.each[i]);
    turn_ring(&ring, data, (vector){0}, LAST_TURN);

    data += turn_size;
    size -= turn_size;
    return engine->model.refin ? weigh_ring(engine, &ring, data, size, REFLECTED)
                               : weigh_ring(engine, &ring, data, size, MSB_FIRST);
}

INLINE uint64_t run_wide_ring(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                              size_t size, enum distance distance)
{
    return run_ring(engine, state, data, size, &wide_ring, distance);
}

INLINE uint64_t run_narrow_ring(const struct crc_engine *engine, uint64_t state,
                                const uint8_t *data, size_t size, enum distance distance)
{
    return run_ring(engine, state, data, size, &narrow_ring, distance);
}

DEFINE_NEAR_AND_FAR(run_wide_ring)
DEFINE_NEAR_AND_FAR(run_narrow_ring)

/* The ring beats folding as soon as it can run. False if the model has no matrices. */
static bool offer_ring(struct crc_engine *engine, const struct ring_shape *shape,
                       crc_update_fn *near, crc_update_fn *far)
{
    if (!matrices_solve(engine, shape, VECTOR_SIZE, engine->fold.matrices))
        return false;
    engine->ring_taps = shape->taps;
    engine->bulk_from = 2 * ring_length(shape) * VECTOR_SIZE;
    engine->near = near;
    engine->far = far;
    return true;
}

static void offer_matrix_ring(struct crc_engine *engine)
{
    if (!offer_ring(engine, &narrow_ring, run_narrow_ring_near, run_narrow_ring_far))
        offer_ring(engine, &wide_ring, run_wide_ring_near, run_wide_ring_far);
}
