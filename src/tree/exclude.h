/* --exclude: which of the paths that a walk meets it leaves out. */
#ifndef TREE_EXCLUDE_H
#define TREE_EXCLUDE_H

#include "base/buffer.h"
#include "base/table.h"

/*
 * A glob matches the end of a path, from the start of one of its names. One that starts with "./"
 * must match all of the path, or all that follows the walk's operand or one of the `starts`.
 */
struct excludes {
    struct string_list globs;
    const struct table *starts; /* from exclude_add_start, or NULL */

    /*
     * A list's globs are for the paths as its record spells them. With these two set, they hold
     * only below `walked`, and see `seen_as` in its place. The operand is then no start.
     */
    const char *walked, *seen_as;

    const struct excludes *next; /* more of them, or NULL */
};

void exclude_add_start(struct table *starts, const char *path);

/* The last `subpath_size` bytes of the path lie below the operand. */
bool exclude_matches(const struct excludes *excludes, const char *path, size_t subpath_size);

/* The same for a file or any directory between it and the operand. It restores the path. */
bool exclude_covers(const struct excludes *excludes, char *path, size_t subpath_size);

static inline bool exclude_has_globs(const struct excludes *excludes)
{
    return excludes->globs.count > 0 || excludes->next;
}

/* Whether an absolute glob can match anything below the operand. */
bool exclude_reaches_below(const char *glob, const char *operand);

/* Adds a glob that matches just this text. */
void exclude_add_literal(struct buffer *glob, const char *text);

#endif
