/* --exclude: which of the paths that a walk meets it leaves out. */
#ifndef TREE_EXCLUDE_H
#define TREE_EXCLUDE_H

#include "base/buffer.h"

/*
 * A glob matches the end of the path, from the start of one of its names. One that starts with "./"
 * must match all of the path, or all of its last `subpath_size` bytes, which lie below the operand.
 */
bool exclude_matches(const struct string_list *globs, const char *path, size_t subpath_size);

/* The same for a file or any directory between it and the operand. It restores the path. */
bool exclude_covers(const struct string_list *globs, char *path, size_t subpath_size);

/* Whether an absolute glob can match anything below the operand. */
bool exclude_reaches_below(const char *glob, const char *operand);

/* Adds a glob that matches just this text. */
void exclude_add_literal(struct buffer *glob, const char *text);

#endif
