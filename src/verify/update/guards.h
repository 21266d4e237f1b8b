/*
 * The guard against a disk that is absent, or is the wrong one. It protects each path of a list,
 * and each recorded mount point. Such a place is emptied if all its entries have vanished. Nothing
 * in it is then changed, unless more than half of them have moved and it is no unmounted mount
 * point. --accept lifts the guard for a path that it names.
 */
#ifndef VERIFY_UPDATE_GUARDS_H
#define VERIFY_UPDATE_GUARDS_H

#include "verify/update/kept_list.h"

/* Before the walks: finds the root of each recorded mount point, and those above each root. */
void guards_locate(struct kept_list *list);

/* Records a mount point that a walk has met. */
void guards_add_mount_point(struct kept_list *list, size_t root, struct span subpath);

/*
 * After pairing: marks the guarded places and all that is in them. Returns
 * whether any of them fails the run.
 */
bool guards_apply(struct kept_list *list, const struct verify_config *policy);

/*
 * Whether a root's error says only that its files are gone. A path without entries may be mistyped,
 * or be a disk that is not there, so it takes --accept to drop it from the record.
 */
static inline bool root_may_be_gone(const struct root *root, bool accepts)
{
    const bool is_dropped = accepts && role_of(root)->was_recorded && role_of(root)->is_in_run;
    return (path_is_absent(root->error) || root->error == ERROR_NOT_REGULAR) &&
           (root->has_entries || is_dropped);
}

/* After the last decisions: marks the roots and mount points that are gone, and have no entries. */
void guards_release(struct kept_list *list, bool accepts);

#endif
