/* The check that a save loses no CRC, on lists as a faulty update might leave them. */
#include "config.h"

#include "suites.h"
#include "verify/update/proof.h"

#include <stdlib.h>

enum fate {
    NO_ENTRY,
    /* Of a settled entry. */
    KEPT,
    DROPPED,
    DROPPED_AS_MOVED,
    REMOVED,
    REPLACED,
    UPDATED,
    /* Of a provisional one. */
    PROVISIONAL_KEPT,
    PROVISIONAL_DROPPED,
    /* Of a new file. */
    ADDED,
    LEFT_OUT,
    ADDED_WITH_OTHER_CRC,
};

static const struct {
    enum fate fates[4];
    bool is_proved;
} saves[] = {
    {.fates = {KEPT, ADDED}, .is_proved = true},
    {.fates = {REMOVED, UPDATED, PROVISIONAL_DROPPED}, .is_proved = true},
    {.fates = {DROPPED_AS_MOVED, ADDED}, .is_proved = true},
    {.fates = {DROPPED_AS_MOVED, PROVISIONAL_KEPT}, .is_proved = true},
    {.fates = {DROPPED_AS_MOVED, DROPPED_AS_MOVED, ADDED, ADDED}, .is_proved = true},
    {.fates = {REPLACED, ADDED}, .is_proved = true},
    {.fates = {DROPPED}, .is_proved = false},
    {.fates = {REPLACED}, .is_proved = false},
    {.fates = {DROPPED_AS_MOVED, LEFT_OUT}, .is_proved = false},
    {.fates = {DROPPED_AS_MOVED, PROVISIONAL_DROPPED}, .is_proved = false},
    {.fates = {DROPPED_AS_MOVED, ADDED_WITH_OTHER_CRC}, .is_proved = false},
    {.fates = {DROPPED_AS_MOVED, KEPT}, .is_proved = false},
    {.fates = {DROPPED_AS_MOVED, DROPPED_AS_MOVED, ADDED}, .is_proved = false},
};

static void add_entry(struct kept_list *list, enum fate fate)
{
    struct kept_entry *kept =
        kept_list_add(list, fate < ADDED ? &list->old : &list->added, "00000002  x", "");
    kept->crc = fate == ADDED_WITH_OTHER_CRC || fate == REPLACED || fate == UPDATED ? 1 : 2;
    kept->was_settled = fate < PROVISIONAL_KEPT;
    kept->has_new_crc = fate == REPLACED || fate == UPDATED;
    kept->is_listed = fate == KEPT || kept->has_new_crc || fate == PROVISIONAL_KEPT ||
                      fate == ADDED || fate == ADDED_WITH_OTHER_CRC;
    kept->verdict = fate == REMOVED            ? VERDICT_REMOVED
                    : fate == UPDATED          ? VERDICT_UPDATED
                    : fate == DROPPED_AS_MOVED ? VERDICT_MOVE_RECORDED
                                               : VERDICT_IGNORED;
}

START_TEST(each_settled_entry_needs_its_line_a_verdict_or_a_successor_of_its_own)
{
    struct kept_list list = {0};
    for (size_t i = 0; i < 4 && saves[_i].fates[i] != NO_ENTRY; i++)
        add_entry(&list, saves[_i].fates[i]);
    struct kept_entry **ordered = kept_list_ordered(&list);
    ck_assert_int_eq(proof_nothing_is_lost(&list, ordered), saves[_i].is_proved);
    free(ordered);
    kept_list_free(&list);
}
END_TEST

void add_proof_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "the proof of a save");
    ADD_LOOP_TEST(tests, each_settled_entry_needs_its_line_a_verdict_or_a_successor_of_its_own,
                  saves);
}
