/*
 * Reduction by XOR alone.
 *
 * Squaring a polynomial over GF(2) only doubles its exponents. So if x^D + x^a + ... + 1 is a
 * multiple of the generator, it still is with x read as a step of any power of two bytes, and a
 * vector may be XORed into those D - a, ... and D steps ahead, then dropped, in either bit order.
 * A ring holds the last D vectors dropped. What is left is a message of D vectors.
 *
 * Clearing the ring and reducing what is left is a fixed cost, which inputs repay from the lengths
 * that each kernel gives as CCITT_XOR_FROM and CRC32_XOR_FROM.
 */
#ifndef CRC_SPARSE_H
#define CRC_SPARSE_H

#include "crc/vector.h"

enum {
    MAX_TERMS = 3
};

struct multiple {
    size_t degree;
    size_t group; /* steps between two looks at the end of the ring; divides the degree */
    size_t term_count;
    size_t terms[MAX_TERMS]; /* the exponents between 0 and the degree */
};

enum {
    CCITT_DEGREE = 16,
    CCITT_GROUP = CCITT_DEGREE, /* every index is a constant, and the ring lives in registers */
    CRC32_DEGREE = 300,
    CRC32_GROUP = VECTOR_SIZE > 8 ? 4 : 12,
};

/* The generator itself. */
static const struct multiple ccitt_multiple = {CCITT_DEGREE, CCITT_GROUP, 2, {5, 12}};

/* The five-term multiple of least degree, as in Sam Russell's Chorba. */
static const struct multiple crc32_multiple = {CRC32_DEGREE, CRC32_GROUP, 3, {89, 117, 155}};

struct ring {
    const struct multiple *multiple;
    vector *vectors; /* degree + group of them: the first group stands again at the end */
    vector *at;      /* where this group goes; also the tap for x^0 */
    vector *taps[MAX_TERMS];
};

INLINE struct ring ring_start(const struct multiple *multiple, vector *vectors, vector state)
{
    struct ring ring = {multiple, vectors, vectors};
    UNROLLED
    for (size_t term = 0; term < multiple->term_count; term++)
        ring.taps[term] = vectors + multiple->terms[term];
    UNROLLED
    for (size_t i = 0; i < multiple->degree; i++)
        vectors[i] = vector_of(0);
    vectors[0] = state;
    return ring;
}

INLINE vector *ring_after(const struct ring *ring, vector *place)
{
    const struct multiple *multiple = ring->multiple;
    if (multiple->group == multiple->degree)
        return place;
    place += multiple->group;
    return place >= ring->vectors + multiple->degree ? place - multiple->degree : place;
}

INLINE void ring_next_group(struct ring *ring)
{
    ring->at = ring_after(ring, ring->at);
    UNROLLED
    for (size_t term = 0; term < ring->multiple->term_count; term++)
        ring->taps[term] = ring_after(ring, ring->taps[term]);
}

/* Step i of a group: adds what earlier vectors owe this one, and may drop it in its turn. */
INLINE vector ring_step(struct ring *ring, size_t i, vector bytes, bool drop)
{
    bytes ^= ring->at[i];
    UNROLLED
    for (size_t term = 0; term < ring->multiple->term_count; term++)
        bytes ^= ring->taps[term][i];
    ring->at[i] = drop ? bytes : vector_of(0);
    if (ring->at == ring->vectors)
        ring->at[ring->multiple->degree + i] = ring->at[i];
    return bytes;
}

/* Needs more than `degree` vectors. `left` has room for that many. */
INLINE uint64_t update_by_xor(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                              size_t size, const struct multiple *multiple, vector *vectors,
                              vector *left)
{
    const size_t group_size = multiple->group * VECTOR_SIZE;
    const size_t left_size = multiple->degree * VECTOR_SIZE;
    state = update_to_alignment(engine, state, &data, &size);
    struct ring ring = ring_start(multiple, vectors, state_vector(state, engine->model.refin));

    for (; size >= left_size + group_size; size -= group_size, ring_next_group(&ring)) {
        prefetch(data + PREFETCH_DISTANCE, group_size);
        UNROLLED
        for (size_t i = 0; i < multiple->group; i++, data += VECTOR_SIZE)
            ring_step(&ring, i, load_aligned(data), true);
    }
    for (size_t kept = 0; kept < multiple->degree;
         kept += multiple->group, ring_next_group(&ring)) {
        UNROLLED
        for (size_t i = 0; i < multiple->group; i++, data += VECTOR_SIZE)
            left[kept + i] = ring_step(&ring, i, load_aligned(data), false);
    }
    return crc_update(engine, crc_update(engine, 0, left, left_size), data, size - left_size);
}

ENTRY_POINT(bulk_ccitt)
{
    vector ring[CCITT_DEGREE + CCITT_GROUP];
    vector left[CCITT_DEGREE];
    return update_by_xor(engine, state, data, size, &ccitt_multiple, ring, left);
}

/* Arm has an instruction for CRC-32, and no use for this. */
__attribute__((unused)) ENTRY_POINT(bulk_crc32)
{
    vector ring[CRC32_DEGREE + CRC32_GROUP];
    vector left[CRC32_DEGREE];
    return update_by_xor(engine, state, data, size, &crc32_multiple, ring, left);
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
