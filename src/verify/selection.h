/* --only and --slice: which entries a check verifies. */
#ifndef VERIFY_SELECTION_H
#define VERIFY_SELECTION_H

#include "tree/roots.h"
#include "verify/verify_config.h"

/* It is for one thread. */
struct selection {
    struct list_slice slice;
    bool has_paths;
    struct roots paths; /* each one's `has_entries` tells whether an entry has been found there */
    struct buffer turned;
};

/* Returns an error or 0. Free it in any case. */
int selection_start(struct selection *selection, const struct verify_config *config);

/* The path is from the working directory, and the name is as it is listed. */
bool selection_has(struct selection *selection, const char *path, const char *name);

/* Whether selection_has was given no entry at or below one of its paths. */
bool selection_lacks_entries(const struct selection *selection, const struct root *path);

void selection_free(struct selection *selection);

#endif
