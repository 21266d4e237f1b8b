/*
 * Carry-less folding, for every width, bit order and vector size.
 *
 * A message is the sum of its 8-byte words, and a word that starts d bytes before the end adds
 * word x^(8 d) to the state. So: weigh each word, add up the 128-bit products, reduce once.
 * Beyond the distances that have weights, fold: carry vectors forward onto later ones.
 *
 * The including file defines TARGET and
 *
 *     lane, vector                  GNU vector types: 128 bits, and a whole number of lanes
 *     ACCUMULATORS                  enough vectors in flight to keep the multiplier busy
 *     lane_of(low, high), vector_of(lowest word)
 *     lane_multiply_low(a, b)       the product of the low words; _high likewise
 *     load_short(data, size)        8 <= size <= sizeof(vector) bytes, then zeros
 *     swap_lanes(v)                 the bytes of each lane reversed
 *     broadcast(lane)
 *     multiply_straight(v, w)       in each lane, low * low + high * high
 *     multiply_crossed(v, w)        in each lane, low * high + high * low
 *     add_lanes(v)
 */
#include "crc/kernel.h"
#include "crc/poly.h"
#include "crc/vector.h"

enum {
    ROUND_SIZE = ACCUMULATORS * VECTOR_SIZE
};

_Static_assert(2 * ROUND_SIZE <= CRC_WEIGHT_SPAN, "the last round and the rest need weights");

INLINE lane load_lane(const uint64_t words[2])
{
    lane loaded;
    memcpy(&loaded, words, sizeof loaded);
    return loaded;
}

/* The vector that ends at `end`, with zeros before its last `size` bytes. */
INLINE vector load_tail(const uint8_t *end, size_t size)
{
    static const uint64_t ramp[16] = {
        [8] = UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX,
        UINT64_MAX,       UINT64_MAX, UINT64_MAX, UINT64_MAX,
    };
    return load(end - VECTOR_SIZE) & load((const uint8_t *)&ramp[8] - VECTOR_SIZE + size);
}

/* Message bytes as 128-bit polynomials. MSB-first needs a byte swap, never a bit reversal. */
INLINE vector as_polynomials(vector bytes, bool reflected)
{
    return reflected ? bytes : swap_lanes(bytes);
}

/* Each word times its weight. The byte swap has exchanged the two words of a lane. */
INLINE vector multiply(vector polynomials, vector weights, bool reflected)
{
    return reflected ? multiply_straight(polynomials, weights)
                     : multiply_crossed(polynomials, weights);
}

/* What a vector that starts `distance` bytes before the end adds to the state. */
INLINE vector weigh(const struct crc_engine *engine, vector polynomials, size_t distance,
                    bool reflected)
{
    return multiply(polynomials, load(poly_weights(engine, distance)), reflected);
}

/* The weights that carry every lane `distance` bytes forward. */
INLINE vector carry_by(const struct crc_engine *engine, size_t distance)
{
    return broadcast(load_lane(poly_weights(engine, distance + 8)));
}

/* An accumulator carried forward onto the bytes that lie there. */
INLINE vector fold(vector accumulator, vector carry, vector bytes, bool reflected)
{
    return multiply(accumulator, carry, reflected) ^ as_polynomials(bytes, reflected);
}

/*
 * Barrett's reduction of U = high x^64 + low: the quotient of U by G is
 * q = floor(high floor(x^128 / G) / x^64), and the remainder is the low half of U + q G.
 */
INLINE uint64_t reduce(const struct crc_engine *engine, lane sum, bool reflected)
{
    const lane inverse = load_lane(engine->fold.quotient);
    const lane divisor = load_lane(engine->fold.divisor);
    if (reflected) {
        const lane quotient = lane_multiply_low(sum, inverse);
        const lane remainder = sum ^ lane_multiply_low(quotient, divisor);
        return (uint64_t)remainder[1] ^ ((uint64_t)quotient[0] & engine->fold.odd_mask);
    }
    const lane quotient = sum ^ lane_multiply_high(sum, inverse);
    return (uint64_t)(sum ^ lane_multiply_high(quotient, divisor))[0];
}

/* Adds the last `size` bytes of a message that is at least a vector long. */
INLINE vector weigh_rest(const struct crc_engine *engine, vector sum, const uint8_t *data,
                         size_t size, bool reflected)
{
    for (; size > VECTOR_SIZE; data += VECTOR_SIZE, size -= VECTOR_SIZE)
        sum ^= weigh(engine, as_polynomials(load(data), reflected), size, reflected);
    const vector tail = as_polynomials(load_tail(data + size, size), reflected);
    return sum ^ weigh(engine, tail, VECTOR_SIZE, reflected);
}

/* 8 to CRC_WEIGHT_SPAN bytes: no product waits for another. */
INLINE lane sum_short(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                      size_t size, bool reflected)
{
    const vector start = state_vector(state, reflected);
    if (size <= VECTOR_SIZE) {
        const vector only = as_polynomials(load_short(data, size) ^ start, reflected);
        return add_lanes(weigh(engine, only, size, reflected));
    }
    const vector first = as_polynomials(load(data) ^ start, reflected);
    return add_lanes(weigh_rest(engine, weigh(engine, first, size, reflected), data + VECTOR_SIZE,
                                size - VECTOR_SIZE, reflected));
}

/* At least ROUND_SIZE bytes. */
INLINE lane sum_long(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                     size_t size, bool reflected)
{
    vector accumulators[ACCUMULATORS];
    UNROLLED
    for (size_t i = 0; i < ACCUMULATORS; i++, data += VECTOR_SIZE)
        accumulators[i] =
            as_polynomials(load(data) ^ state_vector(i == 0 ? state : 0, reflected), reflected);

    const vector carry = carry_by(engine, ROUND_SIZE);
    for (size -= ROUND_SIZE; size >= ROUND_SIZE; size -= ROUND_SIZE) {
        UNROLLED
        for (size_t i = 0; i < ACCUMULATORS; i++, data += VECTOR_SIZE)
            accumulators[i] = fold(accumulators[i], carry, load(data), reflected);
    }

    vector sum = {0};
    UNROLLED
    for (size_t i = 0; i < ACCUMULATORS; i++)
        sum ^= weigh(engine, accumulators[i], size + ROUND_SIZE - i * VECTOR_SIZE, reflected);
    return add_lanes(size > 0 ? weigh_rest(engine, sum, data, size, reflected) : sum);
}

/* Under 8 bytes the weight is a mere shift, and only the bits shifted out need reducing. */
INLINE uint64_t update_tiny(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                            size_t size, bool reflected)
{
    if (size == 0)
        return state;
    const uint64_t word = state ^ in_message_order(load_few_bytes(data, size), reflected);
    const size_t bits = 8 * size;
    if (reflected)
        return word >> bits ^ reduce(engine, lane_of(word << (64 - bits), 0), reflected);
    return word << bits ^ reduce(engine, lane_of(0, word >> (64 - bits)), reflected);
}

INLINE uint64_t update(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                       size_t size, bool reflected)
{
    if (size < 8)
        return update_tiny(engine, state, data, size, reflected);
    if (size <= CRC_WEIGHT_SPAN)
        return reduce(engine, sum_short(engine, state, data, size, reflected), reflected);
    return reduce(engine, sum_long(engine, state, data, size, reflected), reflected);
}

static TARGET uint64_t update_reflected(const struct crc_engine *engine, uint64_t state,
                                        const uint8_t *data, size_t size)
{
    return update(engine, state, data, size, true);
}

static TARGET uint64_t update_msb_first(const struct crc_engine *engine, uint64_t state,
                                        const uint8_t *data, size_t size)
{
    return update(engine, state, data, size, false);
}

static void prepare_folding(struct crc_engine *engine)
{
    poly_prepare_folding(engine);
    engine->update = engine->model.refin ? update_reflected : update_msb_first;
}
