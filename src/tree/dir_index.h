/* Directories indexed by the spelling of their names. None is read more than twice. */
#ifndef TREE_DIR_INDEX_H
#define TREE_DIR_INDEX_H

#include "base/table.h"
#include "tree/name_key.h"

/* All zeros is an empty set. It is for one thread at a time. */
struct folders {
    struct table by_path;
    struct folder *newest;
    size_t bytes_on_trial; /* in the indexes of folders that were read only once */
    struct speller speller;
    struct buffer wanted, offered; /* keys */
};

/*
 * Adds to `paths`, each with a NUL, the directory's entries that are spellings of the name. The
 * directory is empty or ends in '/'. Returns 0 or an errno value.
 */
int folders_match(struct folders *folders, const char *directory, struct span name, bool any_case,
                  struct buffer *paths);

void folders_free(struct folders *folders);

#endif
