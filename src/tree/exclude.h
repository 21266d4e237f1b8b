/* --exclude: which of the paths that a walk meets it leaves out. */
#ifndef TREE_EXCLUDE_H
#define TREE_EXCLUDE_H

#include "base/buffer.h"

/* Whether any glob matches the end of the path, from the start of one of its names. */
bool exclude_matches(const struct string_list *globs, const char *path);

#endif
