/*
 * A list that names a place outside its own directory leads to the originals from a copy too. So
 * for each such place it has a note "PLACE//WAY": the place, from the recorded directory, and the
 * way from there back to the list. The list is at home if those ways lead to where it lies.
 */
#ifndef VERIFY_HOME_H
#define VERIFY_HOME_H

#include "base/arena.h"
#include "verify/list_source.h"

/* After the survey. A place that is absent has no say, since nothing can be read there. */
bool home_is_elsewhere(const struct list_source *source);

/* The notes of a list that is at home. Both directories are absolute, and have no links. */
struct home_notes {
    const char *own_directory, *recorded_directory;
    const struct string_list *old; /* a place that is absent keeps its note from these */
    struct arena *arena;           /* for the strings */

    /* The caller frees these. */
    struct string_list made;
    struct table old_by_place;
};

void home_add_note(struct home_notes *notes, const char *place);

/* Which entries a check may read. */
struct bounds {
    const struct list_source *source;
    const char *own_directory; /* of a list that is away from home, or NULL */
    char *chosen_directory;    /* that of -C, or NULL if there is none or it is the list's home */
    bool is_own_choice;        /* -C has chosen the directory that the list records */
    bool may_name_links;       /* an entry's own name may be a link */

    /* Most entries lie in the directory of the one before. */
    struct buffer last_directory;
    bool was_outside;
};

/* After the survey. Returns an error or 0. Free them in any case. */
int bounds_start(struct bounds *bounds, const struct list_source *source,
                 bool has_chosen_directory);

/* The path is from the working directory, and the name is as it is listed. */
bool bounds_exclude(struct bounds *bounds, const char *path, const char *name);

void bounds_free(struct bounds *bounds);

static inline bool list_knows_home(const struct list_source *source)
{
    return source->format >= FORMAT_WITH_HOME && source->record.directory;
}

#endif
