/* The matrices of the ring and of matrix folding. Deriving them needs no special CPU. */
#ifndef CRC_MATRICES_H
#define CRC_MATRICES_H

#include "crc/crc.h"

enum {
    LONGEST_RING = 10
};

/* A vector is added to those that follow it at these distances. The first is the ring's length. */
struct ring_shape {
    unsigned taps;
    unsigned distances[CRC_MOST_TAPS]; /* falling, so that the latest vector is needed last */
};

/* Each tap gives 8 bits, so these are for CRCs of up to 32 and up to 16 bits. */
static const struct ring_shape wide_ring = {.taps = 4, .distances = {8, 7, 6, 4}};
static const struct ring_shape narrow_ring = {.taps = 2, .distances = {LONGEST_RING, 6}};

static inline size_t ring_length(const struct ring_shape *shape)
{
    return shape->distances[0];
}

/*
 * Finds a matrix for each tap, or returns false. As in GFNI, bit k of a product is the parity of
 * the factor's bits that byte 7 - k of the matrix selects. The engine must be able to compute.
 */
bool matrices_solve(const struct crc_engine *engine, const struct ring_shape *shape,
                    size_t vector_size, uint64_t matrices[CRC_MOST_TAPS]);

/* A round of matrix folding. Four places in a row would have no matrices for crc32. */
enum {
    MATRIX_ROUND = 5,
    SINGLE_PLACE = 1, /* the multiplier carries this vector */
};
static const unsigned group_places[CRC_MOST_TAPS] = {0, 2, 3, 4};

/* The same for the matrices from each of those places to each of them in the next round. */
bool matrices_solve_round(const struct crc_engine *engine, size_t vector_size,
                          uint64_t matrices[CRC_MOST_TAPS][CRC_MOST_TAPS]);

#endif
