/*
 * How many threads may read at once from storage that does not show what it is. FUSE can hide a
 * cloud drive, where forty readers are twenty times as fast as one, or a hard disk, where they are
 * six times slower. So the rate is measured, and other numbers of readers are tried from time to
 * time. This is the pure part, which decides; readers.h applies it to the threads.
 */
#ifndef READ_PACE_H
#define READ_PACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum direction {
    FEWER,
    MORE,
    DIRECTION_COUNT
};

/* Set `most`, and `readers` to 1, and zero the rest. Times are in nanoseconds. */
struct pace {
    size_t readers, most;

    /* The sample that is being taken. */
    uint64_t start, work, steps;

    /* Since the number of readers has changed. */
    uint64_t changed, samples;
    double best_rate, usual_rate;

    size_t settled;      /* during a trial, the readers to go back to; otherwise 0 */
    double settled_rate; /* what those have achieved */
    uint64_t next_trial[DIRECTION_COUNT];
};

/* Counts one step: a read of so many bytes, or with 0 a file or a directory. */
void pace_count(struct pace *pace, uint64_t bytes, uint64_t now);

#endif
