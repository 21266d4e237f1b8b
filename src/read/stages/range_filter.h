/* A stage that passes on only the bytes of a range. The input's size need not be known. */
#ifndef READ_STAGES_RANGE_FILTER_H
#define READ_STAGES_RANGE_FILTER_H

#include "read/stages/stage.h"

#include <stdint.h>

/* Each number is at most INT64_MAX. All zeros is the whole input. */
struct range {
    uint64_t offset;
    bool has_length;
    uint64_t length;
    uint64_t tail; /* without a length: the bytes to leave out at the end */
};

/* Set the first two members, and zero the rest. Free `held` afterwards. */
struct range_filter {
    struct range range; /* what is still to come of it */
    struct stage next;
    struct buffer held; /* the latest bytes, which may turn out to be the tail */
};

/* The `write` of its stage. A range that the input does not fill is ERROR_PAST_END. */
int range_filter_write(void *context, struct span block);

/* How many more bytes of input the range can use. */
static inline uint64_t range_bytes_wanted(const struct range *range)
{
    return range->has_length ? range->offset + range->length : UINT64_MAX;
}

#endif
