/* The regular files below a directory: depth first, each directory's entries in byte order. */
#ifndef TREE_WALK_H
#define TREE_WALK_H

#include "read/input.h"
#include "tree/lister.h"

/* The walk goes on after an error. */
struct walk_visitor {
    void (*file)(void *context, const struct source *file, struct file_id directory);
    void (*error)(void *context, const char *path, int error);
    void *context;
    void (*mount_point)(void *context, const char *path); /* before its files; may be NULL */
    void (*link)(void *context, const char *path);        /* that it follows; may be NULL */
    /* Gets the path of a list of which there are only working files. It may be NULL. */
    void (*absent_list)(void *context, const char *path);
};

/*
 * The visitor is called on this thread. The pool may be NULL; its helpers read ahead. Returns how
 * many symbolic links it has skipped.
 */
uint64_t walk(const struct walk_config *config, struct pool *pool, const char *root,
              struct walk_visitor visitor);

#endif
