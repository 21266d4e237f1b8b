/* Writes a kept list, and reports what goes wrong with that. */
#include "config.h"

#include "cli/modes/saver.h"

#include "base/clock.h"
#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "verify/update/proof.h"

#include <stdlib.h>

enum {
    SECONDS_BETWEEN_SAVES = 60
};

void saver_start(struct saver *saver)
{
    saver->last_save = clock_nanoseconds();
    if (!plan_has_new_rules(saver->plan))
        kept_list_add_notes(saver->update->list, &saver->saved_notes);
}

/* If changes cannot be saved, there is no point in going on. */
static void fail_save(struct saver *saver, int error)
{
    const char *outcome = "";
    if (error == ERROR_SUPERSEDED)
        outcome = "; it is left as it is now, so run this update again";
    else if (saver->file->exists && !saver->file->survivor)
        outcome = "; the old one is still in its place";
    run_file_error(saver->run, saver->file->name, "cannot write the new list: %s%s",
                   error_text(error), outcome);
    hint_working_file(saver->file, error);
    saver->has_failed = true;
    *saver->is_cancelled = true;
}

static void warn_of_losses(const struct replacement *file)
{
    struct buffer lost = {0};
    buffer_printf(&lost, "%s%s%s", file->losses.acl ? " and ACL" : "",
                  file->losses.mode ? " and mode" : "", file->losses.group ? " and group" : "");
    if (lost.size > 0)
        warning("%s: the new list could not be given the old one's%s", quoted(file->name),
                lost.data + strlen(" and"));
    buffer_free(&lost);
}

/* Returns 0 if the new list is in its place, else an error. */
static int write_list(struct saver *saver, struct kept_entry *const *ordered)
{
    if (!proof_nothing_is_lost(saver->update->list, ordered))
        return ERROR_WOULD_LOSE;
    int error = replacement_begin(saver->file);
    if (!error)
        error = kept_list_write(saver->update->list, ordered, saver->file);
    if (!error)
        error = replacement_commit(saver->file);
    if (error)
        return error;
    warn_of_losses(saver->file);
    saver->update->list->version = LIST_FORMAT;
    saver->update->list->seal = SEAL_FITS;
    saver->saved_notes.size = 0;
    kept_list_add_notes(saver->update->list, &saver->saved_notes);
    error = replacement_sync(saver->file);
    if (error)
        run_file_error(
            saver->run, saver->file->name,
            "the new list is in its place, but a power cut may bring back the old one: %s",
            error_text(error));
    return 0;
}

/* Paths without a file get a list too, but a path that is mistyped must not. */
static bool must_start_empty_list(const struct saver *saver, enum update_progress progress)
{
    const struct kept_list *list = saver->update->list;
    return progress == UPDATE_FINISHED && list->version == 0 && list->old.count == 0 &&
           verdicts_failures(&saver->run->counts) == 0;
}

void saver_save(struct saver *saver, enum update_progress progress)
{
    struct update *update = saver->update;
    if (saver->has_failed)
        return;
    update_decide(update, progress);
    plan_record_paths(saver->plan);
    const bool must_write = update->has_unsaved_entries || update->list->seal != SEAL_FITS ||
                            must_start_empty_list(saver, progress);
    if (must_write || !update_finds_no_change(update)) {
        struct kept_entry **ordered = kept_list_ordered(update->list);
        const int error = must_write && !update->policy->dry_run ? write_list(saver, ordered) : 0;
        if (error)
            fail_save(saver, error);
        update_conclude_save(update, ordered, error ? LIST_NOT_SAVED : LIST_SAVED);
        free(ordered);
    }
    saver->last_save = clock_nanoseconds();
}

void saver_save_if_due(void *context)
{
    struct saver *saver = context;
    const uint64_t seconds = (clock_nanoseconds() - saver->last_save) / NANOSECONDS_PER_SECOND;
    if (seconds >= SECONDS_BETWEEN_SAVES)
        saver_save(saver, UPDATE_UNFINISHED);
}

bool saver_save_notes(struct saver *saver)
{
    const struct kept_list *list = saver->update->list;
    struct buffer notes = {0};
    kept_list_add_notes(list, &notes);
    const bool is_current = list->version == LIST_FORMAT &&
                            spans_equal(buffer_span(&notes), buffer_span(&saver->saved_notes));
    buffer_free(&notes);
    if (is_current)
        return true;
    struct kept_entry **ordered = kept_list_ordered(list);
    const int error = write_list(saver, ordered);
    free(ordered);
    if (saver->file->survivor)
        fail_save(saver, error);
    else if (error)
        remark("%s: the entries are up to date, but the list could not be rewritten: %s",
               quoted(saver->file->name), error_text(error));
    return !error;
}

void saver_free(struct saver *saver)
{
    buffer_free(&saver->saved_notes);
}
