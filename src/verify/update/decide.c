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

/* Both ends of a move ask this, and get the same answer. */
static bool follows_move(const struct observation *observation)
{
    return observation->pairing == PAIRED_AS_MOVED && !observation->is_guarded &&
           !observation->partner_is_guarded;
}

/* A change counts as an edit only if the file's time has changed too. */
static struct decision for_mismatch(const struct stamp *stamp,
                                    const struct observation *observation, bool accepts)
{
    if (follows_move(observation))
        return with_verdict(ACTION_REPLACE, VERDICT_MOVE_RECORDED);
    struct decision blame = decide_blame(stamp, &observation->file);
    if (blame.verdict == VERDICT_MODIFIED && observation->holds_corrupt_file)
        blame = because(REASON_LIKE_VANISHED, with_verdict(ACTION_KEEP, VERDICT_FAILED));

    const struct decision replace = with_verdict(ACTION_REPLACE, VERDICT_UPDATED);
    const bool is_edit = blame.verdict == VERDICT_MODIFIED;
    if (accepts && observation->is_named)
        return is_edit ? replace : because(REASON_ACCEPTED_FAILURE, replace);
    if (!is_edit || observation->is_guarded || observation->pairing == PAIRED_AS_CORRUPT)
        return blame;
    /* A crash or a full disk leaves a file empty, and nobody reads what --may-change takes. */
    if (!accepts && observation->may_change && observation->file.size == 0)
        return because(REASON_EMPTIED, blame);
    return accepts || observation->may_change ? replace : blame;
}

static struct decision for_not_regular(const struct observation *observation, bool accepts)
{
    if (accepts && observation->is_named)
        return because(REASON_ACCEPTED_FAILURE, with_verdict(ACTION_DROP, VERDICT_REMOVED));
    return with_verdict(ACTION_KEEP, VERDICT_UNREADABLE);
}

static struct decision for_gone(const struct observation *observation,
                                const struct verify_config *policy)
{
    const struct decision missing = with_verdict(ACTION_KEEP, VERDICT_MISSING);
    /* A guard fails once, for all of its entries. */
    if (policy->ignore_missing || observation->is_guarded || observation->partner_is_guarded)
        return silently(ACTION_KEEP);
    if (!policy->accepts && !observation->may_change)
        return missing;

    const bool is_accepted_by_name = policy->accepts && observation->is_named;
    if (!is_accepted_by_name && observation->pairing == PAIRED_AS_CORRUPT)
        return silently(ACTION_KEEP); /* the corrupt file fails */
    if (!is_accepted_by_name && observation->missed_something)
        return because(REASON_MAY_HAVE_MOVED, missing);
    return with_verdict(ACTION_DROP, VERDICT_REMOVED);
}

struct decision decide_entry(const struct stamp *stamp, const struct observation *observation,
                             const struct verify_config *policy)
{
    if (observation->finding == FOUND_GONE && follows_move(observation))
        return with_verdict(ACTION_DROP, VERDICT_MOVE_RECORDED);
    if (observation->is_outside)
        return silently(ACTION_KEEP);
    switch (observation->finding) {
    case FOUND_UNCHANGED:
        return with_verdict(ACTION_KEEP, VERDICT_OK);
    case FOUND_MATCH:
        return with_verdict(
            stamp_fits_file(stamp, &observation->file) ? ACTION_KEEP : ACTION_RESTAMP, VERDICT_OK);
    case FOUND_MISMATCH:
        return for_mismatch(stamp, observation, policy->accepts);
    case FOUND_NOT_REGULAR:
        return for_not_regular(observation, policy->accepts);
    case FOUND_EXCLUDED:
        return policy->accepts ? with_verdict(ACTION_DROP, VERDICT_REMOVED) : silently(ACTION_KEEP);
    case FOUND_GONE:
        return for_gone(observation, policy);
    case FOUND_NOTHING_YET:
    case FOUND_OUT_OF_SIGHT:
    case FOUND_CHANGED:
        break;
    }
    return silently(ACTION_KEEP);
}

struct decision decide_new_file(const struct observation *observation,
                                const struct verify_config *policy)
{
    const bool is_corrupt = observation->pairing == PAIRED_AS_CORRUPT;
    if (is_corrupt && policy->accepts && observation->is_named)
        return because(REASON_ACCEPTED_FAILURE, with_verdict(ACTION_ADD, VERDICT_ADDED));
    if (is_corrupt)
        return because(REASON_LIKE_VANISHED, with_verdict(ACTION_KEEP, VERDICT_FAILED));
    if (observation->is_guarded)
        return silently(ACTION_KEEP);
    if (follows_move(observation))
        return silently(ACTION_ADD); /* MOVED is reported for the vanished entry */
    return with_verdict(ACTION_ADD, VERDICT_ADDED);
}
