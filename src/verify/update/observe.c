/*
 * The walks and the reads of an update. Whether a new file is worth reading depends on the entries
 * that have vanished, so it is read when those are known: last, or at once if there are no entries.
 */
#include "config.h"

#include "verify/update/observer.h"

#include "base/clock.h"
#include "tree/walk.h"

struct walker {
    struct observer *observer;
    uint32_t root; /* the one being walked */
    size_t cursor; /* the first entry that the walks have not passed */
    struct buffer path;
};

/* First the walks, beside the entries, which have the same order. */

/* The entry at the cursor, once that has passed all that come before the subpath. */
static struct kept_entry *advance_to(struct walker *walker, struct span subpath)
{
    const struct entry_array *entries = &walker->observer->list->entries;
    for (; walker->cursor < entries->count; walker->cursor++) {
        struct kept_entry *entry = entries->each[walker->cursor];
        if (entry->name.root > walker->root)
            return NULL;
        if (entry->name.root == walker->root && path_compare(entry->name.subpath, subpath) >= 0)
            return entry;
    }
    return NULL;
}

/* Its subpath lies within the path. */
static struct kept_name name_of(const struct walker *walker, const char *path)
{
    const struct kept_list *list = walker->observer->list;
    const size_t size = strlen(list->roots->each[walker->root].path);
    return (struct kept_name){
        .subpath = span_of(strlen(path) > size ? path + size : ""),
        .root = walker->root,
        .rank = list->ranks[walker->root],
    };
}

/* A root that lies within this one has a walk of its own. */
static bool is_another_roots(struct walker *walker, struct span subpath)
{
    struct roots *roots = walker->observer->list->roots;
    const struct root *root = &roots->each[walker->root];
    if (roots->count == 1 || subpath.size == 0)
        return false;
    walker->path.size = 0;
    buffer_printf(&walker->path, "%s/%s", root->real, subpath.data);
    const char *rest;
    const struct root *inner = roots_locate(roots, walker->path.data, &rest);
    return inner && inner != root;
}

static void visit_file(void *context, const struct source *source, struct file_id directory)
{
    (void)directory;
    struct walker *walker = context;
    struct observer *observer = walker->observer;
    struct kept_name name = name_of(walker, source->name);
    if (replacement_owns(observer->file, source->name) || is_another_roots(walker, name.subpath))
        return;
    bool is_listed = false;
    for (struct kept_entry *entry; (entry = advance_to(walker, name.subpath)) &&
                                   spans_equal(entry->name.subpath, name.subpath);
         walker->cursor++) {
        const bool is_another_entrys = is_listed && entry->is_respelled;
        if (is_another_entrys)
            kept_entry_find(entry, FOUND_GONE);
        else
            observer_read(observer, entry, NULL, *source);
        is_listed = true;
    }
    if (is_listed)
        return;
    name.subpath.data = arena_copy(&observer->list->arena, name.subpath);
    struct found_file *file = kept_list_add_file(observer->list, name, NULL);
    if (observer->list->entries.count == 0)
        observer_read(observer, NULL, file, *source);
}

static void visit_mount_point(void *context, const char *path)
{
    struct walker *walker = context;
    const struct kept_name name = name_of(walker, path);
    if (!is_another_roots(walker, name.subpath))
        guards_add_mount_point(&walker->observer->update->guards, &name);
}

static void visit_link(void *context, const char *path)
{
    struct walker *walker = context;
    const struct kept_name name = name_of(walker, path);
    plan_add_link(walker->observer->update->plan, &name);
}

static void fail_walk(void *context, const char *path, int error)
{
    struct walker *walker = context;
    const struct span subpath = name_of(walker, path).subpath;
    update_give_error(walker->observer->update, path, error);
    for (struct kept_entry *entry;
         (entry = advance_to(walker, subpath)) && path_is_within(entry->name.subpath, subpath);
         walker->cursor++)
        kept_entry_find(entry, FOUND_OUT_OF_SIGHT);
}

/* Returns how many links it has skipped. */
static uint64_t walk_root(struct walker *walker, const struct root *root)
{
    struct observer *observer = walker->observer;
    const struct walk_visitor visitor = {
        .file = visit_file,
        .mount_point = visit_mount_point,
        .link = visit_link,
        .error = fail_walk,
        .context = walker,
    };
    struct walk_config config = scope_walk_config(observer->list->scope, root);
    config.is_cancelled = observer->is_cancelled;
    const struct source file = {.name = root->path, .origin = ORIGIN_WALKED_LINK};
    if (root->error && !root_may_be_gone(root, observer->update->policy->accepts))
        fail_walk(walker, root->path, root->error);
    else if (role_of(root)->is_excluded)
        update_give_warning(observer->update, root->path, REASON_EXCLUDED);
    else if (root->is_directory)
        return walk(&config, pipeline_main_worker(observer->pipeline)->pool, root->path, visitor);
    else if (!root->error)
        visit_file(walker, &file, (struct file_id){0});
    return 0;
}

static uint64_t walk_roots(struct observer *observer)
{
    const struct roots *roots = observer->list->roots;
    struct walker walker = {.observer = observer};
    uint64_t skipped_links = 0;
    for (; walker.root < roots->count && !*observer->is_cancelled; walker.root++)
        if (role_of(&roots->each[walker.root])->is_in_run)
            skipped_links += walk_root(&walker, &roots->each[walker.root]);
    pipeline_drain(observer->pipeline);
    buffer_free(&walker.path);
    return skipped_links;
}

/* Last the new files. */

/* Of the entries whose contents may have moved. False if some of them are unknown. */
static bool collect_vanished_sizes(const struct entry_array *entries, struct table *sizes)
{
    for (size_t i = 0; i < entries->count; i++) {
        const struct kept_entry *entry = entries->each[i];
        const bool is_unknown = entry->is_outside && entry->finding == FOUND_NOTHING_YET;
        if (!kept_entry_has_vanished(entry) && !is_unknown)
            continue;
        if (!stamp_is_good(&entry->stamp))
            return false;
        table_add(sizes, &entry->stamp.size, sizeof entry->stamp.size, 0);
    }
    return true;
}

static bool has_one_of_sizes(const char *path, const struct table *sizes)
{
    struct stat status;
    if (sizes->count == 0 || path_stat(AT_FDCWD, path, &status, 0) != 0)
        return sizes->count > 0; /* the reading will report an error */
    const uint64_t size = (uint64_t)status.st_size;
    return table_find(sizes, &size, sizeof size);
}

/* In a guarded site it reads just the files that have one of those sizes, if they are given. */
static void read_new_files(struct observer *observer, const struct table *sizes)
{
    const struct kept_list *list = observer->list;
    struct buffer path = {0};
    for (size_t i = 0; i < list->file_count && !*observer->is_cancelled; i++) {
        struct found_file *file = list->files[i];
        const bool may_be_link = list->scope->record.follows_links || file->name.subpath.size == 0;
        if (file->state != FILE_UNREAD)
            continue;
        const struct source source = {
            .name = kept_list_path(list, &file->name, &path),
            .origin = may_be_link ? ORIGIN_WALKED_LINK : ORIGIN_WALKED,
        };
        if (!file->is_guarded || !sizes || has_one_of_sizes(source.name, sizes))
            observer_read(observer, NULL, file, source);
    }
    pipeline_drain(observer->pipeline);
    buffer_free(&path);
}

uint64_t observe(struct observer *observer)
{
    cache_load(&observer->cache, observer->list, observer->file->cache.data);
    observer->last_save = clock_nanoseconds();
    const uint64_t skipped_links = walk_roots(observer);
    observer_look_for_unwalked(observer);
    const struct kept_list *list = observer->list;
    if (list->entries.count == 0 || list->file_count == 0 || *observer->is_cancelled)
        return skipped_links;

    /* A guarded site may be the wrong disk, which is worth reading only for moves that lift the
     * guard. */
    struct table sizes = {0};
    if (update_pair(observer->update) && collect_vanished_sizes(&list->entries, &sizes)) {
        read_new_files(observer, &sizes);
        update_pair(observer->update);
        read_new_files(observer, &(struct table){0});
    } else {
        read_new_files(observer, NULL);
    }
    table_free(&sizes);
    return skipped_links;
}
