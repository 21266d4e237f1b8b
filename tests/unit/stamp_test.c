/* Stamps as text, and which times count as equal. The checksums are those of Python's zlib. */
#include "config.h"

#include "list/kept/file_time.h"
#include "list/kept/record.h"
#include "suites.h"

enum {
    ODD = 1577934245,
    EVEN = ODD + 1,
    HOUR = 3600,
};

static const struct {
    int64_t stamp_seconds;
    uint32_t stamp_nanoseconds;
    int64_t file_seconds;
    uint32_t file_nanoseconds;
    enum time_relation relation;
} times[] = {
    {ODD, 123456789, ODD, 123456789, TIME_EQUAL},
    {ODD, 123456789, ODD, 623456789, TIME_OTHER},
    {ODD, 623456789, ODD, 123456789, TIME_OTHER},
    /* A double. */
    {ODD, 623456789, ODD, 623456716, TIME_EQUAL},
    {ODD, 623456789, ODD, 623457789, TIME_EQUAL},
    {ODD, 623456789, ODD, 623457791, TIME_OTHER},
    {ODD, 623456789, ODD, 623455788, TIME_OTHER},
    {ODD, 999999901, EVEN, 101, TIME_EQUAL},
    /* Digits that are cut off, on either side. */
    {ODD, 123456789, ODD, 123456700, TIME_EQUAL},
    {ODD, 123456789, ODD, 123000000, TIME_EQUAL},
    {ODD, 123456789, ODD, 120000000, TIME_EQUAL},
    {ODD, 123456789, ODD, 110000000, TIME_OTHER},
    {ODD, 999999999, ODD, 0, TIME_EQUAL},
    {ODD, 0, ODD, 123456789, TIME_EQUAL},
    {EVEN, 0, ODD, 0, TIME_OTHER},
    /* The even seconds of zip and FAT. */
    {ODD, 0, ODD + 1, 0, TIME_EQUAL},
    {ODD, 0, ODD - 1, 0, TIME_EQUAL},
    {ODD, 250000000, ODD + 1, 0, TIME_EQUAL},
    {ODD, 250000000, ODD - 1, 0, TIME_EQUAL},
    {EVEN, 250000000, EVEN + 2, 0, TIME_EQUAL},
    {EVEN, 0, EVEN + 2, 0, TIME_OTHER},
    {EVEN, 0, EVEN - 2, 0, TIME_OTHER},
    {EVEN, 0, EVEN + 1, 0, TIME_OTHER},
    {-3, 0, -2, 0, TIME_EQUAL},
    /* Time zones. */
    {ODD, 250000000, ODD + HOUR, 250000000, TIME_SHIFTED},
    {ODD, 250000000, ODD - HOUR / 4, 250000000, TIME_SHIFTED},
    {ODD, 250000000, ODD + 26 * HOUR + 1, 0, TIME_SHIFTED},
    {ODD, 250000000, ODD - 26 * HOUR, 0, TIME_SHIFTED},
    {ODD, 0, ODD + 26 * HOUR + HOUR / 4, 0, TIME_OTHER},
    {ODD, 0, ODD - 26 * HOUR - HOUR / 4, 0, TIME_OTHER},
    {ODD, 0, ODD + HOUR / 6, 0, TIME_OTHER},
    {ODD, 250000000, ODD + HOUR, 750000000, TIME_OTHER},
    /* Nothing overflows. */
    {INT64_MIN, 0, INT64_MAX, 0, TIME_OTHER},
    {INT64_MAX, 0, INT64_MIN, 0, TIME_OTHER},
};

START_TEST(times_are_equal_within_their_precision)
{
    const struct stamp stamp = {.seconds = times[_i].stamp_seconds,
                                .nanoseconds = times[_i].stamp_nanoseconds};
    const struct stamp file = {.seconds = times[_i].file_seconds,
                               .nanoseconds = times[_i].file_nanoseconds};
    ck_assert_int_eq(time_compare(&stamp, &file), times[_i].relation);
}
END_TEST

static const char entry_line[] = "cbf43926  t/a";

static const struct {
    const char *text;
    struct stamp stamp;
} stamps[] = {
    {" size=9 mtime=1577934245.250000000 entry=91f50d6c",
     {.kind = STAMP_GOOD, .size = 9, .seconds = ODD, .nanoseconds = 250000000}},
    {" size=0 mtime=-2.000000001 entry=19a9dc66",
     {.kind = STAMP_GOOD, .seconds = -2, .nanoseconds = 1}},
};

START_TEST(a_stamp_is_written_as_the_manual_says)
{
    struct buffer out = {0};
    stamp_add(&out, &stamps[_i].stamp, span_of(entry_line));
    ck_assert_str_eq(buffer_string(&out), stamps[_i].text);
    buffer_free(&out);
}
END_TEST

START_TEST(a_stamp_is_read_back_for_its_own_entry_only)
{
    struct pending_stamp pending;
    ck_assert(stamp_read(stamps[_i].text, &pending));
    ck_assert_int_eq(pending.stamp.kind, stamps[_i].stamp.kind);
    ck_assert_uint_eq(pending.stamp.size, stamps[_i].stamp.size);
    ck_assert_int_eq(pending.stamp.seconds, stamps[_i].stamp.seconds);
    ck_assert_uint_eq(pending.stamp.nanoseconds, stamps[_i].stamp.nanoseconds);
    ck_assert(stamp_fits_entry(&pending, span_of(entry_line)));
    ck_assert(!stamp_fits_entry(&pending, span_of("cbf43926  t/b")));
}
END_TEST

static const char *const other_comments[] = {
    " size=9",
    " size=9 mtime=1577934245.25 entry=91f50d6c",
    " size=9 mtime=1577934245.250000000 entry=91f50d6",
    " size= mtime=1577934245.250000000 entry=91f50d6c",
    " size=18446744073709551616 mtime=1.250000000 entry=91f50d6c",
    " size=9 mtime=.250000000 entry=91f50d6c",
    " size=9 mtime=1577934245,250000000 entry=91f50d6c",
    " size=9 mtime=1577934245.250000000 91f50d6c",
    " size=9 mtime=1577934245.250000000",
    " crcsum ending",
    " crcsum add-only no more",
    " crcsum colour=blue/",
    " crcsum mount=",
    " crcsum mount=bad\\escape/",
};

START_TEST(other_comments_are_neither_stamps_nor_notes)
{
    struct pending_stamp pending;
    struct buffer name = {0};
    ck_assert(!stamp_read(other_comments[_i], &pending));
    struct note note;
    ck_assert(!note_read(other_comments[_i], &note, &name));
    buffer_free(&name);
}
END_TEST

START_TEST(a_note_keeps_any_name_on_one_line)
{
    struct buffer text = {0};
    struct buffer name = {0};
    note_add(&text, (struct note){.kind = NOTE_MOUNT, .value = "a\nb\\c "});
    ck_assert_str_eq(buffer_string(&text), " crcsum mount=a\\nb\\\\c /");
    struct note note;
    ck_assert(note_read(text.data, &note, &name));
    ck_assert_int_eq(note.kind, NOTE_MOUNT);
    ck_assert_str_eq(note.value, "a\nb\\c ");
    buffer_free(&text);
    buffer_free(&name);
}
END_TEST

void add_stamp_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "stamps");
    ADD_LOOP_TEST(tests, times_are_equal_within_their_precision, times);
    ADD_LOOP_TEST(tests, a_stamp_is_written_as_the_manual_says, stamps);
    ADD_LOOP_TEST(tests, a_stamp_is_read_back_for_its_own_entry_only, stamps);
    ADD_LOOP_TEST(tests, other_comments_are_neither_stamps_nor_notes, other_comments);
    tcase_add_test(tests, a_note_keeps_any_name_on_one_line);
}
