/* The list reader and its text layer. Only the files "c" and "d" exist. */
#include "config.h"

#include "base/sizes.h"
#include "list/reader/reader.h"
#include "suites.h"

#include <inttypes.h>

#define BYTES(text) text, sizeof(text) - 1

/*
 * The outcome has a word for each line: its number, then the entry, or "#" for a comment, "?" for
 * a malformed line, or "~" for one that is only an aside.
 */
static const struct {
    struct span list;
    const char *outcome;
    enum text_status status;
} lists[] = {
    {{BYTES("# x\n\ncbf43926  c\njunk\n; y\n")}, "1# 3c=cbf43926 4? 5# ", TEXT_OK},
    {{BYTES("title\ncbf43926  c\ntitle\n")}, "1~ 2c=cbf43926 3? ", TEXT_OK},
    {{BYTES("; x\r\nc CBF43926\r\nd 352441C2")}, "1# 2c=cbf43926 3d=352441c2 ", TEXT_OK},
    {{BYTES("20240101 x CBF43926\nd 352441C2\n")}, "120240101 x=cbf43926 2d=352441c2 ", TEXT_OK},
    {{BYTES("930766865 9 c\rCRC32 (d) = 352441c2\r")}, "1c=377a6011 2d=352441c2 ", TEXT_OK},
    {{BYTES("cbf43926  a\nb\0\0")}, "1a=cbf43926 2? ", TEXT_OK},
    {{BYTES("cbf43926  c\0\0")}, "1c=cbf43926 2? ", TEXT_OK},
    {{BYTES("\xef\xbb\xbf\\31c3  a\\nb\n\x1a")}, "1a\nb=31c3 ", TEXT_OK},
    {{BYTES("# made\r\r\nc CBF43926\r\r\n")}, "1# 2c=cbf43926 ", TEXT_OK},
    {{BYTES("cbf43926  c\nx CBF43926\nd 20240101\nx 20240101\n")},
     "1c=cbf43926 2? 3? 4? ",
     TEXT_OK},
    {{BYTES("cbf43926  c\n# y\r00000001  x\n# y\rz\n")}, "1c=cbf43926 2? 3# ", TEXT_OK},
    {{BYTES("930766865 9 c\n4294967295 0")}, "1c=377a6011 2? ", TEXT_OK},
    {{BYTES("a6216d9  x\nf56a27  x\n12  x\n12  c\n")}, "1x=a6216d9 2x=f56a27 3? 4c=12 ", TEXT_OK},
    {{BYTES("\xff\xfe;\0\n\0x")}, "1# ", TEXT_BAD_UTF16},
};

static bool log_line(void *log, const struct list_line *line)
{
    static const char marks[] = {
        [LINE_COMMENT] = '#',
        [LINE_MALFORMED] = '?',
        [LINE_ASIDE] = '~',
    };
    if (line->kind == LINE_ENTRY)
        buffer_printf(log, "%" PRIu64 "%s=%" PRIx64 " ", line->number, line->entry.name,
                      line->entry.expected.value.crc);
    else
        buffer_printf(log, "%" PRIu64 "%c ", line->number, marks[line->kind]);
    return true;
}

static bool exists(void *log, const char *name, enum layout layout)
{
    (void)log, (void)layout;
    return strcmp(name, "c") == 0 || strcmp(name, "d") == 0;
}

START_TEST(every_line_has_one_outcome_however_the_blocks_fall)
{
    for (size_t block_size = 1; block_size <= lists[_i].list.size; block_size++) {
        struct buffer log = {0};
        struct reader reader;
        const struct list_context context = {.name = "l", .exists = exists};
        reader_start(&reader, context, LAYOUT_UNDECIDED, log_line, &log);
        enum text_status status = TEXT_OK;
        struct span rest = lists[_i].list;
        for (size_t size = 1; size > 0 && status == TEXT_OK; rest = span_after(rest, size)) {
            size = (size_t)smaller(rest.size, block_size);
            status = reader_feed(&reader, span_at(rest.data, size));
        }
        reader_finish(&reader);
        ck_assert_int_eq(status, lists[_i].status);
        ck_assert_str_eq(buffer_string(&log), lists[_i].outcome);
        buffer_free(&log);
    }
}
END_TEST

START_TEST(a_record_is_too_long_as_soon_as_its_blocks_pass_the_limit)
{
    struct records records = {.end = '\n', .limit = 5};
    struct span first = span_of("abc");
    struct span second = span_of("def");
    struct span record;
    ck_assert_int_eq(records_next(&records, &first, &record), RECORD_NEEDS_MORE);
    ck_assert_int_eq(records_next(&records, &second, &record), RECORD_TOO_LONG);
    records_free(&records);
}
END_TEST

void add_reader_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "reader");
    ADD_LOOP_TEST(tests, every_line_has_one_outcome_however_the_blocks_fall, lists);
    tcase_add_test(tests, a_record_is_too_long_as_soon_as_its_blocks_pass_the_limit);
}
