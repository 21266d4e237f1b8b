/* Finds the paths and mount points whose files have all vanished. */
#include "config.h"

#include "verify/update/guards.h"

#include "base/sizes.h"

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
static bool is_emptied(struct entry_range entries)
{
    bool has_vanished = false;
    for (struct kept_entry **each = entries.first; each != entries.end; each++) {
        const struct kept_entry *kept = *each;
        if (kept->finding == FOUND_GONE && kept->pairing == PAIRED_WITH_NONE)
            has_vanished = true;
        else if (kept->finding != FOUND_EXCLUDED && kept->finding != FOUND_DUPLICATE &&
                 kept->finding != FOUND_NEW && kept->stamp.kind != STAMP_PROVISIONAL)
            return false;
    }
    return has_vanished;
}

static void set_guarded(struct entry_range entries, bool is_guarded)
{
    for (struct kept_entry **each = entries.first; each != entries.end; each++)
        (*each)->is_guarded = is_guarded;
}

/* Without --accept, MISSING says all that there is to say of a path that is one file. */
static bool guard(struct kept_list *list, size_t root, struct span subpath, bool accepts)
{
    const struct entry_range old = entries_within(&list->old, root, subpath);
    const bool is_whole_root = subpath.size == 0;
    const bool is_one_file = old.first != old.end && old.end[-1]->subpath.size == 0;
    const bool is_lifted =
        accepts ? is_whole_root && list->roots->each[root].is_named : is_one_file;
    const bool emptied = !is_lifted && is_emptied(old);
    if (emptied || is_whole_root) {
        set_guarded(old, emptied);
        set_guarded(entries_within(&list->added, root, subpath), emptied);
    }
    return emptied;
}

/* The roots come first, since they clear the marks of an earlier call. */
bool guards_apply(struct kept_list *list, bool accepts)
{
    bool has_emptied = false;
    for (size_t i = 0; i < list->roots->count; i++) {
        list->roots->each[i].is_emptied = guard(list, i, span_of(""), accepts);
        has_emptied |= list->roots->each[i].is_emptied;
    }
    for (struct mount_point *point = list->mount_points; point; point = point->next) {
        point->is_emptied = point->subpath && *point->subpath &&
                            !list->roots->each[point->root].is_emptied &&
                            guard(list, point->root, span_of(point->subpath), accepts);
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

void guards_release(struct kept_list *list, bool accepts)
{
    for (size_t i = 0; i < list->roots->count; i++) {
        struct root *root = &list->roots->each[i];
        root->is_abandoned =
            root->error && root_may_be_gone(root, accepts) && !has_entries(list, i, span_of(""));
    }
    for (struct mount_point *point = list->mount_points; point; point = point->next) {
        const struct root *root = point->subpath ? &list->roots->each[point->root] : NULL;
        point->is_forgotten = root && (root->is_in_run || root->is_abandoned) &&
                              !point->is_mounted &&
                              !has_entries(list, point->root, span_of(point->subpath));
    }
}
