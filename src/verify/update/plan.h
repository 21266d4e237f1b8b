/* A list's record and the command line -> what an update covers, and the list's next record. */
#ifndef VERIFY_UPDATE_PLAN_H
#define VERIFY_UPDATE_PLAN_H

#include "os/replacement.h"
#include "verify/home.h"
#include "verify/update/kept_list.h"

struct update_request {
    const struct replacement *file;     /* the list's, which is never recorded */
    struct string_list paths;           /* the shell's */
    const struct walk_config *walk;     /* its excludes and -L are added to the record */
    const struct verify_config *policy; /* and so are its globs of --may-change */
    bool has_paths;                     /* otherwise the update covers all that the list records */

    /* Gets each path that is left out, and the reason. */
    void (*refuse)(void *context, const char *path, int error);
    void *context;
};

/* Once it is made, another thread may read its roots' paths and names, and its excludes. */
struct plan {
    struct scope scope; /* its roots are the recorded paths and the given ones */
    struct kept_list *list;
    char *list_directory; /* absolute, and without links */
    bool is_new_list;
    size_t old_exclude_count, old_may_change_count; /* the record's later ones are new */
    bool is_link_rule_new;                          /* it did not have -L */
    bool is_at_home;          /* then the home notes may be renewed, whatever becomes of the run */
    struct string_list links; /* that the run has followed, as the record would spell them */
    struct table names;       /* of the entries and their folders, if a path is sought there */
};

/* It takes over the source's record, and gives the entries their roots. Returns an error or 0. */
int plan_make(struct plan *plan, struct kept_list *list, struct list_source *source,
              const struct location *location, const struct update_request *request);

void plan_add_link(struct plan *plan, const struct kept_name *link);

/*
 * Brings the record up to date with the roots and the links. If the list settles here, the
 * directory that this update's paths start from is recorded too, and this becomes its home.
 */
void plan_record(struct plan *plan, bool settles_here);

#endif
