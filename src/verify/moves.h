/* Pairs missing entries with new files that have their values, each at most once. */
#ifndef VERIFY_MOVES_H
#define VERIFY_MOVES_H

#include "base/table.h"
#include "verify/candidates.h"

/* A missing entry or a new file. */
struct unmatched_file {
    struct unmatched_file *next; /* of the same kind, in order */
    struct unmatched_file *partner;
    struct unmatched_file *next_alike; /* a missing entry with the same value */
    char name[];
};

/* All zeros is an empty one. */
struct moves {
    struct run *run;
    struct table by_value;
    struct buffer probes; /* the ways in which a new file must be summed */
};

/* Looks for a file for which one of the engines gives the value. */
void moves_seek(struct moves *moves, struct unmatched_file *missing, struct engines engines,
                const struct value *value);

/* Starts the run that moves_offer needs. */
void moves_start_run(struct moves *moves, struct run *run, const struct options *options);

/* The job names the new file. The pairing is done when the run reports it. */
void moves_offer(struct moves *moves, struct unmatched_file *new_file, struct job job);

void moves_free(struct moves *moves);

#endif
