/* Finds the paths and mount points whose files have vanished as a whole. */
#include "config.h"

#include "verify/update/guards.h"

#include "list/kept/file_time.h"
#include "os/directory.h"

#include <stdlib.h>

enum {
    MOST_SEARCHES = 16 /* for a renamed folder, since each lists a directory */
};

static struct site *add_site(struct guards *guards, struct span real)
{
    struct site *site = table_add(&guards->by_path, real.data, real.size, sizeof *site);
    if (!site->real.data) {
        site->real = span_at(arena_copy(&guards->list->arena, real), real.size);
        site->name.root = NO_ROOT;
        *guards->end = site;
        guards->end = &site->next;
    }
    return site;
}

static struct span real_path_of(struct guards *guards, const struct kept_name *name)
{
    buffer_set(&guards->path, span_of(guards->list->roots->each[name->root].real));
    buffer_add_string(&guards->path, name->subpath.size > 0 ? "/" : "");
    buffer_add(&guards->path, name->subpath.data, name->subpath.size);
    return buffer_span(&guards->path);
}

static struct site *add_named_site(struct guards *guards, const struct kept_name *name)
{
    struct site *site = add_site(guards, real_path_of(guards, name));
    if (site->name.root == NO_ROOT) {
        site->name.root = name->root;
        site->name.subpath = span_after(site->real, site->real.size - name->subpath.size);
    }
    if (name->subpath.size > 0)
        guards->of_root[name->root]->has_inner_sites = true;
    return site;
}

static void probe(struct site *site)
{
    const char *path = site->real.size > 0 ? site->real.data : "/";
    struct stat status;
    site->is_mounted = path_stat(AT_FDCWD, path, &status, 0) == 0 && S_ISDIR(status.st_mode) &&
                       directory_is_mount_point(AT_FDCWD, path, file_id_of(&status), NULL);
}

static void take_note(struct guards *guards, const char *note)
{
    struct roots *roots = guards->list->roots;
    const char *subpath;
    const struct root *root = roots_locate(roots, note, &subpath);
    struct site *site;
    if (root) {
        site = add_named_site(guards, &(struct kept_name){.subpath = span_of(subpath),
                                                          .root = (uint32_t)(root - roots->each)});
    } else {
        buffer_set(&guards->path, span_of(roots->base));
        path_append(&guards->path, note);
        char *real = path_resolve_absent(buffer_string(&guards->path));
        site = add_site(guards, span_of(real));
        free(real);
    }
    site->mount_note = note;
    site->disk = site;
    probe(site);
}

/* A note spells a mount point as the entries below it are spelled. */
static void make_note(struct guards *guards, struct site *site, bool has_absolute_names)
{
    struct kept_list *list = guards->list;
    const char *note = site->real.data;
    if (site->name.root != NO_ROOT)
        note = kept_list_spell(list, &site->name, &guards->path);
    else if (!has_absolute_names)
        note = path_relative(list->roots->base, site->real.data, &guards->path);
    site->mount_note = arena_copy(&list->arena, path_trimmed(*note ? note : "."));
    site->disk = site;
    site->is_mounted = true;
}

/* A disk that holds the list is there whenever the list is, so it needs no note. */
static void find_disk(struct guards *guards, size_t index, const char *list_directory)
{
    const struct root *root = &guards->list->roots->each[index];
    struct site *own = guards->of_root[index];
    char *real = path_resolve_absent(root->path);
    for (struct span path = span_of(real);
         !own->disk && !path_is_within(span_of(list_directory), path); path = path_parent(path)) {
        const size_t count = guards->by_path.count;
        struct site *site = add_site(guards, path);
        if (guards->by_path.count > count || site == own)
            probe(site);
        if (site->is_mounted && !site->mount_note)
            make_note(guards, site, *role_of(root)->name.data == '/');
        own->disk = site->mount_note ? site : NULL;
    }
    free(real);
}

void guards_start(struct guards *guards, struct kept_list *list, const char *list_directory)
{
    const size_t count = list->roots->count;
    *guards = (struct guards){
        .list = list,
        .end = &guards->first,
        .of_root = xcalloc(count + 1, sizeof(struct site *)),
    };
    for (uint32_t i = 0; i < count; i++)
        guards->of_root[i] = add_named_site(guards, &(struct kept_name){.root = i});
    for (size_t i = 0; i < list->scope->record.mounts.count; i++)
        take_note(guards, list->scope->record.mounts.each[i]);
    for (size_t i = 0; i < count; i++)
        if (role_of(&list->roots->each[i])->is_recorded)
            find_disk(guards, i, list_directory);
}

void guards_add_mount_point(struct guards *guards, const struct kept_name *name)
{
    struct site *site = add_named_site(guards, name);
    if (!site->mount_note)
        make_note(guards, site, false);
}

/* The innermost site at or above the path that lies in a root, or NULL. */
static struct site *site_around(const struct guards *guards, struct span path)
{
    for (;; path = path_parent(path)) {
        struct site *site = table_find(&guards->by_path, path.data, path.size);
        if (site && site->name.root != NO_ROOT)
            return site;
        if (path.size == 0)
            return NULL;
    }
}

static struct site *site_of(struct guards *guards, const struct kept_name *name)
{
    struct site *root = name->root == NO_ROOT ? NULL : guards->of_root[name->root];
    return root && root->has_inner_sites ? site_around(guards, real_path_of(guards, name)) : root;
}

/* NULL for a site that is no root. */
static struct root_role *role_of_site(const struct guards *guards, const struct site *site)
{
    const bool is_root = site->name.root != NO_ROOT && site->name.subpath.size == 0;
    return is_root ? role_of(&guards->list->roots->each[site->name.root]) : NULL;
}

static void link_sites(struct guards *guards)
{
    for (struct site *site = guards->first; site; site = site->next) {
        const struct root_role *role = role_of_site(guards, site);
        const bool is_top = site->real.size == 0 || (role && role->is_recorded);
        site->parent = is_top ? NULL : site_around(guards, path_parent(site->real));
    }
}

/* Another disk can have an empty file of the same name too, so that proves nothing. */
static bool is_intact(const struct kept_entry *entry)
{
    const struct stamp *stamp = entry->file ? &entry->file->stamp : &entry->stamp;
    return !kept_entry_has_vanished(entry) && !(stamp_is_good(stamp) && stamp->size == 0);
}

static bool has_moved_within(struct guards *guards, const struct kept_entry *entry,
                             const struct site *site)
{
    return entry->partner && entry->pairing == PAIRED_AS_MOVED && entry->stamp.size > 0 &&
           stamp_fits_file(&entry->stamp, &entry->partner->stamp) &&
           path_is_within(real_path_of(guards, &entry->partner->name), site->real);
}

/* Outside the paths of this run, files are looked for only in a site where one is gone. */
static void count_entries(struct guards *guards)
{
    const struct entry_array *entries = &guards->list->entries;
    for (struct site *site = guards->first; site; site = site->next)
        site->counts = (struct site_counts){0};
    for (size_t i = 0; i < entries->count; i++) {
        const struct kept_entry *entry = entries->each[i];
        if (entry->finding == FOUND_EXCLUDED)
            continue;
        for (struct site *site = site_of(guards, &entry->name); site; site = site->parent) {
            site->counts.first = site->counts.first ? site->counts.first : entry;
            site->counts.all++;
            /* A corrupt file may resemble many entries, and counts for only one of them. */
            site->counts.moved += entry->partner && entry->partner->partner == entry;
            site->counts.gone += entry->finding == FOUND_GONE;
            site->counts.has_move_within |= has_moved_within(guards, entry, site);
        }
    }
    for (size_t i = 0; i < entries->count; i++) {
        struct kept_entry *entry = entries->each[i];
        for (struct site *site = site_of(guards, &entry->name); site; site = site->parent) {
            if (site->counts.gone == 0 || site->counts.has_intact ||
                entry->finding == FOUND_EXCLUDED)
                continue;
            kept_list_look_outside(guards->list, entry);
            site->counts.has_intact = is_intact(entry);
        }
    }
}

static bool must_hold(struct guards *guards, const struct site *site, bool accepts)
{
    const struct site_counts *counts = &site->counts;
    /* Another disk may share a name by chance, but hardly a name and a file with its time too. */
    if (counts->gone == 0 || counts->has_intact ||
        (counts->gone < counts->all && counts->has_move_within))
        return false;
    /* Files that were copied off a disk look as if they had moved, once it is unplugged. */
    if (site_is_unmounted(site))
        return true;
    /*
     * Where no mount point tells, a few such copies must not make the rest pass for deleted. But a
     * folder that has been renamed, and has lost a few files, must still be followed.
     */
    if (counts->moved > counts->all / 2)
        return false;
    /* MISSING says all of a path that is one file, unless the entry would be dropped unasked. */
    const struct kept_name *first = &counts->first->name;
    const bool is_one_file = first->root == site->name.root && first->subpath.size == 0;
    return !is_one_file || accepts ||
           (role_of_site(guards, site)->is_recorded && kept_list_may_change(guards->list, first));
}

static bool is_accepted(const struct guards *guards, const struct site *site, bool accepts)
{
    return accepts && kept_list_is_named(guards->list, &site->name);
}

/* The outermost site that holds the name, or NULL. */
static struct site *holder_of(struct guards *guards, const struct kept_name *name, bool accepts)
{
    struct site *holder = NULL;
    for (struct site *site = site_of(guards, name); site && !is_accepted(guards, site, accepts);
         site = site->parent)
        holder = site->counts.holds ? site : holder;
    return holder;
}

/* Under --ignore-missing a guard lets new files in, and fails nothing. */
bool guards_apply(struct guards *guards, const struct verify_config *policy)
{
    const struct kept_list *list = guards->list;
    link_sites(guards);
    count_entries(guards);
    for (struct site *site = guards->first; site; site = site->next)
        site->counts.holds = must_hold(guards, site, policy->accepts);

    bool fails = false;
    for (size_t i = 0; i < list->entries.count; i++) {
        struct kept_entry *entry = list->entries.each[i];
        struct site *holder = holder_of(guards, &entry->name, policy->accepts);
        entry->is_guarded = holder;
        if (holder && entry->finding == FOUND_GONE && !entry->is_outside && !policy->ignore_missing)
            holder->counts.fails = fails = true;
    }
    for (size_t i = 0; i < list->file_count; i++) {
        struct found_file *file = list->files[i];
        file->is_guarded = (file->entry || !policy->ignore_missing) &&
                           holder_of(guards, &file->name, policy->accepts);
    }
    return fails;
}

/* A site is in use while it has an entry whose file is not known to be there. */
static void find_sites_in_use(struct guards *guards)
{
    const struct entry_array *entries = &guards->list->entries;
    link_sites(guards);
    for (size_t i = 0; i < entries->count; i++) {
        const struct kept_entry *entry = entries->each[i];
        if (entry->decision.action != ACTION_KEEP || entry->decision.verdict == VERDICT_OK)
            continue;
        for (struct site *site = site_of(guards, &entry->name); site; site = site->parent)
            site->is_in_use = true;
    }
}

/* Looks beside a root for a folder that has the file of its first entry. */
static const char *find_new_path(struct guards *guards, const struct site *site)
{
    const struct kept_entry *first = site->counts.first;
    struct buffer *path = &guards->path;
    buffer_set(path, path_trimmed(guards->list->roots->each[site->name.root].path));
    const size_t parent_size = path->size = path_directory_size(path->data);
    struct directory parent;
    const int error =
        directory_read(&parent, AT_FDCWD, parent_size > 0 ? buffer_string(path) : ".", 0, SIZE_MAX);
    const char *found = NULL;
    for (size_t i = 0; !error && !found && i < parent.count; i++) {
        path->size = parent_size;
        buffer_printf(path, "%s/%.*s", parent.names[i], (int)first->name.subpath.size,
                      first->name.subpath.data);
        struct stat status;
        if (path_stat(AT_FDCWD, path->data, &status, 0) != 0)
            continue;
        const struct stamp file = stamp_of((uint64_t)status.st_size, status.st_mtim);
        path->size = parent_size + strlen(parent.names[i]);
        if (stamp_fits_file(&first->stamp, &file))
            found = arena_copy(&guards->list->arena, buffer_span(path));
    }
    directory_free(&parent);
    return found;
}

/* The mount points in a site have guards of their own, so --accept must name them too. */
static void find_remedies(struct guards *guards)
{
    size_t searches = 0;
    for (struct site *site = guards->first; site; site = site->next) {
        if (site->counts.fails && role_of_site(guards, site) && searches++ < MOST_SEARCHES)
            site->new_path = find_new_path(guards, site);
        for (struct site *above = site; above; above = above->parent) {
            if (!above->counts.fails || (above != site && !site->mount_note))
                continue;
            kept_list_path(guards->list, &site->name, &guards->path);
            string_list_add(&above->paths_to_accept,
                            arena_copy(&guards->list->arena, buffer_span(&guards->path)));
        }
    }
}

void guards_release(struct guards *guards, const struct verify_config *policy)
{
    const struct kept_list *list = guards->list;
    find_sites_in_use(guards);
    for (size_t i = 0; i < list->roots->count; i++) {
        const struct root *root = &list->roots->each[i];
        const struct site *site = guards->of_root[i];
        role_of(root)->is_abandoned =
            root_may_be_gone(root, policy->accepts) && !site->is_in_use &&
            (!site_is_unmounted(site) || is_accepted(guards, site, policy->accepts));
        if (site->disk && site->disk != site && !role_of(root)->is_abandoned)
            site->disk->is_in_use = true;
    }

    struct string_list *notes = &list->scope->record.mounts;
    notes->count = 0;
    for (const struct site *site = guards->first; site; site = site->next) {
        const bool is_wanted = site->name.root == NO_ROOT ? list->has_rootless : site->is_mounted;
        if (site->mount_note && (site->is_in_use || is_wanted))
            string_list_add(notes, site->mount_note);
    }
    find_remedies(guards);
}

void guards_free(struct guards *guards)
{
    for (struct site *site = guards->first; site; site = site->next)
        free(site->paths_to_accept.each);
    table_free(&guards->by_path);
    free(guards->of_root);
    buffer_free(&guards->path);
}
