/* Lets through the bytes of a range, from an input whose size need not be known. */
#ifndef READ_RANGE_FILTER_H
#define READ_RANGE_FILTER_H

#include "read/accumulator.h"

/* Set the first two members, and zero the rest. */
struct window {
    struct tally *tally; /* with its job's sink, it gets what passes */
    struct range range;  /* what is still to come of it */
    struct buffer held;  /* may yet turn out to be the trailer */
};

/* The most that is worth reading. */
uint64_t window_wants(const struct window *window);

/* These return 0, an errno value or a job_error. */
int window_take(struct window *window, struct span block);
int window_finish(struct window *window);

void window_free(struct window *window);

#endif
