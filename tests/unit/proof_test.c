/* A save is refused unless it is proved. Each row plants one fault of an update, or none. */
#include "config.h"

#include "suites.h"
#include "verify/update/plan.h"
#include "verify/update/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define OLD_TEXT "00000001  a\n00000002  b\n"

enum {
    CRC_OF_A = 1,
    OTHER_CRC = 3,
};

enum policy {
    PLAIN,
    ACCEPTS,
    MAY_CHANGE,
};

#define DECIDED(what, why)                                                                         \
    {                                                                                              \
        .action = ACTION_##what, .verdict = VERDICT_##why                                          \
    }
#define KEPT DECIDED(KEEP, IGNORED)

/* Each has the decisions on the entry "a" and on a new file, which "a" may have moved to. */
static const struct {
    struct decision entry, file;
    enum policy policy;
    bool file_has_other_crc, writer_skips_b, is_proved;
} saves[] = {
    {.entry = KEPT, .file = DECIDED(ADD, ADDED), .is_proved = true},
    {.entry = DECIDED(RESTAMP, OK), .file = KEPT, .is_proved = true},
    {.entry = DECIDED(DROP, MOVE_RECORDED), .file = DECIDED(ADD, IGNORED), .is_proved = true},
    {.entry = DECIDED(DROP, REMOVED), .file = KEPT, .policy = ACCEPTS, .is_proved = true},
    {.entry = DECIDED(DROP, REMOVED), .file = KEPT, .policy = MAY_CHANGE, .is_proved = true},
    {.entry = DECIDED(REPLACE, UPDATED), .file = KEPT, .policy = ACCEPTS, .is_proved = true},

    {.entry = KEPT, .file = KEPT, .writer_skips_b = true},
    {.entry = DECIDED(DROP, REMOVED), .file = KEPT},
    {.entry = DECIDED(REPLACE, UPDATED), .file = KEPT},
    {.entry = DECIDED(DROP, IGNORED), .file = KEPT, .policy = ACCEPTS},
    {.entry = DECIDED(REPLACE, OK), .file = KEPT, .policy = ACCEPTS},
    {.entry = DECIDED(KEEP, REMOVED), .file = KEPT, .policy = ACCEPTS},
    {.entry = DECIDED(DROP, MOVE_RECORDED), .file = KEPT},
    {.entry = DECIDED(DROP, MOVE_RECORDED),
     .file = DECIDED(ADD, IGNORED),
     .file_has_other_crc = true},
    {.entry = KEPT, .file = DECIDED(ADD, IGNORED)},
    {.entry = KEPT, .file = DECIDED(KEEP, ADDED)},
};

/* Each test has a process of its own. */
static struct plan plan;
static struct engine_cache engines;
static struct kept_list list = {
    .engines = &engines, .scope = &plan.scope, .roots = &plan.scope.roots};
static struct replacement file;
static struct list_source source;

static void load(const struct verify_config *policy)
{
    static const struct source named = {.name = "list"};
    static const struct read_config whole;
    static struct input input;
    static const char *here = ".";
    FILE *stream = fopen("list", "w");
    ck_assert(stream && fputs(OLD_TEXT, stream) >= 0 && fclose(stream) == 0);
    ck_assert_int_eq(replacement_lock(&file, "list"), 0);
    ck_assert_int_eq(input_borrow(&input, &whole, &named, file.fd), 0);
    list_source_init(&source, &named, &input, (struct list_options){0});
    ck_assert(!is_problem(kept_list_read(&list, &source, false)));
    const struct update_request request = {
        .file = &file,
        .paths = {.each = &here, .count = 1},
        .walk = &(struct walk_config){0},
        .policy = policy,
        .has_paths = true,
    };
    ck_assert_int_eq(plan_make(&plan, &list, &source, &(struct location){0}, &request), 0);
    list.model = crc_model_find("crc32");
}

static struct found_file *add_file(struct kept_name name, struct kept_entry *entry, uint64_t crc)
{
    struct found_file *found = kept_list_add_file(&list, name, entry);
    found->crc = crc;
    found->stamp.kind = STAMP_GOOD;
    return found;
}

START_TEST(a_list_is_replaced_only_if_each_difference_has_its_verdict_and_its_permission)
{
    char directory[] = "proof-XXXXXX";
    ck_assert(mkdtemp(directory) && chdir(directory) == 0);
    const char *glob = saves[_i].policy == MAY_CHANGE ? "a" : "b";
    const struct verify_config policy = {
        .accepts = saves[_i].policy == ACCEPTS,
        .may_change = {.each = &glob, .count = 1},
    };
    load(&policy);
    struct kept_entry *entry = list.entries.each[0];
    const struct kept_name first = {.subpath = span_of("0"), .rank = entry->name.rank};
    entry->file = add_file(entry->name, entry, OTHER_CRC);
    entry->partner = add_file(first, NULL, saves[_i].file_has_other_crc ? OTHER_CRC : CRC_OF_A);
    entry->decision = saves[_i].entry;
    entry->partner->decision = saves[_i].file;
    list.entries.each[1]->decision = (struct decision)KEPT;
    struct row *rows = kept_list_rows(&list);
    if (saves[_i].writer_skips_b)
        rows[2] = (struct row){0};

    const int error = store_list(&list, rows, &policy, &file);
    free(rows);
    replacement_free(&file);
    struct stat status;
    ck_assert(stat("list", &status) == 0 && unlink("list") == 0);
    ck_assert(chdir("..") == 0 && rmdir(directory) == 0);
    ck_assert_int_eq(error, saves[_i].is_proved ? 0 : ERROR_WOULD_LOSE);
    ck_assert_int_eq((size_t)status.st_size != strlen(OLD_TEXT), saves[_i].is_proved);
}
END_TEST

void add_proof_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "the proof of a save");
    ADD_LOOP_TEST(tests,
                  a_list_is_replaced_only_if_each_difference_has_its_verdict_and_its_permission,
                  saves);
}
