/* Directories, indexed by the normal forms of their names. Each is read once, and kept. */
#ifndef TREE_DIR_INDEX_H
#define TREE_DIR_INDEX_H

#include "base/table.h"
#include "tree/normal_name.h"

/* All zeros is an empty one. It is for one thread at a time. */
struct dir_index {
    struct table by_path;
    struct indexed_directory *newest;
    struct normaliser normaliser;
    struct buffer wanted_form, other_form;
};

/*
 * Adds to `paths`, each with a NUL, the directory's entries that have the name's normal form.
 * The directory is empty or ends in '/'. Returns 0 or an error.
 */
int dir_index_match(struct dir_index *index, const char *directory, struct span name, bool any_case,
                    struct buffer *paths);

void dir_index_free(struct dir_index *index);

#endif
