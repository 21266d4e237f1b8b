/* What an update does with one entry or new file. */
#include "config.h"

#include "verify/update/decide.h"

#include "list/kept/file_time.h"

static struct decision with_verdict(enum action action, enum verdict_kind verdict)
{
    return (struct decision){.action = action, .verdict = verdict};
}

static struct decision silently(enum action action)
{
    return with_verdict(action, VERDICT_IGNORED);
}

static struct decision because(enum verdict_reason reason, struct decision decision)
{
    decision.reason = reason;
    return decision;
}

bool decide_must_read(const struct stamp *stamp, const struct stamp *file, bool is_named,
                      const struct verify_config *policy)
{
    return (policy->accepts && is_named) || !stamp_is_good(stamp) ||
           time_compare(stamp, file) != TIME_EQUAL;
}

struct decision decide_blame(const struct stamp *stamp, const struct stamp *file)
{
    const struct decision failed = with_verdict(ACTION_KEEP, VERDICT_FAILED);
    if (!stamp_is_good(stamp))
        return failed;
    const enum time_relation time = time_compare(stamp, file);
    if (time == TIME_EQUAL)
        return because(REASON_SAME_TIME, failed);
    if (time == TIME_SHIFTED && file->size == stamp->size)
        return because(REASON_SHIFTED_TIME, failed);
    return with_verdict(ACTION_KEEP, VERDICT_MODIFIED);
}

/* The run that wrote a provisional entry has left its verdict to a later one. */
static struct decision for_same_contents(const struct stamp *stamp, enum action action)
{
    return stamp->kind == STAMP_PROVISIONAL ? silently(ACTION_TAKE_AS_NEW)
                                            : with_verdict(action, VERDICT_OK);
}

static struct decision for_match(const struct stamp *stamp, const struct stamp *file)
{
    const bool is_current = stamp_is_good(stamp) && file->size == stamp->size &&
                            time_compare(stamp, file) == TIME_EQUAL;
    return for_same_contents(stamp, is_current ? ACTION_KEEP : ACTION_RESTAMP);
}

/* Both ends of a move ask this, and get the same answer. */
static bool follows_move(const struct observation *observation)
{
    return observation->pairing == PAIRED_AS_MOVED && !observation->is_guarded &&
           !observation->partner_is_guarded;
}

/*
 * It waits for the end of the run, since its contents may have moved. A change counts as an edit
 * only if the file's time has changed too.
 */
static struct decision for_mismatch(const struct stamp *stamp,
                                    const struct observation *observation, bool accepts)
{
    if (!observation->coverage.is_finished)
        return silently(ACTION_WAIT);
    if (follows_move(observation))
        return with_verdict(ACTION_REPLACE, VERDICT_MOVE_RECORDED);
    struct decision blame = decide_blame(stamp, &observation->file);
    if (blame.verdict == VERDICT_MODIFIED && observation->holds_corrupt_file)
        blame = because(REASON_LIKE_VANISHED, with_verdict(ACTION_KEEP, VERDICT_FAILED));

    const struct decision replace = with_verdict(ACTION_REPLACE, VERDICT_UPDATED);
    const bool is_edit = blame.verdict == VERDICT_MODIFIED;
    if (accepts && observation->is_named)
        return is_edit ? replace : because(REASON_ACCEPTED_FAILURE, replace);
    const bool takes_edit = accepts || (observation->may_change && observation->file.size > 0);
    return is_edit && takes_edit && observation->pairing != PAIRED_AS_CORRUPT ? replace : blame;
}

static struct decision for_not_regular(const struct observation *observation, bool accepts)
{
    if (accepts && observation->is_named)
        return because(REASON_ACCEPTED_FAILURE, with_verdict(ACTION_DROP, VERDICT_REMOVED));
    return with_verdict(ACTION_KEEP, VERDICT_UNREADABLE);
}

static struct decision for_excluded(const struct coverage *coverage, bool accepts)
{
    if (!accepts)
        return silently(ACTION_KEEP);
    return coverage->is_finished ? with_verdict(ACTION_DROP, VERDICT_REMOVED)
                                 : silently(ACTION_WAIT);
}

/* It waits for the end of the run, since any new file may be this one, moved or corrupted. */
static struct decision for_gone(const struct stamp *stamp, const struct observation *observation,
                                const struct verify_config *policy)
{
    const struct decision missing = with_verdict(ACTION_KEEP, VERDICT_MISSING);
    if (!observation->coverage.is_finished)
        return silently(ACTION_WAIT);
    if (follows_move(observation) && stamp->kind == STAMP_PROVISIONAL)
        return silently(ACTION_MOVE); /* it was never told, so its file gets the only verdict */
    if (follows_move(observation))
        return with_verdict(ACTION_MOVE, VERDICT_MOVE_RECORDED);
    /* An emptied place fails once, as a whole. */
    if (observation->finding == FOUND_OUTSIDE_GONE || policy->ignore_missing ||
        observation->is_guarded || observation->partner_is_guarded)
        return silently(ACTION_KEEP);
    if (!policy->accepts && !observation->may_change)
        return missing;

    const bool is_accepted_by_name = policy->accepts && observation->is_named;
    if (!is_accepted_by_name && observation->pairing == PAIRED_AS_CORRUPT)
        return silently(ACTION_KEEP); /* the corrupt file fails */
    if (!is_accepted_by_name && observation->coverage.missed_something)
        return because(REASON_MAY_HAVE_MOVED, missing);
    return with_verdict(ACTION_DROP, VERDICT_REMOVED);
}

/*
 * A provisional entry saves the reading and decides nothing: the next run takes it for a new file
 * again. So it does not matter where an update is interrupted.
 */
static struct decision for_new(const struct stamp *stamp, const struct observation *observation,
                               bool accepts)
{
    const bool is_corrupt = observation->pairing == PAIRED_AS_CORRUPT;
    const bool is_provisional = stamp->kind == STAMP_PROVISIONAL;
    if (!observation->coverage.is_finished && observation->coverage.may_have_moves)
        return silently(is_provisional || is_corrupt ? ACTION_WAIT : ACTION_ADD_PROVISIONALLY);

    const enum action leave_out = is_provisional ? ACTION_DROP : ACTION_KEEP;
    if (is_corrupt && accepts && observation->is_named)
        return because(REASON_ACCEPTED_FAILURE, with_verdict(ACTION_ADD, VERDICT_ADDED));
    if (is_corrupt)
        return because(REASON_LIKE_VANISHED, with_verdict(leave_out, VERDICT_FAILED));
    if (observation->is_guarded)
        return silently(leave_out);
    if (follows_move(observation))
        return silently(ACTION_ADD); /* MOVED is reported for the vanished entry */
    return with_verdict(ACTION_ADD, VERDICT_ADDED);
}

struct decision decide(const struct stamp *stamp, const struct observation *observation,
                       const struct verify_config *policy)
{
    switch (observation->finding) {
    case FOUND_NOTHING_YET:
    case FOUND_NEW_UNREAD:
        return silently(ACTION_WAIT);
    case FOUND_UNOPENED:
        return for_same_contents(stamp, ACTION_KEEP);
    case FOUND_MATCH:
        return for_match(stamp, &observation->file);
    case FOUND_RESIZED:
        return observation->coverage.is_finished ? decide_blame(stamp, &observation->file)
                                                 : silently(ACTION_WAIT);
    case FOUND_MISMATCH:
        return for_mismatch(stamp, observation, policy->accepts);
    case FOUND_NOT_REGULAR:
        return for_not_regular(observation, policy->accepts);
    case FOUND_EXCLUDED:
        return for_excluded(&observation->coverage, policy->accepts);
    case FOUND_GONE:
    case FOUND_OUTSIDE_GONE:
        return for_gone(stamp, observation, policy);
    case FOUND_NEW:
        return for_new(stamp, observation, policy->accepts);
    case FOUND_UNREADABLE:
        return with_verdict(ACTION_KEEP, VERDICT_UNREADABLE);
    case FOUND_DUPLICATE:
        return silently(ACTION_DROP);
    case FOUND_OUT_OF_SIGHT:
    case FOUND_OUTSIDE:
    case FOUND_OUTSIDE_PRESENT:
    case FOUND_OUTSIDE_CHANGED:
        break;
    }
    return silently(ACTION_KEEP);
}
