/* Portable helpers for the `vector` type that the including file defines. */
#ifndef CRC_KERNELS_VECTOR_H
#define CRC_KERNELS_VECTOR_H

#include "crc/kernels/kernel.h"

enum {
    VECTOR_SIZE = sizeof(vector),
    CACHE_LINE = 64,
    /* A loop with much work for each byte does not run far enough ahead to keep memory busy. */
    PREFETCH_DISTANCE = 4096,
};

INLINE vector load(const void *data)
{
    vector loaded;
    memcpy(&loaded, data, sizeof loaded);
    return loaded;
}

INLINE vector load_aligned(const void *data)
{
    return load(__builtin_assume_aligned(data, VECTOR_SIZE));
}

/* A prefetch cannot fault, so it may reach past the end of the buffer. */
INLINE void prefetch(const uint8_t *data, size_t size, enum distance distance)
{
    if (distance != FAR)
        return;
    UNROLLED
    for (size_t i = 0; i < size; i += CACHE_LINE)
        __builtin_prefetch(data + i);
}

/*
 * Hands inputs of `from` bytes or more to a method that works in several places at once. On 512
 * bits, plain folding keeps up with main memory and such methods do not, so it keeps far inputs.
 */
static inline void use_bulk(struct crc_engine *engine, size_t from, crc_update_fn *near,
                            crc_update_fn *far)
{
    engine->bulk_from = from;
    engine->near = near;
    if (VECTOR_SIZE < 64)
        engine->far = far;
}

/* Processes the bytes before the first aligned vector, and moves *data and *size past them. */
INLINE uint64_t update_to_alignment(const struct crc_engine *engine, uint64_t state,
                                    const uint8_t **data, size_t *size)
{
    const uint8_t *head = *data;
    const size_t head_size = -(uintptr_t)head % VECTOR_SIZE;
    *data += head_size;
    *size -= head_size;
    return crc_update(engine, state, head, head_size);
}

/* A state as the vector to XOR into the bytes that follow it. */
INLINE vector state_vector(uint64_t state, bool reflected)
{
    return vector_of(little_endian(in_message_order(state, reflected)));
}

#endif
