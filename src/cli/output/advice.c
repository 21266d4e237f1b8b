/* Words the remedies for a kept list, and chooses what their commands name. */
#include "config.h"

#include "cli/output/advice.h"

#include "cli/output/commands.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"

#include <stdlib.h>

enum {
    MOST_NAMED = 16 /* files in one command */
};

static const char *accept_one(const struct settings *settings, const struct list_source *list,
                              const char *path)
{
    return command_accept(settings, list, &(struct string_list){.each = &path, .count = 1});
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
                            const struct location *location, enum seal_state seal,
                            const char *outcome)
{
    static const char *const causes[] = {
        [SEAL_FITS] = "the list is empty",
        [SEAL_CUT_OFF] = "the list is cut short or damaged: it lacks its end line",
        [SEAL_BROKEN] = "the list was edited or damaged: it does not match its own checksum",
    };
    const char *name = list->base.list_name;
    const bool has_command = seal != SEAL_FITS && location->is_updatable;
    const char *command = has_command ? accept_one(settings, list, name) : "";
    message("%s: %s, so %s. Restore it from a backup%s%s%s", quoted(name), causes[seal], outcome,
            seal == SEAL_FITS ? ", or delete it to start a new one" : "",
            has_command ? " or, if you have edited it, take it as it is now: " : "", command);
}

void advise_after_check(const struct settings *settings, const struct list_source *list,
                        const char *path)
{
    warning("restore the files that do not match. If the change of one is meant, name that file "
            "in an update: %s",
            accept_one(settings, list, path));
}

static const char *describe_disk(const struct site *site, struct buffer *words)
{
    if (!site_is_unmounted(site))
        buffer_printf(words, "as on %s",
                      site->disk ? "the wrong disk" : "a disk that is not mounted");
    else
        buffer_printf(words, "and %s is no longer mounted",
                      site->disk == site ? "it" : quoted(site->disk->real.data));
    return words->data;
}

/* The command that follows a path that has been renamed or moved, or NULL. */
static const char *command_to_follow(const struct settings *settings, const struct kept_list *list,
                                     const struct site *site)
{
    const char *directory = list->scope->directory;
    const bool is_here = strcmp(directory, list->roots->working_directory) == 0;
    const char *name = role_of(&list->roots->each[site->name.root])->name.data;
    const char *command = is_here ? NULL : command_to_move_in(settings, name);
    const char *new_path = site->new_path;
    if (command || !new_path)
        return command;
    return command_update_in(settings, is_here ? NULL : directory,
                             &(struct string_list){.each = &new_path, .count = 1});
}

/* The remedy that keeps the CRCs comes first. */
static void advise_on_site(const struct settings *settings, const struct list_source *source,
                           const struct kept_list *list, const struct site *site)
{
    const char *path = site->paths_to_accept.each[0];
    const bool is_path = site->name.subpath.size == 0;
    const char *command = is_path ? command_to_follow(settings, list, site) : NULL;
    struct buffer cause = {0};
    message("%s: every listed file here has vanished, %s, so nothing here is changed%s%s%s",
            quoted(path), describe_disk(site, &cause),
            is_path ? ". If you have renamed or moved it, give its new name to an update" : "",
            command ? ": " : "", command ? command : "");
    buffer_free(&cause);
    command = command_accept(settings, source, &site->paths_to_accept);
    message("%s: if its files are gone for good: %s", quoted(path), command);
}

uint64_t advise_on_guarded_sites(const struct settings *settings, const struct list_source *source,
                                 const struct update *update)
{
    uint64_t count = 0;
    for (const struct site *site = update->guards.first; site; site = site->next) {
        count += site->counts.fails;
        if (site->counts.fails)
            advise_on_site(settings, source, update->list, site);
    }
    const struct roots *roots = update->list->roots;
    for (const struct root *root = roots->each; root < roots->each + roots->count; root++) {
        const struct root_role *role = role_of(root);
        if (role->was_recorded && role->is_in_run && path_is_absent(root->error) &&
            !root->has_entries && !role->is_abandoned)
            warning("%s: the list records this path; to drop it: %s", quoted(root->path),
                    accept_one(settings, source, root->path));
    }
    return count;
}

/*
 * Whether --accept of a folder, or of everything, would do just what this run has shown. Such an
 * update also drops what is excluded, and one of a folder cannot see where contents have gone.
 */
static bool may_accept_wholesale(const struct update *update)
{
    const struct entry_array *entries = &update->list->entries;
    for (size_t i = 0; i < entries->count; i++) {
        const struct kept_entry *entry = entries->each[i];
        const bool stays = entry->decision.action == ACTION_KEEP || update->policy->dry_run;
        if (entry->finding == FOUND_EXCLUDED || entry->is_guarded || (entry->partner && stays))
            return false;
    }
    return true;
}

/* An entry that a corrupt file may belong to is no edit: it holds the good CRC. */
static void advise_on_edits(const struct settings *settings, const struct list_source *source,
                            const struct update *update)
{
    struct kept_list *list = update->list;
    const bool is_wholesale = may_accept_wholesale(update);
    struct string_list paths = {0};
    struct buffer path = {0};
    for (size_t i = 0; i < list->entries.count && paths.count <= MOST_NAMED; i++) {
        const struct kept_entry *entry = list->entries.each[i];
        const enum verdict_kind verdict = entry->decision.verdict;
        if ((verdict != VERDICT_MODIFIED && verdict != VERDICT_MISSING) ||
            entry->pairing == PAIRED_AS_CORRUPT || entry->is_guarded)
            continue;
        struct kept_name name = entry->name;
        if (is_wholesale && entry->gone_size > 0)
            name.subpath.size = entry->gone_size;
        kept_list_path(list, &name, &path);
        if (paths.count == 0 || strcmp(path.data, paths.each[paths.count - 1]) != 0)
            string_list_add(&paths, arena_copy(&list->arena, buffer_span(&path)));
    }
    const bool are_many = paths.count > MOST_NAMED;
    if (are_many && (!is_wholesale || settings_name_inputs(settings) || update->missed_something))
        warning("files have been edited or deleted; name those that are meant after --accept");
    else if (paths.count > 0)
        warning("files have been edited or deleted; if that is meant: %s",
                command_accept(settings, source, are_many ? &(struct string_list){0} : &paths));
    buffer_free(&path);
    free(paths.each);
}

static const struct kept_name *first_damaged(const struct kept_list *list)
{
    for (size_t i = 0; i < list->entries.count; i++) {
        const struct kept_entry *entry = list->entries.each[i];
        const enum verdict_kind verdict = entry->decision.verdict;
        if ((verdict == VERDICT_FAILED || verdict == VERDICT_UNREADABLE) && !entry->is_guarded)
            return &entry->name;
    }
    for (size_t i = 0; i < list->file_count; i++)
        if (list->files[i]->decision.verdict == VERDICT_FAILED)
            return &list->files[i]->name;
    return NULL;
}

void advise_after_update(const struct settings *settings, const struct list_source *source,
                         const struct update *update)
{
    const struct kept_name *damaged = first_damaged(update->list);
    struct buffer path = {0};
    if (damaged)
        warning("restore the FAILED files; to take one as it is now, name it: %s",
                accept_one(settings, source, kept_list_path(update->list, damaged, &path)));
    buffer_free(&path);
    advise_on_edits(settings, source, update);
}
