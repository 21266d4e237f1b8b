/*
 * Where a list's files are, and which of them a check may read.
 *
 * An entry that leads out of the list's directory leads to the originals from a copy too. So each
 * exit, which is a directory, path or link by which entries leave, has a note "EXIT//WAY": the
 * exit, from the recorded directory, and the way from there back to the list. What lies behind an
 * exit is read only if that way leads to where the list is now.
 */
#ifndef VERIFY_HOME_H
#define VERIFY_HOME_H

#include "base/arena.h"
#include "verify/list_source.h"

#include <stdatomic.h>

enum {
    REMEMBERED_DIRECTORIES = 1024
};

/* It is constant once it is found, but for the answers. */
struct location {
    bool is_lost; /* its names start from a recorded directory that cannot be found */
    bool is_away; /* the way from a recorded path shows that it is a copy, or has moved alone */
    bool is_updatable; /* an update of it would mean the files that this run reads */

    struct table areas; /* the real paths at or below which it may read; none: anywhere */
    char *limit;        /* if -C names another copy of the files, its real path; else NULL */
    _Atomic uint64_t answers[REMEMBERED_DIRECTORIES]; /* see allows_directory */
};

/* After the survey. Returns an error or 0. Free it in any case. */
int location_find(struct location *location, const struct list_source *source,
                  bool has_chosen_directory);

/* For a path from the working directory, and on any thread. A link is followed if you say so. */
bool location_allows(struct location *location, const char *path, bool is_link);

void location_free(struct location *location);

/* Every entry of such a list needs location_allows. A pipe shows it only as it is read. */
static inline bool list_knows_home(const struct list_source *source)
{
    return source->format >= FORMAT_WITH_HOME && source->record.directory;
}

/* Any other list may follow links, so only some of its names need it. */
bool list_name_may_leave(const struct list_source *source, const char *name);

/* The notes that an update makes. Both directories are absolute, and have no links. */
struct home_notes {
    const char *own_directory, *recorded_directory;
    struct arena *arena; /* for the strings */

    /* The caller frees these. */
    struct string_list made;
    struct table areas, old_by_exit;
};

/* An exit that is absent keeps its old note, since only its disk can tell the true way. */
void home_notes_start(struct home_notes *notes, const struct string_list *old);

/* For the recorded directory or a recorded path. */
void home_notes_add(struct home_notes *notes, const char *exit);

/* For any other exit. It gets a note only if it leads out of all that has one. */
void home_notes_add_if_outside(struct home_notes *notes, const char *exit);

/* The exit of a note, if it lies below a recorded path, as a link does. Otherwise it is empty. */
struct span home_note_link(const struct record *record, const char *note);

#endif
