/*
 * The guard against a disk that is absent, or is the wrong one. It watches sites: the paths of a
 * list, and the mount points that it records. Nothing changes in a site that it holds, unless
 * --accept names that site or something in it.
 */
#ifndef VERIFY_UPDATE_GUARDS_H
#define VERIFY_UPDATE_GUARDS_H

#include "verify/update/kept_list.h"

struct site {
    struct site *next;
    struct span real;       /* its absolute path */
    struct kept_name name;  /* it has no root if it only lies above one */
    const char *mount_note; /* NULL unless it is a mount point, or once was */
    bool is_mounted;
    bool has_inner_sites; /* of a root */
    struct site *disk;    /* the mount point that it is, or that it lies on; or NULL */
    struct site *parent;  /* the site that it is a part of; a recorded path has none */

    struct site_counts {
        const struct kept_entry *first;
        size_t all, gone, moved;
        bool has_intact, has_move_within;
        bool holds, fails; /* it fails the run if it is the outermost that holds a missing entry */
    } counts;

    /* From guards_release. */
    bool is_in_use;
    struct string_list paths_to_accept; /* if it fails: its own, and the mount points in it */
    const char *new_path;               /* if it fails: what it seems to be called now, or NULL */
};

/* All zeros is fit to be freed. */
struct guards {
    struct kept_list *list;
    struct table by_path;
    struct site *first, **end;
    struct site **of_root;
    struct buffer path;
};

/* Before the walks. The directory is the list's own, absolute and without links. */
void guards_start(struct guards *guards, struct kept_list *list, const char *list_directory);

/* For a mount point that a walk has met. */
void guards_add_mount_point(struct guards *guards, const struct kept_name *name);

/* After pairing: sets `is_guarded` in every entry and file. Returns whether a site fails. */
bool guards_apply(struct guards *guards, const struct verify_config *policy);

/* After the decisions: abandons the roots, and drops the mount notes, that are no longer in use. */
void guards_release(struct guards *guards, const struct verify_config *policy);

void guards_free(struct guards *guards);

static inline bool site_is_unmounted(const struct site *site)
{
    return site->disk && !site->disk->is_mounted;
}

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

#endif
