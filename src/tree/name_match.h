/* Finds the file that a listed name means, when no file has exactly that name. */
#ifndef TREE_NAME_MATCH_H
#define TREE_NAME_MATCH_H

#include "tree/dir_index.h"

#include <pthread.h>

/* Threads may share it. */
struct finder {
    pthread_mutex_t mutex;
    struct folders folders;
};

#define FINDER_INITIALIZER                                                                         \
    {                                                                                              \
        .mutex = PTHREAD_MUTEX_INITIALIZER                                                         \
    }

struct search {
    struct finder *finder; /* NULL: only the exact name will do */
    size_t base_size;      /* this much of the path is a directory, not the list's to spell */
    bool any_case;
};

/* Returns 0 and a path to free; or ENOENT, JOB_AMBIGUOUS or another errno value. */
int finder_find(struct search search, const char *path, char **found);

void finder_free(struct finder *finder);

#endif
