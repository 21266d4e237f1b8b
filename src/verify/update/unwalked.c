/* Looks for the file of each entry that the walks have not met, by its own name. */
#include "config.h"

#include "verify/update/observer.h"

#include "base/error.h"

struct search {
    struct observer *observer;
    struct buffer path;

    /* What lies between the latest entry and its root. Each size is of the start of its subpath. */
    struct kept_name latest;
    size_t link_size, gone_size; /* the first link, and the first folder that is gone; or 0 */
    struct buffer new_link;      /* its path, until there has been a warning of it */

    struct table new_files; /* by root and normal form; it is filled when it is first needed */
    struct normaliser normaliser;
    struct buffer key;
};

/* Looks at each folder on the way that the latest entry does not share. */
static void trace_folders(struct search *search, struct kept_name name)
{
    size_t shared = 0;
    while (name.root == search->latest.root && shared < name.subpath.size &&
           shared < search->latest.subpath.size &&
           name.subpath.data[shared] == search->latest.subpath.data[shared])
        shared++;
    search->latest = name;
    search->link_size = search->link_size < shared ? search->link_size : 0;
    search->gone_size = search->gone_size < shared ? search->gone_size : 0;
    for (size_t size = shared; size < name.subpath.size && search->gone_size == 0; size++) {
        if (name.subpath.data[size] != '/')
            continue;
        const struct kept_name folder = {.subpath = span_at(name.subpath.data, size),
                                         .root = name.root};
        const char *path = kept_list_path(search->observer->list, &folder, &search->path);
        struct stat status = {0};
        if (path_stat(AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) != 0 && path_is_absent(errno))
            search->gone_size = size;
        if (S_ISLNK(status.st_mode))
            plan_add_link(search->observer->update->plan, &folder);
        if (S_ISLNK(status.st_mode) && search->link_size == 0) {
            search->link_size = size;
            buffer_set(&search->new_link, span_of(path));
        }
    }
}

static struct span key_of(struct search *search, const struct kept_name *name)
{
    if (normalise_name(&search->normaliser, name->subpath, true, &search->key) != 0)
        buffer_set(&search->key, name->subpath);
    buffer_add(&search->key, &name->root, sizeof name->root);
    return buffer_span(&search->key);
}

/* The new file whose name is the entry's in another spelling, or NULL. */
static struct found_file *find_respelled(struct search *search, const struct kept_entry *entry)
{
    const struct kept_list *list = search->observer->list;
    if (search->new_files.count == 0) {
        table_add(&search->new_files, "", 0, 0); /* so that it counts as filled */
        for (size_t i = 0; i < list->file_count; i++) {
            if (list->files[i]->entry)
                continue;
            const struct span key = key_of(search, &list->files[i]->name);
            struct found_file **file =
                table_add(&search->new_files, key.data, key.size, sizeof(struct found_file *));
            *file = list->files[i];
        }
    }
    const struct span key = key_of(search, &entry->name);
    struct found_file *const *file = table_find(&search->new_files, key.data, key.size);
    return file ? *file : NULL;
}

/* 7-Zip lists a directory as "00000000  name/". */
static bool names_a_directory(const struct observer *observer, const struct kept_entry *entry)
{
    const char *name = kept_list_parse(observer->list, entry).name;
    return !name[path_directory_size(name)];
}

/*
 * Where case is ignored, the walk has met the file in another spelling. With a stamp, that is a
 * move like any other. Without one, the list is another tool's, and the entry takes the file's
 * spelling.
 */
static void take_unwalked_file(struct search *search, struct kept_entry *entry, bool is_link)
{
    struct observer *observer = search->observer;
    const bool follows_links = observer->list->scope->record.follows_links;
    if (!follows_links && search->link_size > 0 && search->new_link.size > 0)
        update_give_warning(observer->update, search->new_link.data, REASON_BEHIND_LINK);
    search->new_link.size = 0;
    const bool is_behind_link = !follows_links && (is_link || search->link_size > 0);
    struct found_file *file = is_behind_link ? NULL : find_respelled(search, entry);
    if (file && stamp_is_good(&entry->stamp)) {
        kept_entry_find(entry, FOUND_GONE);
        return;
    }
    if (file) {
        file->state = FILE_LEFT_OUT;
        entry->name.subpath = file->name.subpath;
        entry->is_respelled = true;
    }
    const struct source source = {
        .name = kept_list_path(observer->list, &entry->name, &search->path),
        .origin = ORIGIN_WALKED_LINK,
    };
    observer_read(observer, entry, NULL, source);
}

static void look_for(struct search *search, struct kept_entry *entry)
{
    struct observer *observer = search->observer;
    trace_folders(search, entry->name);
    entry->gone_size = (uint16_t)search->gone_size;
    char *path = kept_list_path(observer->list, &entry->name, &search->path);
    struct stat status = {0};
    int error = ENOENT;
    if (search->gone_size == 0)
        error = path_stat(AT_FDCWD, path, &status, 0) != 0 ? errno : 0;
    const bool is_link = !error && entry->name.subpath.size > 0 && path_is_link(path);
    if (is_link)
        plan_add_link(observer->update->plan, &entry->name);

    const struct root *root = &observer->list->roots->each[entry->name.root];
    const struct excludes excludes = scope_walk_config(observer->list->scope, root).excludes;
    if (role_of(root)->is_excluded || exclude_covers(&excludes, path, entry->name.subpath.size) ||
        (!error && replacement_owns(observer->file, path)))
        kept_entry_find(entry, FOUND_EXCLUDED);
    else if (path_is_absent(error))
        kept_entry_find(entry, FOUND_GONE);
    else if (S_ISDIR(status.st_mode))
        kept_entry_find(entry,
                        names_a_directory(observer, entry) ? FOUND_OUT_OF_SIGHT : FOUND_GONE);
    else if (!error && !S_ISREG(status.st_mode))
        kept_entry_find(entry, FOUND_NOT_REGULAR);
    else
        take_unwalked_file(search, entry, is_link); /* the reading reports any error */
}

void observer_look_for_unwalked(struct observer *observer)
{
    struct search search = {.observer = observer};
    const struct entry_array *entries = &observer->list->entries;
    for (size_t i = 0; i < entries->count && !*observer->is_cancelled; i++)
        if (entries->each[i]->finding == FOUND_NOTHING_YET && !entries->each[i]->is_outside)
            look_for(&search, entries->each[i]);
    pipeline_drain(observer->pipeline);
    buffer_free(&search.path);
    buffer_free(&search.new_link);
    table_free(&search.new_files);
    normaliser_free(&search.normaliser);
    buffer_free(&search.key);
}
