/* The regular files below a directory: depth first, each directory's entries in byte order. */
#ifndef TREE_WALK_H
#define TREE_WALK_H

#include "os/directory.h"
#include "read/job.h"

struct walk_file {
    const char *path;
    enum job_origin origin;
    const struct directory *directory;
    const char *name; /* within it */
};

struct walker {
    bool follow_links;
    void (*visit)(void *context, const struct walk_file *file);
    void (*fail)(void *context, const char *path, int error); /* the walk goes on */
    void *context;
};

void walk(const struct walker *walker, const char *root);

#endif
