/*
 * Where a list's files are: beside an SFV, otherwise in the working directory. The other place is
 * only ever a hint, since it may hold the originals of an empty backup.
 */
#ifndef TREE_LIST_BASE_H
#define TREE_LIST_BASE_H

#include "cli/options/options.h"
#include "list/layout.h"
#include "read/job.h"

struct places {
    const char *list_name;
    bool list_is_file;
    size_t directory_size; /* of the list's name; 0 if it has no directory of its own */
    struct finder finder;
    struct buffer job_path, probe_path;
    unsigned looks_elsewhere;
    bool found_elsewhere;
};

void places_start(struct places *places, const char *list_name, int list_fd);

/* A job for an entry, without engines. Its name lasts until the next call. */
struct job places_job(struct places *places, const char *name, enum layout layout);

bool places_have(struct places *places, const char *name, enum layout layout);

/* For a name that is missing. If it lies in the other place, places_hint says how to go there. */
void places_look_elsewhere(struct places *places, const char *name, enum layout layout);
void places_hint(const struct places *places, const struct options *options, enum layout layout);

void places_free(struct places *places);

#endif
