/*
 * The directories that a walk has yet to enter, in its order. Once reading one has been seen to
 * wait, helpers read those that come next, and theirs in turn.
 */
#ifndef TREE_LISTER_H
#define TREE_LISTER_H

#include "base/table.h"
#include "os/directory.h"
#include "read/pool.h"
#include "tree/exclude.h"

#include <stdatomic.h>

struct walk_config {
    bool follow_links;
    struct excludes excludes;
    const atomic_bool *is_cancelled; /* may be NULL */
};

/* A parent outlives its children. Until it is READ, all but `state` is its reader's alone. */
struct listing {
    struct listing *parent;
    const char *name; /* in the parent's directory; for the root, its path */
    int error;        /* of reading it */
    struct directory directory;

    /* Under the lister's mutex. */
    enum {
        LISTING_QUEUED,
        LISTING_CLAIMED,
        LISTING_READ,
        LISTING_LEFT_TO_WALK,
    } state;
    struct listing *next;

    /* The walk's own. */
    size_t visited, path_size;
};

struct lister {
    struct task task; /* first, so that a helper finds the lister from it */
    const struct walk_config *config;
    size_t root_size;        /* with a slash */
    struct readers *readers; /* the pool's, or NULL */

    /* The walk's own. */
    struct pool *pool;
    struct table ancestors; /* the file_ids of the listings that it has entered and not left */
    struct dirfd_cache cache;

    pthread_mutex_t mutex; /* guards all below */
    pthread_cond_t was_read;
    struct listing *queue;
    size_t bytes_ahead; /* of the listings that have been read, and not entered */
    size_t helpers;     /* 0 until a wait is seen; behind FUSE, as readers.h allows */
};

/* The pool may be NULL. */
void lister_init(struct lister *lister, const struct walk_config *config, struct pool *pool,
                 const char *root);

/* Whether --exclude leaves out this path, which lies below the root. */
bool lister_excludes(const struct lister *lister, const char *path);

/* The listing of the directory of that name and path, which the walk has reached. */
struct listing *lister_enter(struct lister *lister, struct listing *parent, const char *name,
                             const char *path);

/* Frees a listing. None of its subdirectories may still be in the queue. */
void lister_leave(struct lister *lister, struct listing *listing);

void lister_free(struct lister *lister);

#endif
