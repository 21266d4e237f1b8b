/* Applies an update's decisions to its list, and gives their verdicts. */
#include "config.h"

#include "verify/update/update.h"

#include "verify/update/guards.h"
#include "verify/update/outside.h"
#include "verify/update/pairing.h"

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

void update_give_warning(struct update *update, const char *path, enum verdict_reason reason)
{
    give(update, (struct verdict){.kind = VERDICT_IGNORED, .path = path, .reason = reason});
}

/* The only code that changes what the list says. */
static void apply(struct kept_entry *kept, enum action action, const struct observation *found)
{
    switch (action) {
    case ACTION_WAIT:
    case ACTION_KEEP:
        break;
    case ACTION_TAKE_AS_NEW:
        kept->finding = FOUND_NEW;
        if (found->finding == FOUND_MATCH)
            kept->stamp = found->file;
        kept->stamp.kind = STAMP_PROVISIONAL;
        break;
    case ACTION_ADD:
    case ACTION_ADD_PROVISIONALLY:
        kept->is_listed = true;
        kept->stamp.kind = action == ACTION_ADD ? STAMP_GOOD : STAMP_PROVISIONAL;
        break;
    case ACTION_RESTAMP:
        kept->stamp = found->file;
        break;
    case ACTION_REPLACE:
        kept->stamp = found->file;
        kept->crc = found->crc;
        kept->has_new_crc = true;
        break;
    case ACTION_MOVE:
    case ACTION_DROP:
        kept->is_listed = false;
        break;
    }
}

static void decide_and_apply(struct update *update, struct kept_entry *kept,
                             struct observation observation)
{
    observation.is_named = kept_list_names(update->list, kept);
    const struct decision decision = decide(&kept->stamp, &observation, update->policy);
    apply(kept, decision.action, &observation);
    update->has_unsaved_entries |= action_changes_list(decision.action);
    kept->verdict = (uint8_t)decision.verdict;
    kept->reason = (uint8_t)decision.reason;
    if (!action_is_final(decision.action))
        kept->state = ENTRY_OPEN;
    else if (decision.verdict == VERDICT_IGNORED || decision.verdict == VERDICT_OK)
        kept->state = ENTRY_CLOSED;
    else
        kept->state = ENTRY_UNTOLD;
    if (decision.verdict == VERDICT_OK && observation.finding == FOUND_UNOPENED)
        update->unread++;
    else if (decision.verdict == VERDICT_OK)
        update->unchanged++;
}

/* These are decided at each save, when more may be known. */
static bool depends_on_other_files(enum finding finding)
{
    return finding == FOUND_NEW || finding == FOUND_GONE || finding == FOUND_OUTSIDE_GONE ||
           finding == FOUND_MISMATCH || finding == FOUND_RESIZED || finding == FOUND_EXCLUDED ||
           finding == FOUND_DUPLICATE;
}

static void describe_difference(struct kept_list *list, const struct kept_entry *kept,
                                struct verdict *failure)
{
    const struct kept_entry *file = kept->counterpart;
    failure->size = file->stamp.size;
    if (kept->finding == FOUND_RESIZED) {
        failure->expected.size = kept->stamp.size;
        failure->found.size = file->stamp.size;
        return;
    }
    failure->expected = failure->found = kept_list_value_form(list, kept);
    failure->found.crc = file->crc;
    failure->found.size = failure->found.has_size ? file->stamp.size : 0;
    if (failure->reason == REASON_LIKE_VANISHED)
        failure->moved_from = kept_list_name_in_line(list, file->partner);
}

/* A file that is there and fails changes nothing in the list, so it need not wait for the save. */
static void tell_any_failure(struct update *update, struct kept_entry *kept, int error)
{
    if (kept->state != ENTRY_UNTOLD || !verdict_kind_fails(kept->verdict))
        return;
    struct buffer name = {0};
    struct verdict failure = {
        .kind = kept->verdict,
        .reason = kept->reason,
        .path = root_name_of(&update->list->roots->each[kept->root], kept->subpath, &name),
        .error = error,
        .stamp = kept->stamp,
    };
    if (kept_entry_differs(kept))
        describe_difference(update->list, kept, &failure);
    kept->state = ENTRY_CLOSED;
    give(update, failure);
    buffer_free(&name);
}

static struct kept_entry *counterpart_of(struct kept_list *list, struct kept_entry *kept)
{
    if (!kept->counterpart) {
        kept->counterpart = kept_list_add(list, &list->changed, "", "");
        kept->counterpart->subpath = kept->subpath;
        kept->counterpart->root = kept->root;
        kept->counterpart->counterpart = kept;
    }
    return kept->counterpart;
}

void update_take(struct update *update, struct kept_entry *kept,
                 const struct observation *observation)
{
    kept->finding = (uint8_t)observation->finding;
    update->missed_something |= observation->finding == FOUND_UNREADABLE;
    struct kept_entry *file = kept_entry_differs(kept) ? counterpart_of(update->list, kept) : kept;
    if (file != kept) {
        const bool is_comparable = !kept->model || kept->model == update->list->model;
        file->finding =
            kept->finding == FOUND_MISMATCH && is_comparable ? FOUND_NEW : FOUND_NEW_UNREAD;
    }
    if (file != kept || (observation->finding == FOUND_NEW && !kept->is_listed)) {
        file->crc = observation->crc;
        file->stamp = observation->file;
    }
    if (depends_on_other_files(observation->finding))
        return;
    decide_and_apply(update, kept, *observation);
    tell_any_failure(update, kept, observation->error);
}

static void forget_pairs_and_guards(const struct entry_array *entries)
{
    for (size_t i = 0; i < entries->count; i++) {
        entries->each[i]->partner = NULL;
        entries->each[i]->pairing = PAIRED_WITH_NONE;
        entries->each[i]->is_guarded = false;
    }
}

bool update_pair(struct update *update)
{
    struct kept_list *list = update->list;
    forget_pairs_and_guards(&list->old);
    forget_pairs_and_guards(&list->added);
    forget_pairs_and_guards(&list->changed);
    outside_look_at_originals(list);
    pair_files(list, update->policy->accepts);
    const bool has_emptied_place = guards_apply(list, update->policy);
    pairing_cancel_broken_chains(list);
    return has_emptied_place;
}

static void decide_waiting(struct update *update, const struct entry_array *entries,
                           struct coverage coverage)
{
    for (size_t i = 0; i < entries->count; i++) {
        struct kept_entry *kept = entries->each[i];
        if (kept->state != ENTRY_OPEN || !depends_on_other_files(kept->finding))
            continue;
        const struct kept_entry *file = kept->counterpart ? kept->counterpart : kept;
        const struct observation observation = {
            .finding = kept->finding,
            .file = file->stamp,
            .crc = file->crc,
            .pairing = kept->pairing,
            .holds_corrupt_file = file->pairing == PAIRED_AS_CORRUPT,
            .may_change = kept->finding != FOUND_NEW && kept_list_may_change(update->list, kept),
            .is_guarded = kept->is_guarded,
            .partner_is_guarded = kept->partner && kept->partner->is_guarded,
            .coverage = coverage,
        };
        decide_and_apply(update, kept, observation);
        if (kept_entry_differs(kept))
            tell_any_failure(update, kept, 0);
    }
}

static void decide_all_waiting(struct update *update, enum update_progress progress)
{
    struct kept_list *list = update->list;
    const bool has_emptied_place = update_pair(update);
    struct coverage coverage = {
        .is_finished = progress == UPDATE_FINISHED,
        .missed_something = update->missed_something || has_emptied_place,
        .may_have_moves = !update->has_sought_all_entries,
    };
    for (size_t i = 0; i < list->old.count; i++)
        coverage.may_have_moves |= kept_entry_has_vanished(list->old.each[i]);
    decide_waiting(update, &list->old, coverage);
    decide_waiting(update, &list->added, coverage);
}

void update_decide(struct update *update, enum update_progress progress)
{
    if (!update_finds_no_change(update))
        decide_all_waiting(update, progress);
    if (progress == UPDATE_FINISHED)
        guards_release(update->list, update->policy->accepts);
}

/* The verdict names entries as the list does. Its strings last until the list or buffer is used. */
static struct verdict describe(struct kept_list *list, const struct kept_entry *kept,
                               struct buffer *partner_name)
{
    struct verdict verdict = {.kind = kept->verdict, .reason = kept->reason};
    if (verdict.kind == VERDICT_MOVE_RECORDED || verdict.reason == REASON_LIKE_VANISHED) {
        buffer_set(partner_name, span_of(kept_list_name_in_line(list, kept->partner)));
        if (verdict.kind == VERDICT_MOVE_RECORDED)
            verdict.moved_to = partner_name->data;
        else
            verdict.moved_from = partner_name->data;
    }
    if (verdict.kind == VERDICT_UPDATED || verdict.kind == VERDICT_REMOVED ||
        verdict.kind == VERDICT_MISSING)
        verdict.expected = kept_list_value_form(list, kept);
    else if (verdict.reason == REASON_ACCEPTED_FAILURE)
        verdict.expected = kept_list_value_form(list, kept->partner);
    if (verdict.kind == VERDICT_UPDATED)
        verdict.found = kept_list_parse(list, kept, kept_list_line(list, kept)).expected.value;
    verdict.path = kept_list_name_in_line(list, kept);
    return verdict;
}

void update_conclude_save(struct update *update, struct kept_entry *const *ordered,
                          enum save_outcome outcome)
{
    update->has_unsaved_entries = false;
    struct buffer partner_name = {0};
    for (; *ordered; ordered++) {
        struct kept_entry *kept = *ordered;
        if (kept->state != ENTRY_UNTOLD)
            continue;
        kept->state = ENTRY_CLOSED;
        if (outcome == LIST_SAVED || verdict_kind_fails(kept->verdict))
            give(update, describe(update->list, kept, &partner_name));
    }
    buffer_free(&partner_name);
}
