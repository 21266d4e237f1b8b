/* Looks for the file of each entry by its own name. */
#include "config.h"

#include "verify/update/unwalked.h"

#include "base/error.h"

struct search {
    struct observer *observer;
    struct buffer last_link;
    struct table new_files; /* by root and normal form; it is filled when it is first needed */
    struct normaliser normaliser;
    struct buffer key;
};

/*
 * Whether a link lies between the root and the file. It warns once of each, and restores the path.
 */
static bool lies_behind_link(struct search *search, char *path, size_t subpath_size)
{
    struct buffer *last = &search->last_link;
    bool is_behind = last->size > 0 && path_is_within(span_of(path), buffer_span(last));
    char *const subpath = path + strlen(path) - subpath_size;
    for (char *slash = subpath; !is_behind && (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        is_behind = path_is_link(path);
        if (is_behind)
            update_give_warning(search->observer->update, buffer_set(last, span_of(path)),
                                REASON_BEHIND_LINK);
        *slash = '/';
    }
    return is_behind || (subpath_size > 0 && path_is_link(path));
}

static struct span key_of(struct search *search, const struct kept_entry *kept)
{
    if (normalise_name(&search->normaliser, kept->subpath, true, &search->key) != 0)
        buffer_set(&search->key, kept->subpath);
    buffer_add(&search->key, &kept->root, sizeof kept->root);
    return buffer_span(&search->key);
}

/* The new file whose name is the entry's in another spelling, or NULL. */
static struct kept_entry *find_respelled(struct search *search, const struct kept_entry *kept)
{
    const struct entry_array *added = &search->observer->list->added;
    const bool is_filled = search->new_files.count > 0;
    for (size_t i = 0; !is_filled && i < added->count; i++) {
        const struct span key = key_of(search, added->each[i]);
        struct kept_entry **file =
            table_add(&search->new_files, key.data, key.size, sizeof(struct kept_entry *));
        *file = added->each[i];
    }
    const struct span key = key_of(search, kept);
    struct kept_entry *const *file = table_find(&search->new_files, key.data, key.size);
    return file ? *file : NULL;
}

/* 7-Zip lists a directory as "00000000  name/". */
static bool names_a_directory(const struct observer *observer, const struct kept_entry *kept)
{
    const char *name = kept_list_parse(observer->list, kept, kept->old_line).name;
    return !name[path_directory_size(name)];
}

/*
 * Where case is ignored, the walk has met the file in another spelling. With a stamp, that is a
 * move like any other. Without one, the list is another tool's, and the entry takes the file's
 * spelling.
 */
static void take_unwalked_file(struct search *search, struct kept_entry *kept, char *path)
{
    struct observer *observer = search->observer;
    const bool is_behind_link =
        !observer_follows_links(observer) && lies_behind_link(search, path, kept->subpath.size);
    struct kept_entry *file = is_behind_link ? NULL : find_respelled(search, kept);
    if (file && kept->stamp.kind != STAMP_NONE) {
        update_take_finding(observer->update, kept, FOUND_GONE);
        return;
    }
    if (file) {
        update_take_finding(observer->update, file, FOUND_OUT_OF_SIGHT);
        kept->subpath = file->subpath;
        kept->is_respelled = true;
    }
    observer_read(observer, kept, (struct source){.name = path, .origin = ORIGIN_WALKED_LINK});
}

static void look_for(struct search *search, struct kept_entry *kept)
{
    struct observer *observer = search->observer;
    char *path = observer_path_of(observer, kept);
    struct stat status = {0};
    const int error = path_stat(AT_FDCWD, path, &status, 0) != 0 ? errno : 0;
    const struct root *root = &observer->list->roots->each[kept->root];
    const struct excludes excludes = plan_walk_config(observer->config->plan, root).excludes;
    if (role_of(root)->is_excluded || exclude_covers(&excludes, path, kept->subpath.size) ||
        (!error && replacement_owns(observer->config->list_file, path)))
        update_take_finding(observer->update, kept, FOUND_EXCLUDED);
    else if (path_is_absent(error))
        update_take_finding(observer->update, kept, FOUND_GONE);
    else if (error)
        observer_take_failure(observer, kept, FOUND_UNREADABLE, error);
    else if (S_ISDIR(status.st_mode))
        update_take_finding(observer->update, kept,
                            names_a_directory(observer, kept) ? FOUND_OUT_OF_SIGHT : FOUND_GONE);
    else if (!S_ISREG(status.st_mode))
        observer_take_failure(observer, kept, FOUND_NOT_REGULAR, ERROR_NOT_REGULAR);
    else
        take_unwalked_file(search, kept, path);
}

void unwalked_look_for_all(struct observer *observer)
{
    struct search search = {.observer = observer};
    const struct entry_array *old = &observer->list->old;
    for (size_t i = 0; i < old->count && !observer_is_cancelled(observer); i++)
        if (old->each[i]->finding == FOUND_NOTHING_YET)
            look_for(&search, old->each[i]);
    pipeline_drain(observer->config->pipeline);
    if (search.new_files.count > 0)
        kept_list_sort(observer->list); /* an entry that is respelled may have changed its place */
    observer->update->has_sought_all_entries |= !observer_is_cancelled(observer);
    buffer_free(&search.last_link);
    table_free(&search.new_files);
    normaliser_free(&search.normaliser);
    buffer_free(&search.key);
}
