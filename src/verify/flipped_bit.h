/*
 * Finds the one bit of an input whose flipping would turn one CRC into another, without
 * the input.
 */
#ifndef VERIFY_FLIPPED_BIT_H
#define VERIFY_FLIPPED_BIT_H

#include "crc/crc.h"

struct flipped_bit {
    uint64_t offset; /* of its byte */
    uint8_t mask;
};

/* About how many multiplications a search takes, for an input of that size. */
uint64_t flipped_bit_cost(uint64_t size);

/*
 * The difference is the XOR of the two values. Returns how many bits would give it: 0, 1, or 2 for
 * several.
 */
size_t flipped_bit_find(const struct crc_engine *engine, uint64_t difference, uint64_t size,
                        struct flipped_bit *bit);

#endif
