/* Words the warnings, the advice and the summary of an update. */
#include "config.h"

#include "cli/output/update_report.h"

#include "cli/output/commands.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"

#include <inttypes.h>

void report_entries_outside(const char *title, uint64_t count, const struct location *location)
{
    const bool may_be_original = !location->limit && !location->is_away;
    message("%s: %" PRIu64 " of its entries were not read, since they lead outside %s, perhaps to "
            "the originals. To check a copy, give its directory to -C, and leave out what it lacks "
            "with --only. %s",
            quoted(title), count, location->limit ? "the directory of -C" : "its own directory",
            may_be_original
                ? "If this is the original, update it once, so that it records where they lead"
                : "If you have moved the list, update it once with -C and a path");
}

void report_lack_of_paths(const char *list_name, const struct record *record)
{
    if (!record)
        message("%s: %s; to make a list, give the paths that it is to cover", quoted(list_name),
                strerror(ENOENT));
    else
        message("%s: it %s, so give its paths once, from the directory that its names start from",
                quoted(list_name),
                record->has_two_directories ? "records two different directories"
                                            : "does not record which files it covers");
}

void report_wrong_directory(const struct settings *settings, const char *directory,
                            const struct string_list *paths)
{
    const char *command = command_update_in(settings, directory, paths);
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
        command_update_in(settings, directory, &(struct string_list){.each = &path, .count = 1});
    warning("%s: its files are in %s. If you have moved the list, name their directory with -C. "
            "To add that path all the same: %s",
            quoted(settings->verify.list_to_update), quoted(directory), command);
}

void report_absolute_names(const char *list_name, const struct roots *roots)
{
    bool has_any = false;
    for (const struct root *root = roots->each; root < roots->each + roots->count; root++)
        has_any |= role_of(root)->is_recorded && *role_of(root)->name.data == '/';
    if (has_any)
        warning("%s: the new list gets absolute names, so it can never check a copy of the files; "
                "to avoid that, give -C and relative paths",
                quoted(list_name));
}

void report_failed_save(const struct replacement *file, int error)
{
    const char *outcome = "";
    if (error == ERROR_SUPERSEDED)
        outcome = "; it is left as it is now, so run this update again";
    else if (file->exists && !file->survivor)
        outcome = "; the old one is still in its place";
    message("%s: cannot write the new list: %s%s", quoted(file->name), error_text(error), outcome);
}

void report_lost_permissions(const struct replacement *file)
{
    struct buffer lost = {0};
    buffer_printf(&lost, "%s%s%s", file->losses.acl ? " and ACL" : "",
                  file->losses.mode ? " and mode" : "", file->losses.group ? " and group" : "");
    if (lost.size > 0)
        warning("%s: the new list could not be given the old one's%s", quoted(file->name),
                lost.data + strlen(" and"));
    buffer_free(&lost);
}

void report_new_record(const char *list_name, const struct plan *plan, bool has_new_home)
{
    const struct string_list *excludes = &plan->scope.record.excludes;
    for (size_t i = plan->old_exclude_count; i < excludes->count; i++)
        remark("%s: --exclude=%s is now recorded, and holds for every update and audit",
               quoted(list_name), quoted(excludes->each[i]));
    const struct string_list *may_change = &plan->scope.record.may_change;
    for (size_t i = plan->old_may_change_count; i < may_change->count; i++)
        remark("%s: --may-change=%s is now recorded, and holds for every update", quoted(list_name),
               quoted(may_change->each[i]));
    if (has_new_home)
        remark("%s: this place is now its home", quoted(list_name));
    if (plan->is_link_rule_new)
        remark("%s: -L is now recorded, and holds for every update and audit", quoted(list_name));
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
