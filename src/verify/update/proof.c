/* Counts the CRCs that a save would drop without a verdict, against those that it adds. */
#include "config.h"

#include "verify/update/proof.h"

static bool needs_successor(const struct kept_entry *kept)
{
    const bool is_written_as_it_was = kept->is_listed && !kept->has_new_crc;
    return kept->was_settled && !is_written_as_it_was && kept->verdict != VERDICT_UPDATED &&
           kept->verdict != VERDICT_REMOVED;
}

bool proof_nothing_is_lost(struct kept_list *list, struct kept_entry *const *ordered)
{
    struct table owed_by_crc = {0};
    size_t all_owed = 0;
    for (size_t i = 0; i < list->old.count; i++) {
        const struct kept_entry *kept = list->old.each[i];
        if (!needs_successor(kept))
            continue;
        const uint64_t crc = kept->has_new_crc
                                 ? kept_list_parse(list, kept, kept->old_line).expected.value.crc
                                 : kept->crc;
        size_t *owed = table_add(&owed_by_crc, &crc, sizeof crc, sizeof *owed);
        ++*owed;
        all_owed++;
    }
    for (; all_owed > 0 && *ordered; ordered++) {
        const struct kept_entry *kept = *ordered;
        size_t *owed = table_find(&owed_by_crc, &kept->crc, sizeof kept->crc);
        if (kept->is_listed && (!kept->was_settled || kept->has_new_crc) && owed && *owed > 0) {
            --*owed;
            all_owed--;
        }
    }
    table_free(&owed_by_crc);
    return all_owed == 0;
}
