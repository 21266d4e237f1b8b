/*
 * The walks and the reads of an update. What becomes of a new file depends on the entries that have
 * vanished, so it is read only when those are known: last, or at once if there are no entries.
 */
#include "config.h"

#include "verify/update/observe.h"

#include "verify/update/guards.h"
#include "verify/update/unwalked.h"

struct walker {
    struct observer *observer;
    size_t root;   /* the one being walked */
    size_t cursor; /* the first old entry that the walks have not passed */
};

/* First the walks, beside the entries, which have the same order. */

/* The old entry at the cursor, once that has passed all that come before the subpath. */
static struct kept_entry *advance_to(struct walker *walker, struct span subpath)
{
    const struct entry_array *old = &walker->observer->list->old;
    for (; walker->cursor < old->count; walker->cursor++) {
        struct kept_entry *kept = old->each[walker->cursor];
        if (kept->root > walker->root)
            return NULL;
        if (kept->root == walker->root && path_compare(kept->subpath, subpath) >= 0)
            return kept;
    }
    return NULL;
}

static struct span subpath_of(const struct walker *walker, const char *path)
{
    const size_t size = strlen(walker->observer->list->roots->each[walker->root].path);
    return span_of(strlen(path) > size ? path + size : "");
}

/* A root that lies within this one has a walk of its own. */
static bool is_another_roots(struct walker *walker, struct span subpath)
{
    struct observer *observer = walker->observer;
    struct roots *roots = observer->list->roots;
    const struct root *root = &roots->each[walker->root];
    if (roots->count == 1 || subpath.size == 0)
        return false;
    observer->path.size = 0;
    buffer_printf(&observer->path, "%s/%s", root->real, subpath.data);
    const char *rest;
    const struct root *inner = roots_locate(roots, observer->path.data, &rest);
    return inner && inner != root;
}

static void note_new_file(struct walker *walker, const struct source *file, struct span subpath)
{
    struct observer *observer = walker->observer;
    struct kept_list *list = observer->list;
    struct kept_entry *kept = kept_list_add(list, &list->added, "", subpath.data);
    kept->root = (uint32_t)walker->root;
    kept->place = list->places[walker->root];
    kept->model = list->format.layout == LAYOUT_TAGGED ? list->model : NULL;
    kept->finding = FOUND_NEW_UNREAD;
    if (observer->update->has_sought_all_entries)
        observer_read(observer, kept, *file);
}

static void visit_file(void *context, const struct source *file, struct file_id directory)
{
    (void)directory;
    struct walker *walker = context;
    struct observer *observer = walker->observer;
    const struct span subpath = subpath_of(walker, file->name);
    if (replacement_owns(observer->config->list_file, file->name) ||
        is_another_roots(walker, subpath))
        return;
    bool is_listed = false;
    for (struct kept_entry *kept;
         (kept = advance_to(walker, subpath)) && spans_equal(kept->subpath, subpath);
         walker->cursor++) {
        if (kept->finding == FOUND_DUPLICATE)
            continue;
        const bool is_another_entrys = is_listed && kept->is_respelled;
        if (is_another_entrys)
            update_take_finding(observer->update, kept, FOUND_GONE);
        else
            observer_read(observer, kept, *file);
        is_listed = true;
    }
    if (!is_listed)
        note_new_file(walker, file, subpath);
}

static void visit_mount_point(void *context, const char *path)
{
    struct walker *walker = context;
    struct observer *observer = walker->observer;
    const struct span subpath = subpath_of(walker, path);
    if (!is_another_roots(walker, subpath))
        guards_add_mount_point(observer->list, walker->root, subpath);
}

static void fail_walk(void *context, const char *path, int error)
{
    struct walker *walker = context;
    struct observer *observer = walker->observer;
    const struct span subpath = subpath_of(walker, path);
    update_give_error(observer->update, path, error);
    for (struct kept_entry *kept;
         (kept = advance_to(walker, subpath)) && path_is_within(kept->subpath, subpath);
         walker->cursor++)
        update_take_finding(observer->update, kept, FOUND_OUT_OF_SIGHT);
}

/* Returns how many links it has skipped. */
static uint64_t walk_root(struct walker *walker, const struct root *root)
{
    struct observer *observer = walker->observer;
    const struct walk_visitor visitor = {
        .file = visit_file,
        .mount_point = visit_mount_point,
        .error = fail_walk,
        .context = walker,
    };
    struct walk_config config = plan_walk_config(observer->config->plan, root);
    config.is_cancelled = observer->config->is_cancelled;
    const struct source file = {.name = root->path, .origin = ORIGIN_WALKED_LINK};
    if (root->error && !root_may_be_gone(root, observer->update->policy->accepts))
        fail_walk(walker, root->path, root->error);
    else if (role_of(root)->is_excluded)
        update_give_warning(observer->update, root->path, REASON_EXCLUDED);
    else if (root->is_directory)
        return walk(&config, pipeline_main_worker(observer->config->pipeline)->pool, root->path,
                    visitor);
    else if (!root->error)
        visit_file(walker, &file, (struct file_id){0});
    return 0;
}

static uint64_t walk_roots(struct observer *observer)
{
    const struct roots *roots = observer->list->roots;
    struct walker walker = {.observer = observer};
    uint64_t skipped_links = 0;
    for (; walker.root < roots->count && !observer_is_cancelled(observer); walker.root++)
        if (role_of(&roots->each[walker.root])->is_in_run)
            skipped_links += walk_root(&walker, &roots->each[walker.root]);
    pipeline_drain(observer->config->pipeline);
    return skipped_links;
}

/* Last the files that contents may have moved to. */

static void read_file(struct observer *observer, struct kept_entry *kept, const char *path)
{
    const bool may_be_link =
        observer_follows_links(observer) || kept->subpath.size == 0 || kept->is_listed;
    const enum origin origin = may_be_link ? ORIGIN_WALKED_LINK : ORIGIN_WALKED;
    observer_read(observer, kept, (struct source){.name = path, .origin = origin});
}

/* Of the entries whose contents may have moved. False if some of them are unknown. */
static bool collect_vanished_sizes(const struct entry_array *old, struct table *sizes)
{
    for (size_t i = 0; i < old->count; i++) {
        const struct stamp *stamp = &old->each[i]->stamp;
        if (!kept_entry_has_vanished(old->each[i]) && old->each[i]->finding != FOUND_OUTSIDE)
            continue;
        if (!stamp_is_good(stamp))
            return false;
        table_add(sizes, &stamp->size, sizeof stamp->size, 0);
    }
    return true;
}

static bool has_one_of_sizes(const char *path, const struct table *sizes)
{
    struct stat status;
    if (path_stat(AT_FDCWD, path, &status, 0) != 0)
        return true; /* the reading will report it */
    const uint64_t size = (uint64_t)status.st_size;
    return table_find(sizes, &size, sizeof size);
}

/* Of the entries with that finding, it reads those whose files have the size of a vanished one. */
static void read_possible_moves(struct observer *observer, const struct entry_array *entries,
                                enum finding finding)
{
    struct table sizes = {0};
    const bool knows_sizes = collect_vanished_sizes(&observer->list->old, &sizes);
    for (size_t i = 0; i < entries->count && !observer_is_cancelled(observer); i++) {
        if (entries->each[i]->finding != finding)
            continue;
        const char *path = observer_path_of(observer, entries->each[i]);
        if (!knows_sizes || has_one_of_sizes(path, &sizes))
            read_file(observer, entries->each[i], path);
    }
    pipeline_drain(observer->config->pipeline);
    table_free(&sizes);
}

static void read_new_files(struct observer *observer)
{
    const struct kept_list *list = observer->list;
    if (list->changed.count > 0)
        read_possible_moves(observer, &list->old, FOUND_RESIZED);
    /* An emptied place may be the wrong disk, whose files are not worth reading without a move. */
    if (list->added.count > 0 && update_pair(observer->update)) {
        read_possible_moves(observer, &list->added, FOUND_NEW_UNREAD);
        if (!observer_is_cancelled(observer))
            update_pair(observer->update);
    }
    for (size_t i = 0; i < list->added.count && !observer_is_cancelled(observer); i++) {
        struct kept_entry *kept = list->added.each[i];
        if (kept->finding == FOUND_NEW_UNREAD && !kept->is_guarded)
            read_file(observer, kept, observer_path_of(observer, kept));
    }
    pipeline_drain(observer->config->pipeline);
}

uint64_t update_observe(struct update *update, const struct observer_config *config)
{
    struct observer observer;
    observer_init(&observer, update, config);
    update->has_sought_all_entries = update->list->old.count == 0;
    guards_locate(update->list);
    const uint64_t skipped_links = walk_roots(&observer);
    unwalked_look_for_all(&observer);
    read_new_files(&observer);
    buffer_free(&observer.path);
    return skipped_links;
}
