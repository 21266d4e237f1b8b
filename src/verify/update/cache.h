/*
 * What an unfinished update has read, kept in a working file so that the next need not read it
 * again. It decides nothing, so a cache that is damaged or lost only costs time.
 */
#ifndef VERIFY_UPDATE_CACHE_H
#define VERIFY_UPDATE_CACHE_H

#include "verify/update/kept_list.h"

/* All zeros is an empty cache. A line is dropped once a file of this run has taken its place. */
struct cache {
    struct kept_list lines;
    struct table by_path;
    struct buffer key;
};

/* Once the list has its roots and its model. Its provisional entries count as cached too. */
void cache_load(struct cache *cache, struct kept_list *list, const char *path);

/* What an earlier update has found in the file at that path below a root, or NULL. */
struct kept_entry *cache_find(const struct cache *cache, const char *path);

void cache_free(struct cache *cache);

#endif
