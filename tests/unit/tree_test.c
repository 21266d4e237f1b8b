/* --exclude's globs, the normal forms of names, and where a list's names lead, as in the manual. */
#include "config.h"

#include "suites.h"
#include "tree/exclude.h"
#include "tree/list_base.h"
#include "tree/normal_name.h"

enum exclusion {
    KEPT,
    MATCHED,
    BELOW_A_MATCH, /* the glob matches a directory between the operand and the path */
};

static const struct {
    const char *glob;
    const char *operand; /* with its slash */
    const char *subpath;
    enum exclusion exclusion;
} exclusions[] = {
    /* A glob without a slash matches any name. */
    {"*.o", "top/", "a.o", MATCHED},
    {"*.o", "top/", "src/a.o", MATCHED},
    {"*.o", "top/", "a.old", KEPT},
    {"tmp", "top/", "mytmp", KEPT},
    {"tmp", "top/", "tmp/a", BELOW_A_MATCH},
    {"tmp", "top/", "src/tmp/sub/a", BELOW_A_MATCH},
    /* One with a slash matches the end of the path, from the start of a name. */
    {"src/*.o", "top/", "lib/src/a.o", MATCHED},
    {"src/*.o", "top/", "mysrc/a.o", KEPT},
    {"top/a", "top/", "a", MATCHED},
    {"src/tmp", "top/", "src/tmp/a", BELOW_A_MATCH},
    /* No wildcard matches a slash. */
    {"src/*.o", "top/", "src/sub/a.o", KEPT},
    {"a?b", "top/", "a/b", KEPT},
    {"./*.o", "top/", "src/a.o", KEPT},
    /* "./" matches only from the operand, or from the working directory. */
    {"./a", "top/", "a", MATCHED},
    {"./top/a", "top/", "a", MATCHED},
    {"./top/a", "./top/", "a", MATCHED},
    {"./a", "top/", "src/a", KEPT},
    {"./src", "top/", "src/a", BELOW_A_MATCH},
    /* An absolute one matches only below an absolute operand. */
    {"/top/a", "/top/", "a", MATCHED},
    {"/top/a", "top/", "a", KEPT},
    {"/top/a", "/mnt/top/", "a", KEPT},
    /* An operand is never left out. */
    {"top", "top/", "a", KEPT},
};

START_TEST(a_glob_leaves_out_what_it_matches_and_all_below_that)
{
    const char *each[] = {"matches nothing", exclusions[_i].glob};
    const struct excludes globs = {.globs = {.each = each, .count = 2}};
    const size_t subpath_size = strlen(exclusions[_i].subpath);
    struct buffer path = {0};
    buffer_printf(&path, "%s%s", exclusions[_i].operand, exclusions[_i].subpath);
    ck_assert_ptr_nonnull(buffer_string(&path));

    ck_assert_int_eq(exclude_matches(&globs, path.data, subpath_size),
                     exclusions[_i].exclusion == MATCHED);
    ck_assert_int_eq(exclude_covers(&globs, path.data, subpath_size),
                     exclusions[_i].exclusion != KEPT);
    ck_assert_uint_eq(strlen(path.data), path.size);
    buffer_free(&path);
}
END_TEST

START_TEST(an_operand_that_is_a_file_is_never_left_out)
{
    const char *glob = "*.o";
    char path[] = "a.o";
    ck_assert(!exclude_covers(&(struct excludes){.globs = {.each = &glob, .count = 1}}, path, 0));
}
END_TEST

static const struct {
    const char *glob, *operand;
    bool reaches;
} absolute_globs[] = {
    {"/top/a", "/top", true},      {"/top/a", "/top/", true},     {"/top/src/*.o", "/top", true},
    {"/t*/a", "/top", true},       {"/top/a", "/", true},         {"/top/a", "top", false},
    {"/top/a", ".", false},        {"/topmost/a", "/top", false}, {"/top", "/top", false},
    {"/top/a", "/top/src", false},
};

START_TEST(an_absolute_glob_reaches_only_below_an_operand_that_it_starts_with)
{
    ck_assert_int_eq(exclude_reaches_below(absolute_globs[_i].glob, absolute_globs[_i].operand),
                     absolute_globs[_i].reaches);
}
END_TEST

static const struct {
    const char *text;
    const char *other; /* what the text would match if it were a glob */
} literals[] = {
    {"a*", "ab"},
    {"a?", "ab"},
    {"[ab]", "a"},
    {"a\\b", "ab"},
};

START_TEST(a_literal_matches_only_itself)
{
    struct buffer glob = {0};
    exclude_add_literal(&glob, literals[_i].text);
    const char *each = buffer_string(&glob);
    const struct excludes globs = {.globs = {.each = &each, .count = 1}};
    ck_assert(exclude_matches(&globs, literals[_i].text, strlen(literals[_i].text)));
    ck_assert(!exclude_matches(&globs, literals[_i].other, strlen(literals[_i].other)));
    buffer_free(&glob);
}
END_TEST

enum likeness {
    DIFFERENT,
    SAME_BUT_FOR_CASE,
    SAME,
};

static const struct {
    const char *name, *other;
    enum likeness likeness;
} spellings[] = {
    {"readme", "readme", SAME},
    {"A-Z", "a-z", SAME_BUT_FOR_CASE},
    {"@", "`", DIFFERENT}, /* the neighbours of the letters have no case */
    {"[", "{", DIFFERENT},
    {"cafe", "caf\u00e9", DIFFERENT},
    /* Windows-1252, whose euro sign Latin-1 lacks. */
    {"caf\xe9", "caf\u00e9", SAME},
    {"\x80", "\u20ac", SAME},
#if HAVE_UTF8PROC
    {"caf\u00e9", "cafe\u0301", SAME},
    {"caf\xe9", "cafe\u0301", SAME},
    {"CAF\u00c9", "cafe\u0301", SAME_BUT_FOR_CASE},
#else
    {"caf\u00e9", "cafe\u0301", DIFFERENT},
    {"CAF\u00c9", "caf\u00e9", DIFFERENT},
#endif
};

static bool have_one_form(const char *name, const char *other, bool fold_case)
{
    struct normaliser normaliser = {0};
    struct buffer form = {0};
    struct buffer other_form = {0};
    ck_assert_int_eq(normalise_name(&normaliser, span_of(name), fold_case, &form), 0);
    ck_assert_int_eq(normalise_name(&normaliser, span_of(other), fold_case, &other_form), 0);
    const bool are_equal = strcmp(form.data, other_form.data) == 0;
    buffer_free(&form);
    buffer_free(&other_form);
    normaliser_free(&normaliser);
    return are_equal;
}

START_TEST(the_spellings_of_a_name_have_one_normal_form)
{
    const bool fold_case = true;
    const bool keep_case = false;
    ck_assert_int_eq(have_one_form(spellings[_i].name, spellings[_i].other, keep_case),
                     spellings[_i].likeness == SAME);
    ck_assert_int_eq(have_one_form(spellings[_i].name, spellings[_i].other, fold_case),
                     spellings[_i].likeness != DIFFERENT);
}
END_TEST

enum list_kind {
    SFV_FILE,
    SFV_STREAM,
    OTHER_FILE,
};

static const struct {
    const char *list;
    enum list_kind kind;
    const char *name, *path;
} places[] = {
    {"disk/l.sfv", SFV_FILE, "a", "disk/a"},
    {"/mnt/disk/l.sfv", SFV_FILE, "sub/a", "/mnt/disk/sub/a"},
    {"l.sfv", SFV_FILE, "a", "a"},
    {"disk/l.sfv", SFV_FILE, "/a", "/a"},
    {"disk/l.sfv", SFV_FILE, "-", "-"},
    {"disk/l.crc", OTHER_FILE, "a", "a"},
    /* A pipe, and standard input under its other names. */
    {"disk/fifo", SFV_STREAM, "a", "a"},
    {"/dev/stdin", SFV_FILE, "a", "a"},
    {"/dev/fd/0", SFV_FILE, "a", "a"},
    {"/proc/self/fd/0", SFV_FILE, "a", "a"},
};

START_TEST(only_the_names_in_an_sfv_file_are_relative_to_the_list)
{
    struct list_base base;
    struct buffer path = {0};
    list_base_start(&base, places[_i].list, places[_i].kind == SFV_STREAM);
    const struct name_rules rules = {
        .directory = places[_i].kind == OTHER_FILE ? span_of("") : base.own_directory};
    const size_t base_size = list_base_path(places[_i].name, rules, &path);
    ck_assert_pstr_eq(buffer_string(&path), places[_i].path);
    ck_assert_str_eq(path.data + base_size, places[_i].name);
    buffer_free(&path);
    list_base_free(&base);
}
END_TEST

void add_tree_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "excludes");
    ADD_LOOP_TEST(tests, a_glob_leaves_out_what_it_matches_and_all_below_that, exclusions);
    tcase_add_test(tests, an_operand_that_is_a_file_is_never_left_out);
    ADD_LOOP_TEST(tests, an_absolute_glob_reaches_only_below_an_operand_that_it_starts_with,
                  absolute_globs);
    ADD_LOOP_TEST(tests, a_literal_matches_only_itself, literals);

    tests = add_case(suite, "listed names");
    ADD_LOOP_TEST(tests, the_spellings_of_a_name_have_one_normal_form, spellings);
    ADD_LOOP_TEST(tests, only_the_names_in_an_sfv_file_are_relative_to_the_list, places);
}
