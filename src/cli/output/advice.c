/* Words the remedies for a kept list, and chooses what their commands name. */
#include "config.h"

#include "cli/output/advice.h"

#include "cli/output/commands.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "list/kept/file_time.h"
#include "os/directory.h"
#include "verify/home.h"

#include <stdlib.h>

enum {
    MOST_NAMED = 16 /* files in one command */
};

static const char *accept_one(const struct settings *settings, const struct list_source *list,
                              const char *path)
{
    return command_accept(settings, list, &(struct string_list){.each = &path, .count = 1});
}

/* An update would read the files that the list records, and not those of another copy. */
static bool can_be_updated(const struct list_source *list)
{
    return list->base.is_named_file && !home_is_elsewhere(list) &&
           (list_is_bound(list) || (list->base.way.size == 0 && !list->was_walked));
}

/* For an update with -C and no path, if the recorded path is in that directory. Otherwise NULL. */
static const char *command_to_move_in(const struct settings *settings, const char *path)
{
    struct stat status;
    const bool is_meant = settings->mode == MODE_UPDATE && settings->directories.count > 0 &&
                          !settings_name_inputs(settings) && *path != '/' &&
                          path_stat(AT_FDCWD, path, &status, 0) == 0;
    return is_meant
               ? command_update_in(settings, NULL, &(struct string_list){.each = &path, .count = 1})
               : NULL;
}

void advise_on_lost_files(const struct settings *settings, const struct list_source *list)
{
    const struct string_list *paths = &list->record.paths;
    const char *command = paths->count > 0 ? command_to_move_in(settings, paths->each[0]) : NULL;
    struct buffer cause = {0};
    if (list->directory_error)
        buffer_printf(&cause,
                      "cannot find the directory of its files, which is %s from the list: %s",
                      always_quoted(list->record.directory), error_text(list->directory_error));
    else
        buffer_printf(&cause,
                      "the list is a copy or has been moved, and may lead to the originals, "
                      "so it is left as it is");
    message("%s: %s. If it or its files have been moved, name their directory with -C%s%s%s",
            quoted(list->base.list_name), cause.data,
            settings->mode == MODE_UPDATE ? ", and give a path" : "", command ? ": " : "",
            command ? command : "");
    buffer_free(&cause);
}

void advise_on_damaged_list(const struct settings *settings, const struct list_source *list,
                            enum seal_state seal, const char *outcome)
{
    static const char *const causes[] = {
        [SEAL_FITS] = "the list is empty",
        [SEAL_CUT_OFF] = "the list is cut short or damaged: it lacks its end line",
        [SEAL_BROKEN] = "the list was edited or damaged: it does not match its own checksum",
    };
    const char *name = list->base.list_name;
    const bool has_command = seal != SEAL_FITS && can_be_updated(list);
    const char *command = has_command ? accept_one(settings, list, name) : "";
    message("%s: %s, so %s. Restore it from a backup%s%s%s", quoted(name), causes[seal], outcome,
            seal == SEAL_FITS ? ", or delete it to start a new one" : "",
            has_command ? " or, if you have edited it, take it as it is now: " : "", command);
}

void advise_after_check(const struct settings *settings, const struct list_source *list,
                        const char *path)
{
    if (can_be_updated(list))
        warning(
            "restore the files that do not match. If the change of one is meant, name that file "
            "in an update: %s",
            accept_one(settings, list, path));
}

static void add_path(struct string_list *paths, struct kept_list *list, const struct root *root,
                     struct span subpath)
{
    root_path_to(root, subpath, &list->name);
    string_list_add(paths, arena_copy(&list->arena, buffer_span(&list->name)));
}

/* The mount points in an emptied place have guards of their own, so they are named too. */
static const char *accept_place(const struct settings *settings, const struct list_source *source,
                                struct kept_list *list, const struct root *root,
                                struct span subpath)
{
    struct string_list paths = {0};
    add_path(&paths, list, root, subpath);
    for (const struct mount_point *point = list->mount_points; point; point = point->next)
        if (point->subpath && &list->roots->each[point->root] == root && !point->is_forgotten &&
            strlen(point->subpath) > subpath.size &&
            path_is_within(span_of(point->subpath), subpath))
            add_path(&paths, list, root, span_of(point->subpath));
    const char *command = command_accept(settings, source, &paths);
    free(paths.each);
    return command;
}

/* Looks beside a folder for another that has the file of its first entry. Sets that one's path. */
static bool find_renamed(const struct kept_list *list, const struct root *root, struct buffer *path)
{
    const struct kept_entry *first = NULL;
    for (size_t i = 0; !first && i < list->old.count; i++)
        if (list->old.each[i]->root == (size_t)(root - list->roots->each))
            first = list->old.each[i];
    buffer_set(path, path_trimmed(root->path));
    const size_t parent_size = path->size = path_directory_size(path->data);
    struct directory parent;
    const int error =
        directory_read(&parent, AT_FDCWD, parent_size > 0 ? buffer_string(path) : ".", 0, SIZE_MAX);
    bool is_found = false;
    for (size_t i = 0; first && !error && !is_found && i < parent.count; i++) {
        path->size = parent_size;
        buffer_printf(path, "%s/%.*s", parent.names[i], (int)first->subpath.size,
                      first->subpath.data);
        struct stat status;
        if (path_stat(AT_FDCWD, path->data, &status, 0) != 0)
            continue;
        const struct stamp file = stamp_of((uint64_t)status.st_size, status.st_mtim);
        is_found =
            file.size == first->stamp.size && time_compare(&first->stamp, &file) == TIME_EQUAL;
        path->size = parent_size + strlen(parent.names[i]);
    }
    directory_free(&parent);
    return is_found;
}

/* The remedy that keeps the CRCs comes first. */
static void advise_on_emptied_root(const struct settings *settings,
                                   const struct list_source *source, struct kept_list *list,
                                   const struct root *root, bool may_search)
{
    const char *directory = list->scope->directory;
    const bool is_here = strcmp(directory, list->roots->working_directory) == 0;
    const char *command = is_here ? NULL : command_to_move_in(settings, role_of(root)->name.data);
    struct buffer path = {0};
    if (!command && may_search && find_renamed(list, root, &path)) {
        const char *name = buffer_string(&path);
        command = command_update_in(settings, is_here ? NULL : directory,
                                    &(struct string_list){.each = &name, .count = 1});
    }
    message("%s: every listed file here has vanished, as on a disk that is not mounted, so nothing "
            "here is changed. If you have renamed or moved it, give its new name to an update%s%s",
            quoted(root->path), command ? ": " : "", command ? command : "");
    buffer_free(&path);
    const char *drop = accept_place(settings, source, list, root, span_of(""));
    message("%s: if its files are gone for good: %s", quoted(root->path), drop);
}

uint64_t advise_on_emptied_places(const struct settings *settings, const struct list_source *source,
                                  struct kept_list *list)
{
    const struct roots *roots = list->roots;
    uint64_t count = 0;
    for (const struct root *root = roots->each; root < roots->each + roots->count; root++) {
        const struct root_role *role = role_of(root);
        if (role->is_emptied)
            advise_on_emptied_root(settings, source, list, root, count++ < MOST_NAMED);
        else if (role->was_recorded && role->is_in_run && path_is_absent(root->error) &&
                 !root->has_entries && !role->is_abandoned)
            warning("%s: the list records this path; to drop it: %s", quoted(root->path),
                    accept_one(settings, source, root->path));
    }
    struct buffer path = {0};
    for (const struct mount_point *point = list->mount_points; point; point = point->next) {
        if (!point->is_emptied)
            continue;
        count++;
        const struct root *root = &roots->each[point->root];
        const char *command = accept_place(settings, source, list, root, span_of(point->subpath));
        root_path_to(root, span_of(point->subpath), &path);
        message("%s: every listed file here has vanished, %s, so nothing here is changed; if they "
                "are gone for good: %s",
                quoted(path.data),
                point->is_mounted ? "as on the wrong disk" : "and it is no longer mounted",
                command);
    }
    buffer_free(&path);
    return count;
}

/* Whether a bare --accept would take just the edits and deletions that this run has reported. */
static bool has_reported_all(const struct settings *settings, const struct update *update)
{
    const struct entry_array *old = &update->list->old;
    for (size_t i = 0; i < old->count; i++)
        if (old->each[i]->finding == FOUND_EXCLUDED || old->each[i]->is_guarded)
            return false;
    return !settings_name_inputs(settings) && !update->missed_something;
}

/* An entry that a corrupt file may belong to is no edit: it holds the good CRC. */
static void advise_on_edits(const struct settings *settings, const struct list_source *source,
                            const struct update *update)
{
    const struct entry_array *old = &update->list->old;
    struct string_list paths = {0};
    for (size_t i = 0; i < old->count && paths.count <= MOST_NAMED; i++) {
        const struct kept_entry *kept = old->each[i];
        if ((kept->verdict == VERDICT_MODIFIED || kept->verdict == VERDICT_MISSING) &&
            kept->pairing != PAIRED_AS_CORRUPT)
            add_path(&paths, update->list, &update->list->roots->each[kept->root], kept->subpath);
    }
    const bool are_many = paths.count > MOST_NAMED;
    if (are_many && !has_reported_all(settings, update))
        warning("files have been edited or deleted; name those that are meant after --accept");
    else if (paths.count > 0)
        warning("files have been edited or deleted; if that is meant: %s",
                command_accept(settings, source, are_many ? &(struct string_list){0} : &paths));
    free(paths.each);
}

static const struct kept_entry *first_damaged(const struct entry_array *entries)
{
    for (size_t i = 0; i < entries->count; i++) {
        const struct kept_entry *kept = entries->each[i];
        if (kept->verdict == VERDICT_FAILED ||
            (kept->verdict == VERDICT_UNREADABLE && kept->finding == FOUND_NOT_REGULAR))
            return kept;
    }
    return NULL;
}

void advise_after_update(const struct settings *settings, const struct list_source *source,
                         const struct update *update)
{
    struct kept_list *list = update->list;
    const struct kept_entry *damaged = first_damaged(&list->old);
    damaged = damaged ? damaged : first_damaged(&list->added);
    if (damaged) {
        root_path_to(&list->roots->each[damaged->root], damaged->subpath, &list->name);
        warning("restore the FAILED files; to take one as it is now, name it: %s",
                accept_one(settings, source, list->name.data));
    }
    advise_on_edits(settings, source, update);
}
