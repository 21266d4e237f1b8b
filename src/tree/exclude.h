/* --exclude: which of the paths that a walk meets it leaves out. */
#ifndef TREE_EXCLUDE_H
#define TREE_EXCLUDE_H

#include "base/buffer.h"

/* Whether any glob matches the end of the path, from the start of one of its names. */
bool exclude_matches(const struct string_list *globs, const char *path);

/*
 * Whether a walk would leave out the file, or a directory above it. Only the last `subpath_size`
 * bytes of the path lie below the walk's operand. The path is changed, and then restored.
 */
bool exclude_covers(const struct string_list *globs, char *path, size_t subpath_size);

#endif
