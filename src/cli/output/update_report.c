/* Words the warnings, the advice and the summary of an update. */
#include "config.h"

#include "cli/output/update_report.h"

#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/output/report.h"

#include <inttypes.h>

static const char *accept_one(const struct settings *settings, const char *list_name,
                              const char *path)
{
    return hint_accept(settings, NULL, list_name, &(struct string_list){.each = &path, .count = 1});
}

void report_lost_directory(const char *title, const struct list_source *source)
{
    message(
        "%s: cannot find the directory of its files, which is %s from the list: %s; if the list "
        "has been moved, name that directory with -C",
        quoted(title), always_quoted(source->record.directory),
        error_text(source->directory_error));
}

void report_entries_outside(const char *title, uint64_t count, const char *directory)
{
    message("%s: %" PRIu64 " of its entries were not read, since they lead outside %s, perhaps to "
            "the originals. To check a copy, give its directory to -C, and leave out what it lacks "
            "with --only. If you have moved the list, update it once with -C and a path",
            quoted(title), count, directory);
}

void report_away_from_home(const char *list_name)
{
    message("%s: the list is a copy or has been moved, and may lead to the originals, so it is "
            "left as it is. To make this place its home, give the directory of its files to -C, "
            "and a path",
            quoted(list_name));
}

void report_damaged_list(const struct settings *settings, enum seal_state seal)
{
    const char *name = settings->verify.list_to_update;
    const char *command = accept_one(settings, name, name);
    if (seal == SEAL_FITS)
        message(
            "%s: the list is empty, so it is left as it is. Restore it from a backup, or delete "
            "it to start a new one",
            quoted(name));
    else
        message("%s: %s, so it is left as it is. Restore it from a backup or, to take it as it is "
                "now: %s",
                quoted(name), report_seal(seal), command);
}

void report_lack_of_paths(const char *list_name, const struct record *record)
{
    if (!record)
        message("%s: %s; to make a list, give the paths that it is to cover", quoted(list_name),
                strerror(ENOENT));
    else
        message("%s: it %s, so give its paths once, from the directory that its names start from: "
                "crcsum --update=%s PATH...",
                quoted(list_name),
                record->has_two_directories ? "records two different directories"
                                            : "does not record which files it covers",
                quoted(list_name));
}

void report_wrong_directory(const struct settings *settings, const char *directory,
                            const struct string_list *paths)
{
    const char *command = hint_update_in(settings, directory, paths);
    message("%s: the listed files are in %s, not here, so it is left as it is; to update it: %s",
            quoted(settings->verify.list_to_update), quoted(directory), command);
}

void report_unknown_model(const char *list_name, uint64_t files_read)
{
    message("%s: its algorithm is unknown, since %s; name that with -a", quoted(list_name),
            files_read > 0 ? "no usual CRC fits any of its files"
                           : "all of its files are missing or empty");
}

void report_unfit_model(const char *list_name, const struct kept_list *list,
                        const struct crc_model *chosen)
{
    if (chosen)
        message("%s: its algorithm is %s, but the --algorithm is %s", quoted(list_name),
                model_title(list->model), model_title(chosen));
    else if (list->width > 0)
        message(
            "%s: its values have %u bits, and so are not those of %s; name its algorithm with -a",
            quoted(list_name), list->width, model_title(list->model));
    else
        message("%s: its lines are tagged, and a custom CRC has no tag", quoted(list_name));
}

void report_path_outside(const struct settings *settings, const char *directory, const char *path)
{
    const char *command =
        hint_update_in(settings, directory, &(struct string_list){.each = &path, .count = 1});
    warning("%s: its files are in %s. If you have moved the list, name their directory with -C. "
            "To add that path all the same: %s",
            quoted(settings->verify.list_to_update), quoted(directory), command);
}

void report_absolute_names(const char *list_name, const struct roots *roots)
{
    bool has_any = false;
    for (const struct root *root = roots->each; root < roots->each + roots->count; root++)
        has_any |= root->is_recorded && *root->name.data == '/';
    if (has_any)
        warning("%s: the new list gets absolute names, so it can never check a copy of the files; "
                "to avoid that, give -C and relative paths",
                quoted(list_name));
}

void report_new_record(const char *list_name, const struct plan *plan)
{
    const struct string_list *excludes = &plan->scope.record.excludes;
    for (size_t i = plan->old_exclude_count; i < excludes->count; i++)
        remark("%s: --exclude=%s is now recorded, and holds for every update and audit",
               quoted(list_name), quoted(excludes->each[i]));
    if (plan->was_away && plan->is_at_home)
        remark("%s: this place is now its home", quoted(list_name));
    if (plan->is_link_rule_new)
        remark("%s: -L is now recorded, and holds for every update and audit", quoted(list_name));
}

static void report_emptied(const struct settings *settings, const char *path,
                           const char *circumstance)
{
    const char *command = accept_one(settings, settings->verify.list_to_update, path);
    message("%s: every listed file here has vanished, %s, so nothing here is changed; if they are "
            "gone for good: %s",
            quoted(path), circumstance, command);
}

uint64_t report_emptied_places(const struct settings *settings, const struct kept_list *list)
{
    static const char as_if_absent[] = "as on a disk that is not mounted";
    const struct roots *roots = list->roots;
    uint64_t count = 0;
    struct buffer path = {0};
    for (const struct mount_point *point = list->mount_points; point; point = point->next) {
        count += point->is_emptied;
        if (point->is_emptied)
            report_emptied(settings,
                           root_path_to(&roots->each[point->root], span_of(point->subpath), &path),
                           point->is_mounted ? as_if_absent : "and it is no longer mounted");
    }
    buffer_free(&path);
    for (const struct root *root = roots->each; root < roots->each + roots->count; root++) {
        count += root->is_emptied;
        if (root->is_emptied)
            report_emptied(settings, root->path, as_if_absent);
        else if (root->was_recorded && root->is_in_run && path_is_absent(root->error) &&
                 !root->has_entries && !root->is_abandoned)
            warning("%s: the list records this path; to drop it: %s", quoted(root->path),
                    accept_one(settings, settings->verify.list_to_update, root->path));
    }
    return count;
}

void report_how_to_accept(const struct settings *settings, struct accept_advice advice)
{
    if (advice.edits > 0)
        warning("%s; if that is meant: %s",
                advice.failures > 0
                    ? "restore the FAILED files. Other files have been edited or deleted"
                    : "files have been edited or deleted",
                hint_accept(settings, NULL, advice.list_name, &advice.paths));
    else if (advice.failures > 0)
        warning(
            "restore the damaged files; to take a file as it is now: %s FILE",
            hint_accept(settings, advice.directory, advice.list_name, &(struct string_list){0}));
}

void report_update(const struct update *update, const struct verdict_counts *counts)
{
    const uint64_t *of = counts->of;
    remark("update: %" PRIu64 " not read, %" PRIu64 " unchanged, %" PRIu64 " added, %" PRIu64
           " updated, %" PRIu64 " removed, %" PRIu64 " moved, %" PRIu64 " failed%s",
           update->unread, update->unchanged, of[VERDICT_ADDED], of[VERDICT_UPDATED],
           of[VERDICT_REMOVED], of[VERDICT_MOVE_RECORDED], verdicts_failures(counts),
           update->policy->dry_run ? "; a dry run, so nothing was written" : "");
}
