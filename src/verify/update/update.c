/* Has an update's entries and files decided, and gives their verdicts. */
#include "config.h"

#include "verify/update/update.h"

#include "base/error.h"
#include "verify/update/pairing.h"

#include <assert.h>

static void give(const struct update *update, struct verdict verdict)
{
    verdict.list = update->title;
    update->sink.take(update->sink.context, &verdict);
}

void update_give_error(struct update *update, const char *path, int error)
{
    update->missed_something = true;
    give(update, (struct verdict){.kind = VERDICT_ERROR, .path = path, .error = error});
}

void update_give_unreadable(struct update *update, const struct kept_name *name, int error)
{
    update->missed_something = true;
    struct buffer path = {0};
    root_name_of(&update->list->roots->each[name->root], name->subpath, &path);
    give(update, (struct verdict){.kind = VERDICT_UNREADABLE, .path = path.data, .error = error});
    buffer_free(&path);
}

void update_give_warning(struct update *update, const char *path, enum verdict_reason reason)
{
    give(update, (struct verdict){.kind = VERDICT_IGNORED, .path = path, .reason = reason});
}

bool update_pair(struct update *update)
{
    if (!pair_files(update->list, update->policy->accepts))
        return false;
    const bool has_failing_guard = guards_apply(&update->guards, update->policy);
    pairing_cancel_broken_chains(update->list);
    return has_failing_guard;
}

static struct decision count(struct update *update, struct decision decision)
{
    update->changes_entries |= decision.action != ACTION_KEEP;
    update->has_failures |= verdict_kind_fails(decision.verdict);
    return decision;
}

static void decide_on_entry(struct update *update, struct kept_entry *entry, bool missed_something)
{
    const struct found_file *file = entry->file;
    const struct observation observation = {
        .pairing = entry->pairing,
        .is_named = kept_list_is_named(update->list, &entry->name),
        .is_guarded = entry->is_guarded,
        .partner_is_guarded = entry->partner && entry->partner->is_guarded,
        .finding = entry->finding,
        .file = file ? file->stamp : entry->stamp,
        .is_outside = entry->is_outside,
        .holds_corrupt_file = file && file->pairing == PAIRED_AS_CORRUPT,
        .may_change =
            kept_entry_has_vanished(entry) && kept_list_may_change(update->list, &entry->name),
        .missed_something = missed_something,
    };
    entry->decision = count(update, decide_entry(&entry->stamp, &observation, update->policy));
    if (entry->decision.verdict == VERDICT_OK && entry->finding == FOUND_UNCHANGED)
        update->unread++;
    else if (entry->decision.verdict == VERDICT_OK)
        update->unchanged++;

    const enum action action = entry->decision.action;
    assert((action != ACTION_RESTAMP && action != ACTION_REPLACE) ||
           (file && file->state == FILE_READ));
}

/* At the first name of a chain of moves, a file is new although its name is listed. */
static void decide_on_file(struct update *update, struct found_file *file)
{
    const bool is_new =
        !file->entry || (file->entry->decision.verdict == VERDICT_MOVE_RECORDED && !file->partner);
    if (!is_new || file->state != FILE_READ)
        return;
    const struct observation observation = {
        .pairing = file->pairing,
        .is_named = kept_list_is_named(update->list, &file->name),
        .is_guarded = file->is_guarded,
        .partner_is_guarded = file->partner && file->partner->is_guarded,
    };
    file->decision = count(update, decide_new_file(&observation, update->policy));
}

void update_decide(struct update *update)
{
    const struct kept_list *list = update->list;
    update->has_failures = update_pair(update);
    const bool missed_something = update->missed_something || update->has_failures;
    for (size_t i = 0; i < list->entries.count; i++)
        decide_on_entry(update, list->entries.each[i], missed_something);
    for (size_t i = 0; i < list->file_count; i++)
        decide_on_file(update, list->files[i]);
}

static void describe_difference(struct kept_list *list, const struct kept_entry *entry,
                                struct verdict *verdict)
{
    const struct found_file *file = entry->file;
    verdict->stamp = entry->stamp;
    verdict->size = file->stamp.size;
    verdict->expected = verdict->found = kept_list_value(list, entry);
    verdict->found.crc = file->crc;
    if (verdict->reason == REASON_SAME_TIME)
        verdict->expected.size = entry->stamp.size;
    if (verdict->reason == REASON_SAME_TIME || verdict->found.has_size)
        verdict->found.size = file->stamp.size;
}

static bool fails_where_it_is(const struct kept_entry *entry)
{
    return verdict_kind_fails(entry->decision.verdict) && entry->finding != FOUND_GONE;
}

/* A file that is there and fails has the name that --accept takes. Others are as they are listed.
 */
static void tell_of_entry(struct update *update, const struct kept_entry *entry)
{
    struct kept_list *list = update->list;
    struct verdict verdict = {.kind = entry->decision.verdict, .reason = entry->decision.reason};
    struct buffer name = {0};
    struct buffer other = {0};
    if (fails_where_it_is(entry))
        verdict.path =
            root_name_of(&list->roots->each[entry->name.root], entry->name.subpath, &name);
    else
        verdict.path = buffer_set(&name, span_of(kept_list_parse(list, entry).name));

    if (verdict.kind == VERDICT_MOVE_RECORDED)
        verdict.moved_to = kept_list_spell(list, &entry->partner->name, &other);
    else if (verdict.kind == VERDICT_UNREADABLE)
        verdict.error = ERROR_NOT_REGULAR;
    else if (kept_entry_differs(entry))
        describe_difference(list, entry, &verdict);
    else
        verdict.expected = kept_list_value(list, entry);
    if (verdict.reason == REASON_LIKE_VANISHED)
        verdict.moved_from = kept_list_parse(list, entry->file->partner).name;
    give(update, verdict);
    buffer_free(&name);
    buffer_free(&other);
}

static void tell_of_file(struct update *update, const struct found_file *file)
{
    struct kept_list *list = update->list;
    struct buffer name = {0};
    struct verdict verdict = {
        .kind = file->decision.verdict,
        .reason = file->decision.reason,
        .path = kept_list_spell(list, &file->name, &name),
    };
    if (verdict.reason == REASON_LIKE_VANISHED)
        verdict.moved_from = kept_list_parse(list, file->partner).name;
    else if (verdict.reason == REASON_ACCEPTED_FAILURE)
        verdict.expected = kept_list_value(list, file->partner);
    give(update, verdict);
    buffer_free(&name);
}

static bool is_told(struct decision decision, enum update_outcome outcome)
{
    if (outcome == UPDATE_INTERRUPTED)
        return decision.verdict == VERDICT_FAILED;
    if (outcome == UPDATE_NOT_SAVED)
        return verdict_kind_fails(decision.verdict);
    return decision.verdict != VERDICT_OK && decision.verdict != VERDICT_IGNORED;
}

/* The listed files that fail come first. */
void update_tell(struct update *update, const struct row *rows, enum update_outcome outcome)
{
    for (const struct row *row = rows; row->entry || row->file; row++)
        if (row->entry && fails_where_it_is(row->entry) && is_told(row->entry->decision, outcome))
            tell_of_entry(update, row->entry);
    for (const struct row *row = rows; row->entry || row->file; row++) {
        if (row->entry && !fails_where_it_is(row->entry) && is_told(row->entry->decision, outcome))
            tell_of_entry(update, row->entry);
        if (row->file && is_told(row->file->decision, outcome))
            tell_of_file(update, row->file);
    }
}
