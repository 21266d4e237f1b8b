/* The order of paths, and which of an update's roots a listed name lies under. */
#include "config.h"

#include "os/path.h"
#include "suites.h"
#include "tree/roots.h"

#include <stdlib.h>
#include <unistd.h>

static const char *const in_walk_order[] = {
    "", "B", "a", "a/b/c", "a/b.c", "a/x", "a\x01", "a b", "a-b", "a.txt", "a0", "z", "\xc3\xa9",
};

START_TEST(paths_compare_in_the_order_of_a_walk)
{
    for (int other = 0; other < (int)(sizeof in_walk_order / sizeof *in_walk_order); other++) {
        const int order = path_compare(span_of(in_walk_order[_i]), span_of(in_walk_order[other]));
        ck_assert_int_eq(order < 0, _i < other);
        ck_assert_int_eq(order > 0, _i > other);
    }
}
END_TEST

static const struct {
    const char *path, *directory;
    bool is_within;
} nestings[] = {
    {"a/b", "a", true}, {"a", "a", true},   {"a/b", "a/", true}, {"/a", "/", true},
    {"a", "", true},    {"ab", "a", false}, {"a", "a/b", false}, {"a.txt", "a", false},
};

START_TEST(a_path_is_within_a_directory_only_at_a_slash)
{
    ck_assert_int_eq(path_is_within(span_of(nestings[_i].path), span_of(nestings[_i].directory)),
                     nestings[_i].is_within);
}
END_TEST

/* Beside tree/inner and far/sub lie two links: near -> tree, and tree/away -> ../far/sub. */
static const struct {
    const char *name;
    const char *root; /* NULL for none */
    const char *subpath;
} locations[] = {
    {"tree/a", "tree/", "a"},
    {"./tree//x/./a", "tree/", "x/a"},
    {"tree/inner/a", "tree/inner/", "a"},
    {"tree/inner/../a", "tree/", "a"},
    {"tree/innermost", "tree/", "innermost"},
    {"near/a", "tree/", "a"},
    {"far/../tree/a", "tree/", "a"},
    {"tree/gone/../a", "tree/", "gone/../a"},
    {"tree/away/../a", NULL, NULL},
    {"trees/a", NULL, NULL},
    {"/a", NULL, NULL},
};

static char scratch[] = "/tmp/crcsum-test.XXXXXX";
static const char *const directories[] = {"tree", "tree/inner", "far", "far/sub"};

static void make_tree(void)
{
    ck_assert_ptr_nonnull(mkdtemp(scratch));
    ck_assert_int_eq(chdir(scratch), 0);
    for (size_t i = 0; i < sizeof directories / sizeof *directories; i++)
        ck_assert_int_eq(mkdir(directories[i], 0700), 0);
    ck_assert_int_eq(symlink("tree", "near"), 0);
    ck_assert_int_eq(symlink("../far/sub", "tree/away"), 0);
}

static void remove_tree(void)
{
    ck_assert_int_eq(unlink("near"), 0);
    ck_assert_int_eq(unlink("tree/away"), 0);
    for (size_t i = sizeof directories / sizeof *directories; i-- > 0;)
        ck_assert_int_eq(rmdir(directories[i]), 0);
    ck_assert_int_eq(rmdir(scratch), 0);
}

START_TEST(a_name_lies_under_the_innermost_root_that_it_really_leads_to)
{
    struct roots roots;
    ck_assert_int_eq(roots_start(&roots, "."), 0);
    roots_add(&roots, "tree");
    roots_add(&roots, "tree/inner");
    const char *subpath = NULL;
    const struct root *root = roots_locate(&roots, locations[_i].name, &subpath);
    ck_assert_pstr_eq(root ? root->path : NULL, locations[_i].root);
    ck_assert_pstr_eq(subpath, locations[_i].subpath);
    roots_free(&roots);
}
END_TEST

void add_path_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "paths");
    ADD_LOOP_TEST(tests, paths_compare_in_the_order_of_a_walk, in_walk_order);
    ADD_LOOP_TEST(tests, a_path_is_within_a_directory_only_at_a_slash, nestings);

    tests = add_case(suite, "roots");
    tcase_add_checked_fixture(tests, make_tree, remove_tree);
    ADD_LOOP_TEST(tests, a_name_lies_under_the_innermost_root_that_it_really_leads_to, locations);
}
