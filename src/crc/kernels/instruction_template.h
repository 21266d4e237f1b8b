/*
 * CRCs by the CPU's own CRC instruction. The including file defines
 *
 *     instruction_step(instruction, state, bytes, size)     for a constant size of 1, 2, 4 or 8
 */
#ifndef CRC_KERNELS_INSTRUCTION_TEMPLATE_H
#define CRC_KERNELS_INSTRUCTION_TEMPLATE_H

#include "crc/kernels/kernel.h"

INLINE uint64_t instruction_next(enum instruction instruction, uint64_t state, const uint8_t *data,
                                 size_t size)
{
    return instruction_step(instruction, state, load_bytes(data, size), size);
}

/* For a constant size, a multiple of 8. */
INLINE uint64_t instruction_words(enum instruction instruction, uint64_t state, const uint8_t *data,
                                  size_t size)
{
    UNROLLED
    for (size_t i = 0; i < size; i += 8)
        state = instruction_next(instruction, state, data + i, 8);
    return state;
}

/*
 * One stream, in which each step waits for the one before. The n odd bytes go first, without a
 * branch on n. The state's first n bytes are added to them, and the sum is padded in front to a
 * word, since leading zeros leave a state of 0 as it is. The rest of the state is only shifted.
 */
INLINE uint64_t instruction_update(enum instruction instruction, uint64_t state,
                                   const uint8_t *data, size_t size)
{
    if (!LIKELY(size >= 8)) {
        if (size & 4)
            state = instruction_next(instruction, state, data, 4);
        if (LIKELY(size & 2))
            state = instruction_next(instruction, state, data + (size & 4), 2);
        if (LIKELY(size & 1))
            state = instruction_next(instruction, state, data + size - 1, 1);
        return state;
    }
    const uint8_t *end = data + size;
    if (!LIKELY(size % 8 == 0)) {
        const size_t bits = size % 8 * 8;
        const uint64_t odd = (state ^ load_bytes(data, 8)) << (64 - bits);
        state = state >> bits ^ instruction_step(instruction, 0, odd, 8);
    }
    data += size % 8;
    if (LIKELY(size & 24)) {
        if (LIKELY(size & 8))
            state = instruction_words(instruction, state, data, 8);
        if (LIKELY(size & 16))
            state = instruction_words(instruction, state, data + (size & 8), 16);
        if (LIKELY(size < 32))
            return state;
        data += size & 24;
    }
    if (size & 32) {
        state = instruction_words(instruction, state, data, 32);
        data += 32;
    }
    for (; data < end; data += 64)
        state = instruction_words(instruction, state, data, 64);
    return state;
}

#endif
