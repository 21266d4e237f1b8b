/* Kernels against the oracle. Free of libcheck, so that it also runs on emulated machines. */
#ifndef TESTS_TRIALS_H
#define TESTS_TRIALS_H

#include <stdbool.h>
#include <stddef.h>

struct trial {
    const char *name;
    /* Returns NULL, or the first disagreement. */
    const char *(*run)(const char *kernel);
};

extern const struct trial trials[];
extern const size_t trial_count;

/* These are for the matrix ring of the avx512 kernel, on any CPU that has its instructions. */
bool ring_can_run(void);
extern const struct trial ring_trials[];
extern const size_t ring_trial_count;

#endif
