/* Makes sure that a check reads the copy of the files that the user means. */
#ifndef CLI_MODES_COPIES_H
#define CLI_MODES_COPIES_H

#include "cli/modes/run.h"
#include "verify/home.h"

/* For one run. Set `run`, and zero the rest. */
struct copies {
    struct run *run;
    bool has_warned_of_other_copy;

    /* For the list that is being read. */
    struct list_source *source;
    char *other; /* the other directory that its names might start from, or NULL */
    struct buffer last_top;
    unsigned sought;
    bool is_in_both, is_only_in_other;
};

/*
 * After the survey. False, after the error, if the list records a directory, and the working
 * directory could be meant as well.
 */
bool copies_start_list(struct copies *copies, struct list_source *source,
                       const struct location *location);

/* For each entry that is to be verified. */
void copies_take_entry(struct copies *copies, const char *path, const char *name);

/* For each entry whose file has proved to be missing. */
void copies_take_missing(struct copies *copies, const char *name);

/* Warns if the list's files have been found in the other directory. */
void copies_end_list(struct copies *copies, bool has_failed);

void copies_free(struct copies *copies);

#endif
