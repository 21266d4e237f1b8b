/* Growing arrays of pointers to structs. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include "base/memory.h"

#include <stdlib.h>

/* Returns the array, with room for one more than `count`. */
static inline void *array_grow(void *array, size_t count, size_t *capacity)
{
    if (count < *capacity)
        return array;
    *capacity += *capacity / 2 + 16;
    return xrealloc(array, *capacity * sizeof(void *));
}

/* Like qsort, but quick for an array that is in order already. */
static inline void array_sort(void *array, size_t count, int (*compare)(const void *, const void *))
{
    void **each = array;
    size_t sorted = 1;
    while (sorted < count && compare(&each[sorted - 1], &each[sorted]) <= 0)
        sorted++;
    if (sorted < count)
        qsort(array, count, sizeof(void *), compare);
}

#endif
