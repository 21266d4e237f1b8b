/* What needs no instruction of its own, for the `vector` type that the including file defines. */
#ifndef CRC_VECTOR_H
#define CRC_VECTOR_H

#include "crc/kernel.h"

enum {
    VECTOR_SIZE = sizeof(vector)
};

INLINE vector load(const void *data)
{
    vector loaded;
    memcpy(&loaded, data, sizeof loaded);
    return loaded;
}

/* A state as the vector to XOR into the bytes that follow it. */
INLINE vector state_vector(uint64_t state, bool reflected)
{
    return vector_of(little_endian(in_message_order(state, reflected)));
}

#endif
