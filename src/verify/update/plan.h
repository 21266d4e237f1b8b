/* A list's record and the command line -> what an update covers, and the list's next record. */
#ifndef VERIFY_UPDATE_PLAN_H
#define VERIFY_UPDATE_PLAN_H

#include "tree/lister.h"
#include "verify/scope.h"
#include "verify/verify_config.h"

struct update_request {
    const char *list_directory;         /* from the working directory, at the end of any links */
    struct string_list paths;           /* the shell's */
    const struct walk_config *walk;     /* its excludes and -L are added to the record */
    const struct verify_config *policy; /* and so are its globs of --may-change */
    bool is_sfv;
    bool is_new_list;
    bool has_paths; /* otherwise the update covers all that the list records */

    /* Whether the path is that of the list itself, which is never recorded. */
    bool (*is_list)(void *context, const char *path);
    /* Whether an entry has that name, apart from any "./" before it. */
    bool (*has_entry)(void *context, const char *name);
    /* Gets each path that is left out, and the reason. */
    void (*refuse)(void *context, const char *path, int error);
    void *context;
};

/* A root's path, name and place in the array are constant once plan_take_spellings has returned. */
struct plan {
    struct scope scope;   /* its roots are the recorded paths and the given ones */
    char *list_directory; /* absolute, and without links */
    bool is_sfv;
    size_t old_exclude_count, old_may_change_count; /* the record's later ones are new */
    bool is_link_rule_new;                          /* it did not have -L */

    /* See verify/home.h. The ways home are renewed only while the list is at home. */
    bool was_away, is_at_home;
    const char *unrecorded_place; /* of an entry that lies under no path, or NULL */
    struct arena arena;
};

/* It takes over the source's record. Returns an error or 0. */
int plan_make(struct plan *plan, struct list_source *source, const struct update_request *request);

/* After the entries have been given their roots: a new path is recorded as its entries spell it. */
void plan_take_spellings(struct plan *plan);

/* For the name of an entry that lies under no path, and may lead out of the list's directory. */
void plan_take_far_entry(struct plan *plan, const char *name);

/* Makes the record's paths those of the roots that are to be recorded, and are not abandoned. */
void plan_record_paths(struct plan *plan);

/* Records the directory that this update's paths start from, and the list's place as its home. */
void plan_record_directory(struct plan *plan);

static inline bool plan_has_new_rules(const struct plan *plan)
{
    const struct record *record = &plan->scope.record;
    return plan->is_link_rule_new || record->excludes.count > plan->old_exclude_count ||
           record->may_change.count > plan->old_may_change_count;
}

/* For a root's walk. Any thread may call it. */
struct walk_config plan_walk_config(const struct plan *plan, const struct root *root);

#endif
