/* Works out which lines the verdicts promise, from the lines that were loaded. */
#include "config.h"

#include "verify/update/proof.h"

/* The line that stands for the entry in the new list, or NULL. A move keeps the entry's own CRC. */
static const char *successor(struct kept_list *list, const struct kept_entry *entry,
                             struct buffer *line)
{
    switch (entry->decision.verdict) {
    case VERDICT_REMOVED:
        return NULL;
    case VERDICT_UPDATED:
        return kept_list_line(list, entry->file, entry->file->crc, line);
    case VERDICT_MOVE_RECORDED:
        return kept_list_line(list, entry->partner, entry->crc, line);
    case VERDICT_OK:
        return entry->is_respelled ? kept_list_line(list, entry->file, entry->crc, line)
                                   : entry->line;
    default:
        return entry->line;
    }
}

bool proof_holds(struct kept_list *list, struct seal written, const struct verify_config *policy)
{
    struct buffer line = {0};
    struct seal promised = {0};
    bool is_allowed = true;
    for (size_t i = 0; i < list->entries.count; i++) {
        const struct kept_entry *entry = list->entries.each[i];
        const char *next = successor(list, entry, &line);
        if (next)
            seal_add_line(&promised, span_of(next));
        const enum verdict_kind verdict = entry->decision.verdict;
        if (verdict == VERDICT_UPDATED || verdict == VERDICT_REMOVED)
            is_allowed &= policy->accepts || kept_list_may_change(list, &entry->name);
    }
    for (size_t i = 0; i < list->file_count; i++) {
        const struct found_file *file = list->files[i];
        if (file->decision.verdict == VERDICT_ADDED)
            seal_add_line(&promised, span_of(kept_list_line(list, file, file->crc, &line)));
    }
    buffer_free(&line);
    return is_allowed && promised.sum == written.sum;
}
