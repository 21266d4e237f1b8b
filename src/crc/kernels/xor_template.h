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
 * that each kernel gives as CCITT_XOR_FROM and CRC32_XOR_FROM.
 */
#ifndef CRC_KERNELS_XOR_TEMPLATE_H
#define CRC_KERNELS_XOR_TEMPLATE_H

#include "crc/kernels/vector.h"

enum {
    MAX_TERMS = 3,
    CCITT_DEGREE = 16, /* so few that the ring lives in registers */
    CRC32_DEGREE = 300,
    IS_WIDE = VECTOR_SIZE > 16,
    RING_GROUP = IS_WIDE ? 4 : 8, /* steps between two tests of the loop */
};

struct multiple {
    size_t degree;
    size_t term_count;
    size_t terms[MAX_TERMS]; /* the exponents between the degree and 0, falling */
};

/* The generator itself. */
static const struct multiple ccitt_multiple = {CCITT_DEGREE, 2, {12, 5}};

/* The five-term multiple of least degree, as in Sam Russell's Chorba. */
static const struct multiple crc32_multiple = {CRC32_DEGREE, 3, {155, 117, 89}};

struct turn {
    const struct multiple *multiple;
    const vector *ring;
    vector *out;  /* the ring again, unless this is the last turn */
    bool is_last; /* its vectors are not dropped, so they are not added to each other */
    bool prefetching;
};

INLINE void ring_prefetch(struct turn turn, const uint8_t *data, size_t i, size_t steps)
{
    if (turn.prefetching)
        prefetch(data + i * VECTOR_SIZE + PREFETCH_DISTANCE, steps * VECTOR_SIZE);
}

/*
 * out[i] = data[i] + the vectors dropped D, D - a, ... steps before it, which are ring[i],
 * ring[i + a], ... modulo D. For the first `wrapped` terms those were dropped in this very turn.
 */
INLINE void ring_step(struct turn turn, const uint8_t *data, size_t i, size_t wrapped)
{
    vector sum = load_aligned(data + i * VECTOR_SIZE) ^ turn.ring[i];
    UNROLLED
    for (size_t term = 0; term < turn.multiple->term_count; term++) {
        const size_t tap = i + turn.multiple->terms[term];
        if (term >= wrapped)
            sum ^= turn.ring[tap];
        else if (!turn.is_last)
            sum ^= turn.ring[tap - turn.multiple->degree];
    }
    turn.out[i] = sum;
}

/* Once round the ring, in arcs on which no term wraps, so that every offset is a constant. */
INLINE void ring_turn(struct turn turn, const uint8_t *data)
{
    const struct multiple *multiple = turn.multiple;
    UNROLLED
    for (size_t arc = 0; arc <= multiple->term_count; arc++) {
        const size_t start = arc > 0 ? multiple->degree - multiple->terms[arc - 1] : 0;
        const size_t end =
            multiple->degree - (arc < multiple->term_count ? multiple->terms[arc] : 0);
        const size_t grouped = start + (end - start) % RING_GROUP;
        ring_prefetch(turn, data, start, grouped - start);
        UNROLLED
        for (size_t i = start; i < grouped; i++)
            ring_step(turn, data, i, arc);
        for (size_t group = grouped; group < end; group += RING_GROUP) {
            ring_prefetch(turn, data, group, RING_GROUP);
            UNROLLED
            for (size_t i = 0; i < RING_GROUP; i++)
                ring_step(turn, data, group + i, arc);
        }
    }
}

/* Needs more than `degree` vectors. The ring and `left` hold that many, and may be the same. */
INLINE uint64_t update_by_xor(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                              size_t size, const struct multiple *multiple, vector *ring,
                              vector *left, bool prefetching)
{
    const size_t turn_size = multiple->degree * VECTOR_SIZE;
    state = update_to_alignment(engine, state, &data, &size);
    ring[0] = state_vector(state, engine->model.refin);
    UNROLLED
    for (size_t i = 1; i < multiple->degree; i++)
        ring[i] = vector_of(0);

    for (; size >= 2 * turn_size; data += turn_size, size -= turn_size)
        ring_turn((struct turn){multiple, ring, ring, false, prefetching}, data);
    ring_turn((struct turn){multiple, ring, left, true, prefetching}, data);
    state = crc_update(engine, 0, left, turn_size);
    return crc_update(engine, state, data + turn_size, size - turn_size);
}

ENTRY_POINT(bulk_ccitt)
{
    vector ring[CCITT_DEGREE];
    vector left[CCITT_DEGREE]; /* apart, since a ring whose address is taken stays in memory */
    return update_by_xor(engine, state, data, size, &ccitt_multiple, ring, left, true);
}

/*
 * Loads bound this one, and a prefetch is a load. Wide kernels can do without, since they use it
 * only within the cache. Arm has an instruction for CRC-32, and no use for it at all.
 */
__attribute__((unused)) ENTRY_POINT(bulk_crc32)
{
    vector ring[CRC32_DEGREE];
    return update_by_xor(engine, state, data, size, &crc32_multiple, ring, ring, !IS_WIDE);
}

/* Hands inputs of `from` bytes or more to `bulk`, if the model has this generator. */
static void offer_bulk(struct crc_engine *engine, unsigned width, uint64_t poly,
                       crc_update_fn *bulk, size_t from)
{
    if (has_generator(&engine->model, width, poly)) {
        engine->bulk = bulk;
        engine->bulk_from = from;
    }
}

#endif
