/*
 * Carry-less folding, for every width, bit order and vector size.
 *
 * A message is the sum of its 8-byte words, and a word that starts d bytes before the end adds
 * word x^(8 d) to the state. So: weigh each word, add up the 128-bit products, reduce once.
 * Beyond the distances that have weights, fold: carry vectors forward onto later ones.
 *
 * Folding a 128-bit lane H x^64 + L over r bytes multiplies it by x^(8 r). Modulo G that is
 * H (x^(8 r + 64) mod G) + L (x^(8 r) mod G): two 64-bit products, which fit 128 bits again.
 *
 * The including file defines TARGET and
 *
 *     lane, vector                  GNU vector types: 128 bits, and a whole number of lanes
 *     ACCUMULATORS                  enough vectors in flight to keep the multiplier busy
 *     lane_of(low, high), vector_of(lowest word)
 *     lane_multiply_low(a, b)       the product of the low words; _high likewise
 *     swap_lanes(v)                 the bytes of each lane reversed
 *     broadcast(lane)               a vector with that value in every lane
 *     multiply_low(v, w, crossed)   in each lane, v's low word times w's; if crossed, w's high one
 *     multiply_high(v, w, crossed)  the same for v's high word
 *     keep_order(v)                 v; the compiler may not reorder two values marked so
 *     add_lanes(v)                  the XOR of v's lanes
 *     load_short(data, size)        up to a vector of bytes, then zeros; only if HAS_LOAD_SHORT
 */
#ifndef CRC_KERNELS_FOLD_TEMPLATE_H
#define CRC_KERNELS_FOLD_TEMPLATE_H

#include "crc/kernels/vector.h"
#include "crc/named.h"
#include "crc/poly.h"

enum {
    KEY_SIZE = 24, /* few Redis keys are longer; this takes two multiplies and no masked load */
    LONGEST_IN_LANES = VECTOR_SIZE < 64 ? 32 : 16, /* on 512 bits one masked load does better */
    ROUND_SIZE = ACCUMULATORS * VECTOR_SIZE,
    /* Aligning pays only for inputs that cannot lie in the first-level cache. */
    ALIGN_FROM = 65536,
};

_Static_assert(2 * ROUND_SIZE <= CRC_WEIGHT_SPAN, "the last round and the rest need weights");

INLINE lane load_lane(const void *words)
{
    lane loaded;
    memcpy(&loaded, words, sizeof loaded);
    return loaded;
}

/* Returns a pointer with 64 zero bytes before it and 64 bytes of ones from it on, for masks. */
INLINE const uint8_t *mask_edge(void)
{
    static const uint64_t ramp[16] = {
        [8] = UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX,
        UINT64_MAX,       UINT64_MAX, UINT64_MAX, UINT64_MAX,
    };
    return (const uint8_t *)&ramp[8];
}

/* The vector that ends at `end`, with zeros before its last `size` bytes. */
INLINE vector load_tail(const uint8_t *end, size_t size)
{
    return load(end - VECTOR_SIZE) & load(mask_edge() - VECTOR_SIZE + size);
}

/* Message bytes as 128-bit polynomials. MSB-first needs a byte swap, never a bit reversal. */
INLINE vector as_polynomials(vector bytes, bool reflected)
{
    return reflected ? bytes : swap_lanes(bytes);
}

/* Each word times its weight. MSB-first, the byte swap has exchanged the two words of a lane. */
INLINE vector multiply(vector polynomials, vector weights, bool reflected)
{
    return multiply_low(polynomials, weights, !reflected) ^
           multiply_high(polynomials, weights, !reflected);
}

/* What a vector that starts `distance` bytes before the end adds to the state. */
INLINE vector weigh(const struct crc_engine *engine, vector polynomials, size_t distance,
                    bool reflected)
{
    return multiply(polynomials, load(poly_weights(engine, distance)), reflected);
}

/*
 * Barrett's reduction of U = high x^64 + low: the quotient of U by G is
 * q = floor(high floor(x^128 / G) / x^64), and the remainder is the low half of U + q G.
 */
INLINE uint64_t barrett_reflected(const struct crc_engine *engine, lane sum, uint64_t odd_mask)
{
    const lane quotient = lane_multiply_low(sum, load_lane(engine->fold.inverse));
    const lane remainder = sum ^ lane_multiply_low(quotient, load_lane(engine->fold.divisor));
    return (uint64_t)remainder[1] ^ ((uint64_t)quotient[0] & odd_mask);
}

INLINE uint64_t barrett(const struct crc_engine *engine, lane sum, bool reflected)
{
    if (reflected)
        return barrett_reflected(engine, sum, engine->fold.odd_mask);
    const lane quotient = sum ^ lane_multiply_high(sum, load_lane(engine->fold.inverse));
    return (uint64_t)(sum ^ lane_multiply_high(quotient, load_lane(engine->fold.divisor)))[0];
}

/* Adds the last `size` bytes of a message that is at least a vector long. */
INLINE vector weigh_rest(const struct crc_engine *engine, vector sum, const uint8_t *data,
                         size_t size, bool reflected)
{
    const uint8_t *end = data + size;
    const uint8_t *weights = poly_weights(engine, size);
    for (; size > VECTOR_SIZE; size -= VECTOR_SIZE, weights += VECTOR_SIZE)
        sum ^= multiply(as_polynomials(load(end - size), reflected), load(weights), reflected);
    if (size > 0)
        sum ^=
            weigh(engine, as_polynomials(load_tail(end, size), reflected), VECTOR_SIZE, reflected);
    return sum;
}

/*
 * For n of 1 to 7 bytes, the new state is W x^(8 n) mod G, where W is the state plus the message.
 * That is a shift, and only the 8 n bits that leave the word need reducing.
 */
INLINE uint64_t shift_in_reflected(const struct crc_engine *engine, uint64_t word, size_t bits,
                                   uint64_t odd_mask)
{
    return word >> bits ^ barrett_reflected(engine, lane_of(word << (64 - bits), 0), odd_mask);
}

INLINE uint64_t shift_in(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                         size_t size, bool reflected)
{
    const uint64_t word = state ^ in_message_order(load_few_bytes(data, size), reflected);
    const size_t bits = 8 * size;
    if (reflected)
        return shift_in_reflected(engine, word, bits, engine->fold.odd_mask);
    /* With x moved to the high word, the constant is floor(x^127 / G), which has no 65th bit. */
    const lane high = lane_of(word >> (64 - bits) << 1, 0);
    const lane quotient = lane_multiply_low(high, load_lane(engine->fold.half_inverse));
    return word << bits ^
           (uint64_t)lane_multiply_high(quotient, load_lane(engine->fold.divisor))[0];
}

/* With constant sizes, the shortest messages keep up with a byte table. */
INLINE uint64_t update_tiny(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                            size_t size, bool reflected)
{
    if (LIKELY(size == 3))
        return shift_in(engine, state, data, 3, reflected);
    if (size > 3)
        return shift_in(engine, state, data, size, reflected);
    if (size == 2)
        return shift_in(engine, state, data, 2, reflected);
    return size == 1 ? shift_in(engine, state, data, 1, reflected) : state;
}

INLINE lane weigh_word(const struct crc_engine *engine, uint64_t word, size_t distance)
{
    return lane_multiply_low(lane_of(word, 0), load_lane(poly_weights(engine, distance)));
}

/* The word that starts `distance` bytes before the end, without the message's first 8 bytes. */
INLINE uint64_t later_word(const uint8_t *data, size_t size, size_t distance, bool reflected)
{
    const size_t start = (size - distance) & -(size_t)(size >= distance); /* 0 if size < distance */
    const uint64_t mask = load_bytes(mask_edge() - 8 + size - distance, 8);
    return in_message_order(load_bytes(data + start, 8) & mask, reflected);
}

/*
 * From 8 bytes to a constant `most`, without a branch, since the lengths of Redis keys are
 * unpredictable. The last word's weight is x^64, which is just its place in the sum.
 */
INLINE lane sum_words(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                      size_t size, size_t most, bool reflected)
{
    const uint64_t last = later_word(data, size, 8, reflected);
    lane sum = reflected ? lane_of(last, 0) : lane_of(0, last);
    UNROLLED
    for (size_t distance = 16; distance < most; distance += 8)
        sum ^= weigh_word(engine, later_word(data, size, distance, reflected), distance);
    return sum ^ weigh_word(engine, state ^ in_message_order(load_bytes(data, 8), reflected), size);
}

/* The sum for 8 to CRC_WEIGHT_SPAN bytes. Its products are independent of each other. */
INLINE lane sum_short(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                      size_t size, bool reflected)
{
    const vector start = state_vector(state, reflected);
#ifdef HAS_LOAD_SHORT
    if (LIKELY(size <= VECTOR_SIZE))
        return add_lanes(weigh(engine, as_polynomials(load_short(data, size) ^ start, reflected),
                               size, reflected));
#else
    if (LIKELY(size <= KEY_SIZE))
        return sum_words(engine, state, data, size, KEY_SIZE, reflected);
    if (size <= VECTOR_SIZE)
        return sum_words(engine, state, data, size, VECTOR_SIZE, reflected);
#endif
    const vector first =
        weigh(engine, as_polynomials(load(data) ^ start, reflected), size, reflected);
    return add_lanes(weigh_rest(engine, first, data + VECTOR_SIZE, size - VECTOR_SIZE, reflected));
}

struct folding {
    vector accumulators[ACCUMULATORS];
    vector carry; /* the weights that move every lane one round forward */
};

INLINE void fold_first_round(const struct crc_engine *engine, struct folding *folding,
                             uint64_t state, const uint8_t *data, bool reflected)
{
    folding->carry = broadcast(load_lane(poly_weights(engine, ROUND_SIZE + 8)));
    folding->accumulators[0] =
        as_polynomials(load(data) ^ state_vector(state, reflected), reflected);
    UNROLLED
    for (size_t i = 1; i < ACCUMULATORS; i++)
        folding->accumulators[i] = as_polynomials(load(data + i * VECTOR_SIZE), reflected);
}

/*
 * On wide vectors all multiplies come before any XOR. That gains a tenth on a Zen 4 whose other
 * thread is busy. On 128 bits there are more accumulators, and clang would run out of registers.
 */
INLINE void fold_round(struct folding *folding, const uint8_t *data, bool reflected)
{
    vector *accumulators = folding->accumulators;
    if (VECTOR_SIZE == sizeof(lane)) {
        UNROLLED
        for (size_t i = 0; i < ACCUMULATORS; i++)
            accumulators[i] = multiply(accumulators[i], folding->carry, reflected) ^
                              as_polynomials(load(data + i * VECTOR_SIZE), reflected);
        return;
    }
    vector low[ACCUMULATORS];
    UNROLLED
    for (size_t i = 0; i < ACCUMULATORS; i++)
        low[i] = keep_order(multiply_low(accumulators[i], folding->carry, !reflected));
    UNROLLED
    for (size_t i = 0; i < ACCUMULATORS; i++)
        accumulators[i] = keep_order(multiply_high(accumulators[i], folding->carry, !reflected));
    UNROLLED
    for (size_t i = 0; i < ACCUMULATORS; i++)
        accumulators[i] ^= low[i] ^ as_polynomials(load(data + i * VECTOR_SIZE), reflected);
}

/* What the rounds add to the state, when `rest` bytes follow the last one. */
INLINE vector weigh_rounds(const struct crc_engine *engine, const struct folding *folding,
                           size_t rest, bool reflected)
{
    const uint8_t *weights = poly_weights(engine, ROUND_SIZE + rest);
    vector sum = {0};
    UNROLLED
    for (size_t i = 0; i < ACCUMULATORS; i++)
        sum ^= multiply(folding->accumulators[i], load(weights + i * VECTOR_SIZE), reflected);
    return sum;
}

/* The sum for at least ROUND_SIZE bytes. */
INLINE vector sum_long(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                       size_t size, bool reflected, enum distance distance)
{
    struct folding folding;
    fold_first_round(engine, &folding, state, data, reflected);
    for (data += ROUND_SIZE, size -= ROUND_SIZE; size >= ROUND_SIZE;
         data += ROUND_SIZE, size -= ROUND_SIZE) {
        prefetch(data + PREFETCH_DISTANCE, ROUND_SIZE, distance);
        fold_round(&folding, data, reflected);
    }
    return weigh_rest(engine, weigh_rounds(engine, &folding, size, reflected), data, size,
                      reflected);
}

/* The sum for at least 8 bytes. The new state is this sum modulo G. */
INLINE lane sum_all(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                    size_t size, bool reflected)
{
    if (LIKELY(size < ROUND_SIZE))
        return sum_short(engine, state, data, size, reflected);
    return add_lanes(sum_long(engine, state, data, size, reflected, NEAR));
}

/* Short inputs are compared with that constant anyway, so they pay nothing for this test. */
INLINE bool is_bulk(const struct crc_engine *engine, size_t size, size_t surely_below)
{
    return !LIKELY(size < surely_below) && size >= engine->bulk_from;
}

INLINE uint64_t update_by_folding(const struct crc_engine *engine, uint64_t state,
                                  const uint8_t *data, size_t size, bool reflected)
{
    if (size < 8)
        return update_tiny(engine, state, data, size, reflected);
    return barrett(engine, sum_all(engine, state, data, size, reflected), reflected);
}

ENTRY_POINT(update_reflected)
{
    if (is_bulk(engine, size, ROUND_SIZE))
        return update_bulk(engine, state, data, size);
    return update_by_folding(engine, state, data, size, REFLECTED);
}

ENTRY_POINT(update_msb_first)
{
    if (is_bulk(engine, size, ROUND_SIZE))
        return update_bulk(engine, state, data, size);
    return update_by_folding(engine, state, data, size, MSB_FIRST);
}

/* For 17 to 32 bytes of a reflected CRC. The last word needs no multiply, as in sum_words. */
INLINE lane sum_two_lanes(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                          size_t size)
{
    const lane first = load_lane(data) ^ lane_of(state, 0);
    const lane weights = load_lane(poly_weights(engine, size));
    const lane last = load_lane(data + size - 16) & load_lane(mask_edge() - 32 + size);
    return lane_multiply_low(first, weights) ^ lane_multiply_high(first, weights) ^
           lane_multiply_low(last, load_lane(poly_weights(engine, 16))) ^
           lane_of((uint64_t)last[1], 0);
}

/* Only a 64-bit CRC has an x^0 term in G, so odd_mask is 0. */
INLINE uint32_t crc32_of_sum(const struct crc_engine *engine, lane sum)
{
    return ~(uint32_t)barrett_reflected(engine, sum, 0);
}

INLINE uint32_t crc32_of_few(const struct crc_engine *engine, uint32_t crc, const uint8_t *data,
                             size_t size)
{
    return ~(uint32_t)shift_in_reflected(engine, ~crc ^ load_few_bytes(data, size), 8 * size, 0);
}

/* The order of the tests is measured: at these lengths each one that is passed costs a cycle. */
INLINE uint32_t crc32_by_folding(const struct crc_engine *engine, uint32_t crc, const uint8_t *data,
                                 size_t size)
{
    if (size > LONGEST_IN_LANES)
        return crc32_of_sum(engine, sum_all(engine, ~crc, data, size, REFLECTED));
    if (size > 16)
        return crc32_of_sum(engine, sum_two_lanes(engine, ~crc, data, size));
    if (size >= 8)
        return crc32_of_sum(engine, sum_words(engine, ~crc, data, size, 16, REFLECTED));
    if (size >= 4)
        return crc32_of_few(engine, crc, data, size);
    if (size == 1)
        return crc32_of_few(engine, crc, data, 1);
    if (size == 2)
        return crc32_of_few(engine, crc, data, 2);
    return size == 3 ? crc32_of_few(engine, crc, data, 3) : crc;
}

__attribute__((unused)) NAMED_ENTRY_POINT(named_crc32, uint32_t)
{
    if (named_is_bulk(NAMED_CRC32, size))
        return named_extend(crc, data, size, NAMED_CRC32);
    return crc32_by_folding(&named_engines[NAMED_CRC32].engine, crc, data, size);
}

NAMED_ENTRY_POINT(named_crc16_xmodem, uint16_t)
{
    const struct crc_engine *engine = &named_engines[NAMED_CRC16_XMODEM].engine;
    if (named_is_bulk(NAMED_CRC16_XMODEM, size))
        return (uint16_t)named_extend(crc, data, size, NAMED_CRC16_XMODEM);
    return (uint16_t)(update_by_folding(engine, (uint64_t)crc << 48, data, size, MSB_FIRST) >> 48);
}

static TARGET uint64_t multiply_words(const struct crc_engine *engine, uint64_t a, uint64_t b)
{
    return barrett(engine, lane_multiply_low(lane_of(a, 0), lane_of(b, 0)), engine->model.refin);
}

INLINE uint64_t fold_aligned(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                             size_t size, enum distance distance)
{
    state = update_to_alignment(engine, state, &data, &size);
    if (engine->model.refin) {
        const vector sum = sum_long(engine, state, data, size, REFLECTED, distance);
        return barrett(engine, add_lanes(sum), REFLECTED);
    }
    const vector sum = sum_long(engine, state, data, size, MSB_FIRST, distance);
    return barrett(engine, add_lanes(sum), MSB_FIRST);
}

DEFINE_NEAR_AND_FAR(fold_aligned)

static void use_folding(struct crc_engine *engine)
{
    poly_prepare_folding(engine, multiply_words);
    engine->update = engine->model.refin ? update_reflected : update_msb_first;
    engine->bulk_from = ALIGN_FROM;
    engine->near = fold_aligned_near;
    engine->far = fold_aligned_far;
}

#endif
