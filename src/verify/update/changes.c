/* What a comparison has changed in a kept list: whether it may be saved, and the verdicts. */
#include "config.h"

#include "verify/update/update.h"

const struct root *update_emptied_root(const struct update *update)
{
    const struct entry_array *old = &update->list->old;
    bool has_lost = false;
    bool has_kept = false;
    for (size_t i = 0; i < old->count && old->each[i]->has_root; i++) {
        const struct kept_entry *kept = old->each[i];
        const bool is_lost = kept->state == ENTRY_VANISHED && !kept->partner;
        has_lost |= is_lost;
        has_kept |= !is_lost && kept->state != ENTRY_EXCLUDED;
        if (i + 1 < old->count && old->each[i + 1]->has_root &&
            old->each[i + 1]->root == kept->root)
            continue;
        if (has_lost && !has_kept)
            return &update->list->roots.each[kept->root];
        has_lost = has_kept = false;
    }
    return NULL;
}

/* False if there is nothing to say of it, or not yet. */
static bool verdict_kind_of(const struct update *update, const struct kept_entry *kept,
                            enum save_kind save, enum verdict_kind *kind)
{
    switch (kept->state) {
    case ENTRY_ADDED:
        *kind = VERDICT_ADDED;
        return !kept->partner && (save != SAVE_WHILE_WALKING || update->list->old.count == 0);
    case ENTRY_UPDATED:
        *kind = VERDICT_UPDATED;
        return true;
    case ENTRY_VANISHED:
    case ENTRY_EXCLUDED:
        *kind = kept->partner ? VERDICT_RENAMED : VERDICT_REMOVED;
        return save == SAVE_FINAL;
    case ENTRY_WITHHELD:
        *kind = VERDICT_FAILED;
        return save == SAVE_FINAL;
    default:
        return false;
    }
}

/* The verdicts name entries as the list does. */
void update_give_verdicts(struct update *update, struct kept_entry *const *ordered,
                          enum save_kind kind)
{
    struct buffer other_name = {0};
    for (struct kept_entry *kept; (kept = *ordered); ordered++) {
        struct verdict verdict = {0};
        struct entry entry = {0};
        if (kept->is_reported || !verdict_kind_of(update, kept, kind, &verdict.kind))
            continue;
        kept->is_reported = true;
        if (kept->partner && kept_list_parse(update->list, kept->partner, &entry)) {
            const char *other = buffer_set(&other_name, span_of(entry.name));
            *(verdict.kind == VERDICT_FAILED ? &verdict.moved_from : &verdict.moved_to) = other;
        }
        verdict.kept_its_time = verdict.kind == VERDICT_FAILED;
        if (kept_list_parse(update->list, kept, &entry) && !other_name.failed) {
            verdict.path = entry.name;
            update_give(update, verdict);
        } else {
            update_give_error(update, update->title, ENOMEM);
        }
    }
    buffer_free(&other_name);
}
