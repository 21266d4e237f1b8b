/* Finds the paths and mount points whose files have all vanished. */
#include "config.h"

#include "verify/update/guards.h"

#include "base/sizes.h"
#include "os/directory.h"
#include "verify/update/probe.h"

#include <stdlib.h>

struct entry_range {
    struct kept_entry **first, **end;
};

/* The array is in the order of the walks. */
static struct entry_range entries_within(const struct entry_array *array, size_t root,
                                         struct span directory)
{
    size_t first = 0;
    for (size_t end = array->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        const struct kept_entry *kept = array->each[middle];
        if (kept->root < root || (kept->root == root && path_compare(kept->subpath, directory) < 0))
            first = middle + 1;
        else
            end = middle;
    }
    size_t end = first;
    while (end < array->count && array->each[end]->root == root &&
           path_is_within(array->each[end]->subpath, directory))
        end++;
    return first == end
               ? (struct entry_range){0}
               : (struct entry_range){.first = array->each + first, .end = array->each + end};
}

void guards_locate(struct kept_list *list)
{
    for (struct mount_point *point = list->mount_points; point; point = point->next) {
        const char *subpath;
        const struct root *root = roots_locate(list->roots, point->name, &subpath);
        if (root) {
            point->root = (uint32_t)(root - list->roots->each);
            point->subpath = xstrdup(subpath);
        }
    }
}

void guards_add_mount_point(struct kept_list *list, size_t root, struct span subpath)
{
    struct mount_point *point = list->mount_points;
    while (point &&
           !(point->subpath && point->root == root && strcmp(point->subpath, subpath.data) == 0))
        point = point->next;
    if (!point) {
        const char *name = kept_list_name(list, root, subpath);
        point =
            kept_list_mount_point(list, buffer_set(&list->line, path_trimmed(*name ? name : ".")));
        free(point->subpath);
        point->root = (uint32_t)root;
        point->subpath = xstrdup(subpath.data);
    }
    point->is_mounted = true;
}

/* A provisional entry may be of a file on the wrong disk, so it never shows that all is well. */
static bool counts_for_its_place(const struct kept_entry *kept)
{
    return kept->was_settled && kept->finding != FOUND_EXCLUDED;
}

/* Outside the paths of this run, files are looked for only once one of them has vanished. */
static bool is_emptied(struct kept_list *list, struct entry_range entries)
{
    bool has_vanished = false;
    for (struct kept_entry **each = entries.first; each != entries.end; each++)
        has_vanished |= counts_for_its_place(*each) && kept_entry_is_gone(*each);
    for (struct kept_entry **each = entries.first; has_vanished && each != entries.end; each++) {
        if ((*each)->finding == FOUND_OUTSIDE)
            probe_outside_entry(list, *each);
        if (counts_for_its_place(*each) && !kept_entry_is_gone(*each))
            return false;
    }
    return has_vanished;
}

/* A corrupt file may resemble many entries, and counts for only one of them. */
static bool has_mostly_moved(struct entry_range entries)
{
    size_t all = 0;
    size_t moved = 0;
    for (struct kept_entry **each = entries.first; each != entries.end; each++) {
        const struct kept_entry *kept = *each;
        all += counts_for_its_place(kept);
        moved += counts_for_its_place(kept) && kept->partner && kept->partner->partner == kept;
    }
    return moved > all / 2;
}

/* No walk has seen one that lies outside the paths of this run. */
static bool is_mounted(struct kept_list *list, const struct mount_point *point)
{
    const struct root *root = &list->roots->each[point->root];
    if (root->is_in_run)
        return point->is_mounted;
    const char *path = root_path_to(root, span_of(point->subpath), &list->name);
    struct stat status;
    return path_stat(AT_FDCWD, path, &status, 0) == 0 &&
           directory_is_mount_point(AT_FDCWD, path, file_id_of(&status), NULL);
}

/* Under --ignore-missing a guard holds the vanished entries, and lets new files in. */
static void set_guarded(struct entry_range entries, const struct verify_config *policy)
{
    for (struct kept_entry **each = entries.first; each != entries.end; each++)
        (*each)->is_guarded = !policy->ignore_missing || kept_entry_is_gone(*each);
}

/*
 * Guards a root, or a mount point in it, if need be. Returns whether that fails the run. Without
 * --accept, MISSING says all that there is to say of a path that is one file.
 */
static bool guard(struct kept_list *list, size_t root, const struct mount_point *point,
                  const struct verify_config *policy)
{
    const struct span subpath = span_of(point ? point->subpath : "");
    const struct entry_range old = entries_within(&list->old, root, subpath);
    const bool is_named = subpath.size == 0 && list->roots->each[root].is_named;
    const bool is_one_file = old.first != old.end && old.end[-1]->subpath.size == 0;
    const bool is_lifted = policy->accepts ? is_named : is_one_file;
    if (is_lifted || !is_emptied(list, old) ||
        (has_mostly_moved(old) && (!point || is_mounted(list, point))))
        return false;
    set_guarded(old, policy);
    set_guarded(entries_within(&list->added, root, subpath), policy);
    return list->roots->each[root].is_in_run && !policy->ignore_missing;
}

bool guards_apply(struct kept_list *list, const struct verify_config *policy)
{
    bool has_emptied = false;
    for (size_t i = 0; i < list->roots->count; i++) {
        list->roots->each[i].is_emptied = guard(list, i, NULL, policy);
        has_emptied |= list->roots->each[i].is_emptied;
    }
    for (struct mount_point *point = list->mount_points; point; point = point->next) {
        point->is_emptied = point->subpath && !list->roots->each[point->root].is_emptied &&
                            guard(list, point->root, point, policy);
        has_emptied |= point->is_emptied;
    }
    return has_emptied;
}

static bool has_entries(const struct kept_list *list, size_t root, struct span subpath)
{
    const struct entry_range ranges[] = {
        entries_within(&list->old, root, subpath),
        entries_within(&list->added, root, subpath),
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        for (struct kept_entry **each = ranges[i].first; each != ranges[i].end; each++)
            if ((*each)->is_listed)
                return true;
    return false;
}

/* An entry belongs to its innermost root, but it also lies in the places above that. */
static void keep_places_above(struct kept_list *list, const struct root *inner)
{
    struct roots *roots = list->roots;
    for (struct mount_point *point = list->mount_points; point; point = point->next) {
        if (!point->is_forgotten)
            continue;
        buffer_set(&list->name, span_of(roots->each[point->root].real));
        path_append(&list->name, point->subpath);
        point->is_forgotten =
            !path_is_within(span_of(inner->real), path_trimmed(buffer_string(&list->name)));
    }
    /* A root that exists has none above it that is absent. */
    for (struct root *above; inner->error && (above = roots_above(roots, inner)); inner = above)
        above->is_abandoned = false;
}

void guards_release(struct kept_list *list, bool accepts)
{
    struct roots *roots = list->roots;
    for (size_t i = 0; i < roots->count; i++) {
        struct root *root = &roots->each[i];
        root->is_abandoned =
            root->error && root_may_be_gone(root, accepts) && !has_entries(list, i, span_of(""));
    }
    for (struct mount_point *point = list->mount_points; point; point = point->next) {
        const struct root *root = point->subpath ? &roots->each[point->root] : NULL;
        point->is_forgotten = root && (root->is_in_run || root->is_abandoned) &&
                              !point->is_mounted &&
                              !has_entries(list, point->root, span_of(point->subpath));
    }
    for (size_t i = 0; roots->count > 1 && i < roots->count; i++)
        if (has_entries(list, i, span_of("")))
            keep_places_above(list, &roots->each[i]);
}
