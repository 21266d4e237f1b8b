/* Small helpers for sizes and counts. */
#ifndef BASE_SIZES_H
#define BASE_SIZES_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum {
    MEBIBYTE = 1024 * 1024
};

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* As strcmp. */
static inline int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

#endif
