/* Every row of the decision of --update. The rows are those of the table in crcsum(5). */
#include "config.h"

#include "suites.h"
#include "verify/update/decide.h"

enum {
    SIZE = 9,
    TIME = 1577934245,
    HOUR = 3600,
};

enum file {
    AS_STAMPED,
    CUT,     /* at the same time */
    TOUCHED, /* the same size, later */
    SHIFTED,
    SHIFTED_AND_GROWN,
    OLDER,
    EMPTIED,
};

static const struct stamp files[] = {
    [AS_STAMPED] = {.kind = STAMP_GOOD, .seconds = TIME, .size = SIZE},
    [CUT] = {.kind = STAMP_GOOD, .seconds = TIME, .size = SIZE - 1},
    [TOUCHED] = {.kind = STAMP_GOOD, .seconds = TIME + 100, .size = SIZE},
    [SHIFTED] = {.kind = STAMP_GOOD, .seconds = TIME + HOUR, .size = SIZE},
    [SHIFTED_AND_GROWN] = {.kind = STAMP_GOOD, .seconds = TIME + HOUR, .size = SIZE + 1},
    [OLDER] = {.kind = STAMP_GOOD, .seconds = TIME - 100, .size = SIZE},
    [EMPTIED] = {.kind = STAMP_GOOD, .seconds = TIME + 100, .size = 0},
};

/* A row holds for each policy in its set. */
enum {
    PLAIN = 1,
    PLAIN_NAMED = 2,
    ACCEPT = 4,
    ACCEPT_NAMED = 8,
    IGNORING = 16,
    ACCEPT_IGNORING = 32,
    NOT_ACCEPT = PLAIN | PLAIN_NAMED | IGNORING,
    ACCEPT_UNNAMED = ACCEPT | ACCEPT_IGNORING,
    ANY_ACCEPT = ACCEPT_UNNAMED | ACCEPT_NAMED,
    ANY = NOT_ACCEPT | ANY_ACCEPT,
    NOT_BY_NAME = ANY & ~ACCEPT_NAMED,
};

static struct verify_config config_of(unsigned policy)
{
    return (struct verify_config){
        .accepts = policy & ANY_ACCEPT,
        .ignore_missing = policy & (IGNORING | ACCEPT_IGNORING),
    };
}

static bool names_the_file(unsigned policy)
{
    return policy & (PLAIN_NAMED | ACCEPT_NAMED);
}

static void assert_decision(unsigned policy_set, enum stamp_kind kind,
                            struct observation observation, struct decision wanted)
{
    const struct stamp stamp = {.kind = kind, .seconds = TIME, .size = SIZE};
    for (unsigned policy = 1; policy <= policy_set; policy <<= 1) {
        if (!(policy_set & policy))
            continue;
        const struct verify_config config = config_of(policy);
        observation.is_named = names_the_file(policy);
        const struct decision decision = decide_entry(&stamp, &observation, &config);
        ck_assert_int_eq(decision.action, wanted.action);
        ck_assert_int_eq(decision.verdict, wanted.verdict);
        ck_assert_int_eq(decision.reason, wanted.reason);
    }
}

#define NO_VERDICT VERDICT_IGNORED

/* clang-format off */
static const struct {
    unsigned policies;
    enum stamp_kind stamp;
    enum finding finding;
    enum file file;
    struct decision decision;
} found_rows[] = {
    {ANY, STAMP_GOOD, FOUND_NOTHING_YET, AS_STAMPED, {ACTION_KEEP, NO_VERDICT, REASON_NONE}},
    {ANY, STAMP_GOOD, FOUND_OUT_OF_SIGHT, AS_STAMPED, {ACTION_KEEP, NO_VERDICT, REASON_NONE}},
    {NOT_BY_NAME, STAMP_GOOD, FOUND_NOT_REGULAR, TOUCHED,
        {ACTION_KEEP, VERDICT_UNREADABLE, REASON_NONE}},
    {ACCEPT_NAMED, STAMP_GOOD, FOUND_NOT_REGULAR, TOUCHED,
        {ACTION_DROP, VERDICT_REMOVED, REASON_ACCEPTED_FAILURE}},

    {NOT_BY_NAME, STAMP_GOOD, FOUND_UNCHANGED, AS_STAMPED, {ACTION_KEEP, VERDICT_OK, REASON_NONE}},

    {ANY, STAMP_GOOD, FOUND_MATCH, AS_STAMPED, {ACTION_KEEP, VERDICT_OK, REASON_NONE}},
    {ANY, STAMP_GOOD, FOUND_MATCH, TOUCHED, {ACTION_RESTAMP, VERDICT_OK, REASON_NONE}},
    {ANY, STAMP_GOOD, FOUND_MATCH, SHIFTED, {ACTION_RESTAMP, VERDICT_OK, REASON_NONE}},
    {ANY, STAMP_GOOD, FOUND_MATCH, CUT, {ACTION_RESTAMP, VERDICT_OK, REASON_NONE}},
    {ANY, STAMP_NONE, FOUND_MATCH, AS_STAMPED, {ACTION_RESTAMP, VERDICT_OK, REASON_NONE}},

    {NOT_ACCEPT, STAMP_GOOD, FOUND_MISMATCH, TOUCHED, {ACTION_KEEP, VERDICT_MODIFIED, REASON_NONE}},
    {NOT_ACCEPT, STAMP_GOOD, FOUND_MISMATCH, EMPTIED, {ACTION_KEEP, VERDICT_MODIFIED, REASON_NONE}},
    {NOT_ACCEPT, STAMP_GOOD, FOUND_MISMATCH, OLDER, {ACTION_KEEP, VERDICT_MODIFIED, REASON_NONE}},
    {ANY_ACCEPT, STAMP_GOOD, FOUND_MISMATCH, TOUCHED,
        {ACTION_REPLACE, VERDICT_UPDATED, REASON_NONE}},
    {ANY_ACCEPT, STAMP_GOOD, FOUND_MISMATCH, SHIFTED_AND_GROWN,
        {ACTION_REPLACE, VERDICT_UPDATED, REASON_NONE}},
    {NOT_BY_NAME, STAMP_GOOD, FOUND_MISMATCH, AS_STAMPED,
        {ACTION_KEEP, VERDICT_FAILED, REASON_SAME_TIME}},
    {NOT_BY_NAME, STAMP_GOOD, FOUND_MISMATCH, SHIFTED,
        {ACTION_KEEP, VERDICT_FAILED, REASON_SHIFTED_TIME}},
    {NOT_BY_NAME, STAMP_NONE, FOUND_MISMATCH, TOUCHED, {ACTION_KEEP, VERDICT_FAILED, REASON_NONE}},
    {ACCEPT_NAMED, STAMP_GOOD, FOUND_MISMATCH, AS_STAMPED,
        {ACTION_REPLACE, VERDICT_UPDATED, REASON_ACCEPTED_FAILURE}},
    {ACCEPT_NAMED, STAMP_NONE, FOUND_MISMATCH, EMPTIED,
        {ACTION_REPLACE, VERDICT_UPDATED, REASON_ACCEPTED_FAILURE}},
};

enum run {
    WHOLE,
    WITH_GAP,
    GUARDED,
    ELSEWHERE, /* its paths leave the entry out */
};

static const struct {
    unsigned policies;
    enum stamp_kind stamp;
    enum finding finding;
    enum pairing pairing;
    enum run run;
    struct decision decision;
} vanished_rows[] = {
    {ANY_ACCEPT, STAMP_GOOD, FOUND_EXCLUDED, PAIRED_WITH_NONE, WHOLE,
        {ACTION_DROP, VERDICT_REMOVED, REASON_NONE}},
    {NOT_ACCEPT, STAMP_GOOD, FOUND_EXCLUDED, PAIRED_WITH_NONE, WHOLE,
        {ACTION_KEEP, NO_VERDICT, REASON_NONE}},

    {ANY, STAMP_GOOD, FOUND_MISMATCH, PAIRED_AS_MOVED, WHOLE,
        {ACTION_REPLACE, VERDICT_MOVE_RECORDED, REASON_NONE}},
    {NOT_BY_NAME, STAMP_GOOD, FOUND_MISMATCH, PAIRED_AS_CORRUPT, WHOLE,
        {ACTION_KEEP, VERDICT_MODIFIED, REASON_NONE}},

    {ANY, STAMP_GOOD, FOUND_GONE, PAIRED_AS_MOVED, WITH_GAP,
        {ACTION_DROP, VERDICT_MOVE_RECORDED, REASON_NONE}},
    {ACCEPT | ACCEPT_NAMED, STAMP_GOOD, FOUND_GONE, PAIRED_WITH_NONE, WHOLE,
        {ACTION_DROP, VERDICT_REMOVED, REASON_NONE}},
    {PLAIN | PLAIN_NAMED, STAMP_GOOD, FOUND_GONE, PAIRED_WITH_NONE, WHOLE,
        {ACTION_KEEP, VERDICT_MISSING, REASON_NONE}},
    {IGNORING | ACCEPT_IGNORING, STAMP_GOOD, FOUND_GONE, PAIRED_WITH_NONE, WHOLE,
        {ACTION_KEEP, NO_VERDICT, REASON_NONE}},
    {ACCEPT, STAMP_GOOD, FOUND_GONE, PAIRED_AS_CORRUPT, WHOLE,
        {ACTION_KEEP, NO_VERDICT, REASON_NONE}},
    {ANY, STAMP_GOOD, FOUND_GONE, PAIRED_WITH_NONE, GUARDED,
        {ACTION_KEEP, NO_VERDICT, REASON_NONE}},
    {ACCEPT, STAMP_GOOD, FOUND_GONE, PAIRED_WITH_NONE, WITH_GAP,
        {ACTION_KEEP, VERDICT_MISSING, REASON_MAY_HAVE_MOVED}},
    {ACCEPT_NAMED, STAMP_GOOD, FOUND_GONE, PAIRED_WITH_NONE, WITH_GAP,
        {ACTION_DROP, VERDICT_REMOVED, REASON_NONE}},
    {ANY, STAMP_GOOD, FOUND_GONE, PAIRED_WITH_NONE, ELSEWHERE,
        {ACTION_KEEP, NO_VERDICT, REASON_NONE}},
    {ANY, STAMP_GOOD, FOUND_CHANGED, PAIRED_WITH_NONE, ELSEWHERE,
        {ACTION_KEEP, NO_VERDICT, REASON_NONE}},
    {ANY, STAMP_GOOD, FOUND_GONE, PAIRED_AS_MOVED, ELSEWHERE,
        {ACTION_DROP, VERDICT_MOVE_RECORDED, REASON_NONE}},
    {NOT_BY_NAME, STAMP_GOOD, FOUND_MISMATCH, PAIRED_WITH_NONE, GUARDED,
        {ACTION_KEEP, VERDICT_MODIFIED, REASON_NONE}},
};

static const struct {
    unsigned policy;
    enum pairing pairing;
    bool is_guarded;
    struct decision decision;
} new_file_rows[] = {
    {PLAIN, PAIRED_WITH_NONE, false, {ACTION_ADD, VERDICT_ADDED, REASON_NONE}},
    {ACCEPT, PAIRED_WITH_NONE, true, {ACTION_KEEP, NO_VERDICT, REASON_NONE}},
    {PLAIN, PAIRED_AS_MOVED, false, {ACTION_ADD, NO_VERDICT, REASON_NONE}},
    {PLAIN_NAMED, PAIRED_AS_CORRUPT, false, {ACTION_KEEP, VERDICT_FAILED, REASON_LIKE_VANISHED}},
    {ACCEPT, PAIRED_AS_CORRUPT, false, {ACTION_KEEP, VERDICT_FAILED, REASON_LIKE_VANISHED}},
    {ACCEPT_NAMED, PAIRED_AS_CORRUPT, false, {ACTION_ADD, VERDICT_ADDED, REASON_ACCEPTED_FAILURE}},
};
/* clang-format on */

START_TEST(an_entry_is_decided_by_its_own_file)
{
    const struct observation observation = {
        .finding = found_rows[_i].finding,
        .file = files[found_rows[_i].file],
    };
    assert_decision(found_rows[_i].policies, found_rows[_i].stamp, observation,
                    found_rows[_i].decision);
}
END_TEST

START_TEST(what_has_vanished_is_decided_by_the_whole_run)
{
    const enum run run = vanished_rows[_i].run;
    const struct observation observation = {
        .finding = vanished_rows[_i].finding,
        .pairing = vanished_rows[_i].pairing,
        .is_guarded = run == GUARDED,
        .is_outside = run == ELSEWHERE,
        .missed_something = run == WITH_GAP,
    };
    assert_decision(vanished_rows[_i].policies, vanished_rows[_i].stamp, observation,
                    vanished_rows[_i].decision);
}
END_TEST

static const struct {
    struct observation observation;
    enum file file;
    enum action action;
} may_change_rows[] = {
    {.observation = {.finding = FOUND_MISMATCH}, .file = TOUCHED, .action = ACTION_REPLACE},
    {.observation = {.finding = FOUND_MISMATCH}, .file = EMPTIED, .action = ACTION_KEEP},
    {.observation = {.finding = FOUND_MISMATCH}, .file = SHIFTED, .action = ACTION_KEEP},
    {.observation = {.finding = FOUND_MISMATCH, .is_named = true},
     .file = AS_STAMPED,
     .action = ACTION_KEEP},
    {.observation = {.finding = FOUND_MISMATCH, .holds_corrupt_file = true},
     .file = TOUCHED,
     .action = ACTION_KEEP},
    {.observation = {.finding = FOUND_MISMATCH}, .file = CUT, .action = ACTION_KEEP},
    {.observation = {.finding = FOUND_GONE}, .action = ACTION_DROP},
    {.observation = {.finding = FOUND_GONE, .is_guarded = true}, .action = ACTION_KEEP},
    {.observation = {.finding = FOUND_GONE, .pairing = PAIRED_AS_CORRUPT, .is_named = true},
     .action = ACTION_KEEP},
    {.observation = {.finding = FOUND_GONE, .missed_something = true}, .action = ACTION_KEEP},
    {.observation = {.finding = FOUND_GONE, .is_outside = true}, .action = ACTION_KEEP},
    {.observation = {.finding = FOUND_EXCLUDED}, .action = ACTION_KEEP},
    {.observation = {.finding = FOUND_NOT_REGULAR, .is_named = true}, .action = ACTION_KEEP},
};

START_TEST(a_file_that_may_change_gives_way_only_to_an_edit_or_a_deletion)
{
    struct observation observation = may_change_rows[_i].observation;
    observation.file = files[may_change_rows[_i].file];
    observation.may_change = true;
    const struct decision decision =
        decide_entry(&files[AS_STAMPED], &observation, &(struct verify_config){0});
    ck_assert_int_eq(decision.action, may_change_rows[_i].action);
}
END_TEST

/* Each bit is one fact about a move. */
enum {
    ENTRY_IS_GUARDED = 1 << 0,
    FILE_IS_GUARDED = 1 << 1,
    ENTRY_IS_NAMED = 1 << 2,
    FILE_IS_NAMED = 1 << 3,
    ENTRY_IS_OUTSIDE = 1 << 4,
    FILE_IS_CORRUPT = 1 << 5,
    RUN_HAS_GAP = 1 << 6,
    RUN_ACCEPTS = 1 << 7,
    RUN_IGNORES_MISSING = 1 << 8,
    MOVE_COMBINATIONS = 1 << 9,
};

static struct decision decide_end(unsigned facts, bool is_entry)
{
    const struct observation observation = {
        .finding = FOUND_GONE,
        .pairing = facts & FILE_IS_CORRUPT ? PAIRED_AS_CORRUPT : PAIRED_AS_MOVED,
        .is_named = facts & (is_entry ? ENTRY_IS_NAMED : FILE_IS_NAMED),
        .is_guarded = facts & (is_entry ? ENTRY_IS_GUARDED : FILE_IS_GUARDED),
        .partner_is_guarded = facts & (is_entry ? FILE_IS_GUARDED : ENTRY_IS_GUARDED),
        .is_outside = facts & ENTRY_IS_OUTSIDE,
        .missed_something = facts & RUN_HAS_GAP,
    };
    const struct verify_config policy = {.accepts = facts & RUN_ACCEPTS,
                                         .ignore_missing = facts & RUN_IGNORES_MISSING};
    return is_entry ? decide_entry(&files[AS_STAMPED], &observation, &policy)
                    : decide_new_file(&observation, &policy);
}

START_TEST(both_ends_of_a_move_agree_in_every_combination)
{
    for (unsigned facts = 0; facts < MOVE_COMBINATIONS; facts++) {
        const struct decision entry = decide_end(facts, true);
        const struct decision file = decide_end(facts, false);
        const bool is_followed = !(facts & (ENTRY_IS_GUARDED | FILE_IS_GUARDED | FILE_IS_CORRUPT));
        const bool is_added_silently = file.action == ACTION_ADD && file.verdict == NO_VERDICT;
        ck_assert_msg((entry.verdict == VERDICT_MOVE_RECORDED) == is_followed, "the entry: %#x",
                      facts);
        ck_assert_msg(is_added_silently == is_followed, "the file: %#x", facts);

        const bool is_dropped_by_name = facts & RUN_ACCEPTS && facts & ENTRY_IS_NAMED &&
                                        !(facts & ENTRY_IS_GUARDED) &&
                                        entry.verdict == VERDICT_REMOVED;
        ck_assert_msg(is_followed || is_dropped_by_name || entry.action == ACTION_KEEP,
                      "the entry stays: %#x", facts);
    }
}
END_TEST

START_TEST(a_new_file_is_added_unless_it_is_corrupt_or_guarded)
{
    const struct verify_config policy = config_of(new_file_rows[_i].policy);
    const struct observation observation = {
        .pairing = new_file_rows[_i].pairing,
        .is_guarded = new_file_rows[_i].is_guarded,
        .is_named = names_the_file(new_file_rows[_i].policy),
    };
    const struct decision decision = decide_new_file(&observation, &policy);
    ck_assert_int_eq(decision.action, new_file_rows[_i].decision.action);
    ck_assert_int_eq(decision.verdict, new_file_rows[_i].decision.verdict);
    ck_assert_int_eq(decision.reason, new_file_rows[_i].decision.reason);
}
END_TEST

void add_decide_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "decisions of an update");
    ADD_LOOP_TEST(tests, an_entry_is_decided_by_its_own_file, found_rows);
    ADD_LOOP_TEST(tests, what_has_vanished_is_decided_by_the_whole_run, vanished_rows);
    ADD_LOOP_TEST(tests, a_file_that_may_change_gives_way_only_to_an_edit_or_a_deletion,
                  may_change_rows);
    tcase_add_test(tests, both_ends_of_a_move_agree_in_every_combination);
    ADD_LOOP_TEST(tests, a_new_file_is_added_unless_it_is_corrupt_or_guarded, new_file_rows);
}
