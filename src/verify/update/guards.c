/* Finds the paths and mount points whose files have all vanished. */
#include "config.h"

#include "verify/update/guards.h"

#include "os/directory.h"
#include "verify/update/outside.h"

#include <stdlib.h>

/* A path of the command line takes over the entries under it, but they still lie in their place. */
struct inner_root {
    struct inner_root *next;
    size_t root;
};

static void find_inner_roots(struct kept_list *list)
{
    struct roots *roots = list->roots;
    list->inner_roots = arena_take(&list->arena, (roots->count + 1) * sizeof(struct inner_root *));
    for (size_t i = 0; i < roots->count; i++) {
        const struct root *above = &roots->each[i];
        while (!role_of(above)->is_recorded && (above = roots_above(roots, above))) {
            struct inner_root **first = &list->inner_roots[above - roots->each];
            struct inner_root *inner = arena_take(&list->arena, sizeof *inner);
            *inner = (struct inner_root){.next = *first, .root = i};
            *first = inner;
        }
    }
}

void guards_locate(struct kept_list *list)
{
    find_inner_roots(list);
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

/* `from` is in the order of the walks. */
static void add_entries_within(struct entry_array *to, const struct entry_array *from, size_t root,
                               struct span directory)
{
    size_t first = 0;
    for (size_t end = from->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        const struct kept_entry *kept = from->each[middle];
        if (kept->root < root || (kept->root == root && path_compare(kept->subpath, directory) < 0))
            first = middle + 1;
        else
            end = middle;
    }
    for (; first < from->count && from->each[first]->root == root &&
           path_is_within(from->each[first]->subpath, directory);
         first++)
        entry_array_add(to, from->each[first]);
}

/* The entries and new files of a root, or of a mount point in it. Free `each`. */
static struct entry_array entries_of_place(struct kept_list *list, size_t root, const char *subpath)
{
    struct entry_array entries = {0};
    add_entries_within(&entries, &list->old, root, span_of(subpath));
    add_entries_within(&entries, &list->added, root, span_of(subpath));
    list->name.size = 0;
    buffer_printf(&list->name, "%s%s%s", list->roots->each[root].real, *subpath ? "/" : "",
                  subpath);
    for (const struct inner_root *inner = list->inner_roots[root]; inner; inner = inner->next) {
        if (path_is_within(span_of(list->roots->each[inner->root].real),
                           buffer_span(&list->name))) {
            add_entries_within(&entries, &list->old, inner->root, span_of(""));
            add_entries_within(&entries, &list->added, inner->root, span_of(""));
        }
    }
    return entries;
}

/* A provisional entry may be of a file on the wrong disk, so it never shows that all is well. */
static bool counts_for_its_place(const struct kept_entry *kept)
{
    return kept->was_settled && kept->finding != FOUND_EXCLUDED;
}

/* Outside the paths of this run, files are looked for only once one of the place has vanished. */
static bool is_emptied(struct kept_list *list, const struct entry_array *entries)
{
    bool has_vanished = false;
    for (size_t i = 0; i < entries->count; i++)
        has_vanished |=
            counts_for_its_place(entries->each[i]) && kept_entry_is_gone(entries->each[i]);
    for (size_t i = 0; has_vanished && i < entries->count; i++) {
        struct kept_entry *kept = entries->each[i];
        if (kept->finding == FOUND_OUTSIDE)
            outside_look_at(list, kept);
        if (counts_for_its_place(kept) && !kept_entry_is_gone(kept))
            return false;
    }
    return has_vanished;
}

/* A corrupt file may resemble many entries, and counts for only one of them. */
static bool has_mostly_moved(const struct entry_array *entries)
{
    size_t all = 0;
    size_t moved = 0;
    for (size_t i = 0; i < entries->count; i++) {
        const struct kept_entry *kept = entries->each[i];
        all += counts_for_its_place(kept);
        moved += counts_for_its_place(kept) && kept->partner && kept->partner->partner == kept;
    }
    return moved > all / 2;
}

/* No walk has seen one that lies outside the paths of this run. */
static bool is_mounted(struct kept_list *list, const struct mount_point *point)
{
    const struct root *root = &list->roots->each[point->root];
    if (role_of(root)->is_in_run)
        return point->is_mounted;
    const char *path = root_path_to(root, span_of(point->subpath), &list->name);
    struct stat status;
    return path_stat(AT_FDCWD, path, &status, 0) == 0 &&
           directory_is_mount_point(AT_FDCWD, path, file_id_of(&status), NULL);
}

/*
 * Returns whether it holds an entry of this run that no other guard does. Under --ignore-missing it
 * lets new files in, and fails nothing.
 */
static bool hold(const struct entry_array *entries, size_t root, const struct verify_config *policy)
{
    bool fails = false;
    for (size_t i = 0; i < entries->count; i++) {
        struct kept_entry *kept = entries->each[i];
        const bool is_accepted_by_inner_root = policy->accepts && kept->root != root;
        if (is_accepted_by_inner_root || (policy->ignore_missing && !kept_entry_is_gone(kept)))
            continue;
        fails |= kept->finding == FOUND_GONE && !kept->is_guarded && !policy->ignore_missing;
        kept->is_guarded = true;
    }
    return fails;
}

/*
 * Guards a root, or a mount point in it, if need be. Returns whether that fails the run. Without
 * --accept, MISSING says all that there is to say of a path that is one file.
 */
static bool guard(struct kept_list *list, size_t root, const struct mount_point *point,
                  const struct verify_config *policy)
{
    const char *subpath = point ? point->subpath : "";
    if (policy->accepts && !*subpath && role_of(&list->roots->each[root])->is_named)
        return false;
    struct entry_array entries = entries_of_place(list, root, subpath);
    const bool is_one_file =
        entries.count > 0 && entries.each[0]->root == root && entries.each[0]->subpath.size == 0;
    const bool is_just_missing = is_one_file && !policy->accepts &&
                                 !(role_of(&list->roots->each[root])->is_recorded &&
                                   kept_list_may_change(list, entries.each[0]));
    const bool fails = !is_just_missing && is_emptied(list, &entries) &&
                       (!has_mostly_moved(&entries) || (point && !is_mounted(list, point))) &&
                       hold(&entries, root, policy);
    free(entries.each);
    return fails;
}

bool guards_apply(struct kept_list *list, const struct verify_config *policy)
{
    bool has_emptied = false;
    for (size_t i = 0; i < list->roots->count; i++) {
        role_of(&list->roots->each[i])->is_emptied = guard(list, i, NULL, policy);
        has_emptied |= role_of(&list->roots->each[i])->is_emptied;
    }
    for (struct mount_point *point = list->mount_points; point; point = point->next) {
        point->is_emptied = point->subpath && guard(list, point->root, point, policy);
        has_emptied |= point->is_emptied;
    }
    return has_emptied;
}

static bool has_entries(struct kept_list *list, size_t root, const char *subpath)
{
    struct entry_array entries = entries_of_place(list, root, subpath);
    bool has_any = false;
    for (size_t i = 0; i < entries.count; i++)
        has_any |= entries.each[i]->is_listed;
    free(entries.each);
    return has_any;
}

void guards_release(struct kept_list *list, bool accepts)
{
    for (size_t i = 0; i < list->roots->count; i++) {
        struct root *root = &list->roots->each[i];
        struct root_role *role = role_of(root);
        role->is_abandoned =
            root->error && root_may_be_gone(root, accepts) && !has_entries(list, i, "");
    }
    for (struct mount_point *point = list->mount_points; point; point = point->next) {
        const struct root *root = point->subpath ? &list->roots->each[point->root] : NULL;
        point->is_forgotten = root && (role_of(root)->is_in_run || role_of(root)->is_abandoned) &&
                              !point->is_mounted && !has_entries(list, point->root, point->subpath);
    }
}
