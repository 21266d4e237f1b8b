/* argv -> settings. Each test runs in a process of its own, so getopt starts afresh. */
#include "config.h"

#include "cli/options/options.h"
#include "suites.h"

#include <unistd.h>

static struct settings settings;
static struct buffer error;

/* The words are separated by spaces. */
static bool parse(const char *words)
{
    static struct buffer line;
    static char *argv[16];
    int argc = 0;
    buffer_printf(&line, "crcsum %s", words);
    for (char *word = strtok(line.data, " "); word; word = strtok(NULL, " "))
        argv[argc++] = word;
    return options_parse(&settings, argc, argv, &error);
}

static const struct {
    const char *words;
    enum mode mode;
    enum verbosity verbosity;
    const char *model;
} accepted[] = {
    {"", MODE_SUM, VERBOSITY_NORMAL, "crc32"},
    {"-a crc32 -a xmodem", MODE_SUM, VERBOSITY_NORMAL, "crc16-xmodem"},
    {"--cksum", MODE_SUM, VERBOSITY_NORMAL, "crc32-cksum"},
    {"--keyslot", MODE_LINES, VERBOSITY_NORMAL, "crc16-xmodem"},
    {"--check --status --quiet", MODE_CHECK, VERBOSITY_QUIET, "crc32"},
    {"-c --quiet -w", MODE_CHECK, VERBOSITY_WARN, "crc32"},
    {"--expect=31c3 --status", MODE_EXPECT, VERBOSITY_STATUS, "crc32"},
    {"--list-kernels -a crc32c", MODE_LIST_KERNELS, VERBOSITY_NORMAL, "crc32c"},
};

START_TEST(options_choose_mode_verbosity_and_model)
{
    ck_assert(parse(accepted[_i].words));
    ck_assert_int_eq(settings.mode, accepted[_i].mode);
    ck_assert_int_eq(settings.verbosity, accepted[_i].verbosity);
    ck_assert_str_eq(settings.model->name, accepted[_i].model);
    options_free(&settings);
}
END_TEST

static const char *const refused[][2] = {
    {"--tag --sfv", "the --sfv option is meaningless with --tag"},
    {"-L", "meaningful only with --recursive, --audit or --update"},
    {"--length=1X", "--length needs a size"},
    {"--sfv -a crc32c", "--sfv is always crc32"},
    {"--string=a b", "extra operand 'b'"},
    {"-a crc32 --expect=McM=", "no value of crc32"},
};

START_TEST(a_refusal_is_returned_with_its_cause)
{
    ck_assert(!parse(refused[_i][0]));
    ck_assert_msg(strstr(buffer_string(&error), refused[_i][1]), "%s", error.data);
    options_free(&settings);
}
END_TEST

START_TEST(arguments_become_values)
{
    ck_assert(parse("--offset=0x10 --length=-2K -j 3 --part-size=1MB --hex=3132 --string=x -z"));
    ck_assert(settings.read.range.offset == 16 && settings.read.range.tail == 2048);
    ck_assert(!settings.read.range.has_length && settings.format.line_end == '\0');
    ck_assert(settings.read.jobs == 3 && settings.read.parts.size == 1000000);
    ck_assert(settings.source_count == 2 && settings.sources[0].literal.size == 2);
    ck_assert_mem_eq(settings.sources[0].literal.data, "12", 2);
    ck_assert_mem_eq(settings.sources[1].literal.data, "x", 1);
    options_free(&settings);
}
END_TEST

START_TEST(parsing_changes_no_directory)
{
    char before[4096];
    char after[4096];
    ck_assert(getcwd(before, sizeof before) && parse("-C / -C gone") &&
              getcwd(after, sizeof after));
    ck_assert_str_eq(before, after);
    ck_assert_uint_eq(settings.directories.count, 2);
    options_free(&settings);
}
END_TEST

void add_options_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "options");
    ADD_LOOP_TEST(tests, options_choose_mode_verbosity_and_model, accepted);
    ADD_LOOP_TEST(tests, a_refusal_is_returned_with_its_cause, refused);
    tcase_add_test(tests, arguments_become_values);
    tcase_add_test(tests, parsing_changes_no_directory);
}
