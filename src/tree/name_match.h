/* Finds the file that a listed name means, when no file has exactly that name. */
#ifndef TREE_NAME_MATCH_H
#define TREE_NAME_MATCH_H

#include "tree/dir_index.h"

#include <pthread.h>

/* Threads may share it. Initialise the mutex, and zero the index. */
struct name_matcher {
    pthread_mutex_t mutex; /* guards the index */
    struct dir_index index;
};

/*
 * The first `base_size` bytes of the path are a directory that is taken as it is. Returns 0 and a
 * path to free; or ENOENT, ERROR_AMBIGUOUS or another error.
 */
int name_match(struct name_matcher *matcher, const char *path, size_t base_size, bool any_case,
               char **found);

#endif
