/*
 * Reduction by XOR alone.
 *
 * Squaring a polynomial over GF(2) only doubles its exponents. So if x^D + x^a + ... + 1 is a
 * multiple of the generator, it still is with x read as a step of any power of two bytes, and a
 * vector may be XORed into those D - a, ... and D steps ahead, then dropped, in either bit order.
 * (That adds the vector times the multiple to the message, which is 0 modulo the generator.)
 * A ring holds the last D vectors dropped. What is left is a message of D vectors.
 *
 * Clearing the ring and reducing what is left is a fixed cost, which inputs repay from the lengths
 * that a kernel gives as CCITT_XOR_FROM and CRC32_XOR_FROM. The including file also defines
 *
 *     keep_grouping(v)     v; it may keep the compiler from regrouping the XORs on either side
 */
#ifndef CRC_KERNELS_XOR_TEMPLATE_H
#define CRC_KERNELS_XOR_TEMPLATE_H

#include "crc/kernels/vector.h"

enum {
    MAX_TERMS = 3,
    MAX_ARCS = MAX_TERMS + 1,
    CCITT_DEGREE = 16, /* so few that the ring lives in registers */
    CRC32_DEGREE = 300,
    IS_WIDE = VECTOR_SIZE > 16,
    /* On Zen 3 and 4 a ring reaches the speed of memory with 512 bytes, and 0.8 of it with 4096. */
    RING_PREFETCH_DISTANCE = IS_WIDE ? 512 : PREFETCH_DISTANCE,
    LONGEST_GROUP = 8,
    RING_GROUP = IS_WIDE ? 4 : LONGEST_GROUP,
};

/* A multiple of the generator that has few terms. */
struct multiple {
    size_t degree;
    size_t term_count;
    size_t terms[MAX_TERMS]; /* the exponents between the degree and 0, falling */
};

/* The generator itself. */
static const struct multiple ccitt_multiple = {
    .degree = CCITT_DEGREE,
    .term_count = 2,
    .terms = {12, 5},
};

/* The five-term multiple of least degree, as in Sam Russell's Chorba. */
static const struct multiple crc32_multiple = {
    .degree = CRC32_DEGREE,
    .term_count = 3,
    .terms = {155, 117, 89},
};

/* One pass around the ring, which consumes `degree` units of input. */
struct turn {
    const struct multiple *multiple;
    size_t unit; /* the bytes that x stands for: a vector, or half of one */
    vector *ring;
    vector *out;   /* the ring again, unless this is the last turn */
    bool is_first; /* nothing has been dropped before it, and the ring need not be clear */
    bool is_last;  /* its vectors are not dropped, so they are not added to each other */
    enum distance distance;

    size_t group;                      /* steps between two tests of the loop */
    void (*other_work)(void *context); /* called once for each group, unless it is NULL */
    void *context;
};

/* How many vectors it takes to cover these units. */
INLINE size_t vectors_for(struct turn turn, size_t units)
{
    return (units * turn.unit + VECTOR_SIZE - 1) / VECTOR_SIZE;
}

/* The vector that starts `units` after ring[i]. An index lets a small ring live in registers. */
INLINE vector ring_tap(struct turn turn, size_t i, ptrdiff_t units)
{
    if (turn.unit == VECTOR_SIZE)
        return turn.ring[(ptrdiff_t)i + units];
    return load((const uint8_t *)&turn.ring[i] + units * (ptrdiff_t)turn.unit);
}

/*
 * Vector i of the data, plus what was dropped D, D - a, ... units before it. That lies 0, a, ...
 * units after ring[i], modulo D. For the first `wrapped` terms it was dropped in this very turn.
 */
INLINE vector ring_sum(struct turn turn, const uint8_t *data, size_t i, size_t wrapped)
{
    const vector oldest = turn.is_first ? vector_of(0) : turn.ring[i];
    vector sum = keep_grouping(load_aligned(data + i * VECTOR_SIZE) ^ oldest);
    UNROLLED
    for (size_t term = 0; term < MAX_TERMS; term++) {
        if (term >= turn.multiple->term_count)
            continue;
        const ptrdiff_t units = (ptrdiff_t)turn.multiple->terms[term];
        if (term >= wrapped && !turn.is_first)
            sum = keep_grouping(sum ^ ring_tap(turn, i, units));
        else if (term < wrapped && !turn.is_last)
            sum = keep_grouping(sum ^ ring_tap(turn, i, units - (ptrdiff_t)turn.multiple->degree));
    }
    return sum;
}

INLINE void ring_steps(struct turn turn, const uint8_t *data, size_t first, size_t count,
                       size_t wrapped)
{
    prefetch(data + first * VECTOR_SIZE + RING_PREFETCH_DISTANCE, count * VECTOR_SIZE,
             turn.distance);
    UNROLLED
    for (size_t i = 0; i < LONGEST_GROUP; i++)
        if (i < count)
            turn.out[first + i] = ring_sum(turn, data, first + i, wrapped);
}

/*
 * The ring is cut into arcs in which no term wraps around, so that every offset is a constant. Any
 * arcs after the last are empty.
 */
INLINE size_t arc_start(struct turn turn, size_t arc)
{
    if (arc == 0)
        return 0;
    const size_t term = arc <= turn.multiple->term_count ? turn.multiple->terms[arc - 1] : 0;
    return vectors_for(turn, turn.multiple->degree - term);
}

INLINE size_t groups_in_arc(struct turn turn, size_t arc)
{
    return (arc_start(turn, arc + 1) - arc_start(turn, arc)) / turn.group;
}

/*
 * With half a vector for a unit, an arc's last tap may start in the ring's last vector and end in
 * its first. So such a ring has room for one more vector, which repeats the first.
 */
INLINE void repeat_first_vector(struct turn turn, const uint8_t *data)
{
    const size_t length = vectors_for(turn, turn.multiple->degree);
    if (turn.is_first)
        turn.ring[length - 1] = vector_of(0);
    turn.ring[length] = turn.is_last ? vector_of(0) : ring_sum(turn, data, 0, 0);
}

INLINE void ring_arc(struct turn turn, const uint8_t *data, size_t arc)
{
    const size_t start = arc_start(turn, arc);
    const size_t end = arc_start(turn, arc + 1);
    const size_t grouped = end - groups_in_arc(turn, arc) * turn.group;
    ring_steps(turn, data, start, grouped - start, arc);
    for (size_t i = grouped; i < end; i += turn.group) {
        if (turn.other_work)
            turn.other_work(turn.context);
        ring_steps(turn, data, i, turn.group, arc);
    }
    /* A first turn skips the taps that have not wrapped, but half of this one has. */
    if (turn.unit < VECTOR_SIZE && turn.is_first && arc < turn.multiple->term_count)
        turn.out[end - 1] ^= ring_tap(turn, end - 1, (ptrdiff_t)turn.multiple->terms[arc]);
}

/* Written out, since GCC 15 and clang 22 do not reliably unroll a loop that has loops within it. */
INLINE void ring_turn(struct turn turn, const uint8_t *data)
{
    _Static_assert(MAX_ARCS == 4, "each arc needs its call");
    if (turn.unit < VECTOR_SIZE)
        repeat_first_vector(turn, data);
    ring_arc(turn, data, 0);
    ring_arc(turn, data, 1);
    ring_arc(turn, data, 2);
    ring_arc(turn, data, 3);
}

/* Needs more than `degree` vectors. The ring and `left` hold that many, and may be the same. */
INLINE uint64_t update_by_xor(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                              size_t size, const struct multiple *multiple, vector *ring,
                              vector *left, enum distance distance)
{
    const size_t turn_size = multiple->degree * VECTOR_SIZE;
    state = update_to_alignment(engine, state, &data, &size);
    ring[0] = state_vector(state, engine->model.refin);
    /* A ring can live in registers only if even the loop that clears it is unrolled. */
    UNROLLED
    for (size_t i = 1; i < CCITT_DEGREE; i++)
        ring[i] = vector_of(0);
    for (size_t i = CCITT_DEGREE; i < multiple->degree; i++)
        ring[i] = vector_of(0);

    struct turn turn = {
        .multiple = multiple,
        .unit = VECTOR_SIZE,
        .ring = ring,
        .out = ring,
        .distance = distance,
        .group = RING_GROUP,
    };
    for (; size >= 2 * turn_size; data += turn_size, size -= turn_size)
        ring_turn(turn, data);
    turn.out = left;
    turn.is_last = true;
    ring_turn(turn, data);
    state = crc_update(engine, 0, left, turn_size);
    return crc_update(engine, state, data + turn_size, size - turn_size);
}

/* This is faster than the second-level cache, so it prefetches for every input. */
ENTRY_POINT(xor_ccitt)
{
    vector ring[CCITT_DEGREE];
    vector left[CCITT_DEGREE]; /* apart, since a ring whose address is taken stays in memory */
    return update_by_xor(engine, state, data, size, &ccitt_multiple, ring, left, FAR);
}

INLINE uint64_t xor_crc32(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                          size_t size, enum distance distance)
{
    vector ring[CRC32_DEGREE];
    return update_by_xor(engine, state, data, size, &crc32_multiple, ring, ring, distance);
}

DEFINE_NEAR_AND_FAR(xor_crc32)

/* The offer_ functions select the ring for `from` bytes or more, if the model's generator fits. */

/* This ring keeps up with main memory at every width, so it takes the far inputs too. */
static inline void offer_xor_ccitt(struct crc_engine *engine, size_t from)
{
    if (!has_generator(&engine->model, 16, POLY_CCITT))
        return;
    engine->bulk_from = from;
    engine->near = xor_ccitt;
    engine->far = xor_ccitt;
}

/* Narrow vectors gain by prefetching even within the cache. */
static inline void offer_xor_crc32(struct crc_engine *engine, size_t from)
{
    if (has_generator(&engine->model, 32, POLY_CRC32))
        use_bulk(engine, from, IS_WIDE ? xor_crc32_near : xor_crc32_far, xor_crc32_far);
}

#endif
