/* Error codes. A function that returns an `int` error gives 0, an errno value or one of these. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>
#include <stdint.h>

enum {
    ERROR_SHRANK = -1,
    ERROR_LOOP = -2,
    ERROR_AMBIGUOUS = -3,
    ERROR_PAST_END = -4,
    ERROR_IS_OUTPUT = -5,
    ERROR_STOPPED = -6, /* the consumer of the bytes gave up, and knows why */
    ERROR_CHANGED = -7,
    ERROR_LOCKED = -8,
    ERROR_NOT_REGULAR = -9,
    ERROR_UNLISTABLE = -10,
    ERROR_NO_TRAILER = -11,
    ERROR_PARTIAL_WORD = -12,
    ERROR_STRANDED = -13,
    ERROR_GREW = -14,
    ERROR_SUPERSEDED = -15,
    ERROR_OUTSIDE_DIRECTORY = -16,
    ERROR_OUTSIDE_RECORD = -17,
    ERROR_LEFT_OVER = -18,
    ERROR_EXTRA_COLUMN = -19,
    ERROR_WOULD_LOSE = -20,
    ERROR_BUSY = -21,
};

/* What is wrong with a file: an error code, or else a message about the file or one line of it. */
struct problem {
    int error;
    const char *text;
    uint64_t line; /* 0 if it concerns the whole file */
};

static inline bool is_problem(struct problem problem)
{
    return problem.error || problem.text;
}

/* Like strerror. */
const char *error_text(int error);

#endif
