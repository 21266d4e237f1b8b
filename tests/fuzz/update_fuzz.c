/* Fuzzes the loading and saving of an update. The first byte picks the name of the list. */
#include "config.h"

#include "verify/update/kept_list.h"
#include "verify/update/plan.h"

#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

struct loaded {
    struct source file;
    struct input input;
    struct list_source source;
    struct kept_list list;
    struct plan plan;
};

/* The steps of run_update, for an update without paths. False if it would refuse the list. */
static bool load(struct loaded *loaded, const char *name, int fd)
{
    static struct engine_cache engines = {.kernel = "portable"};
    static const struct read_config whole;
    static const struct walk_config walk;
    static const struct verify_config policy;
    struct kept_list *list = &loaded->list;
    *loaded = (struct loaded){
        .file.name = name,
        .list = {.engines = &engines,
                 .scope = &loaded->plan.scope,
                 .roots = &loaded->plan.scope.roots},
    };
    list_source_init(&loaded->source, &loaded->file, &loaded->input, (struct list_options){0});
    REQUIRE(lseek(fd, 0, SEEK_SET) == 0);
    REQUIRE(input_borrow(&loaded->input, &whole, &loaded->file, fd) == 0);
    REQUIRE(list_survey(&loaded->source) == 0);
    const bool ignores_missing = true;
    if (is_problem(kept_list_read(list, &loaded->source, ignores_missing)))
        return false;
    for (size_t i = 0; i < list->old.count; i++) {
        const struct kept_entry *kept = list->old.each[i];
        REQUIRE(kept_list_parse(list, kept, kept->old_line).expected.value.crc == kept->crc);
    }
    const struct update_request request = {
        .list_directory = ".",
        .walk = &walk,
        .policy = &policy,
        .is_sfv = list->format.layout == LAYOUT_SFV,
    };
    if (plan_make(&loaded->plan, &loaded->source, &request) != 0)
        return false;
    kept_list_assign_roots(list, &loaded->source);
    plan_take_spellings(&loaded->plan);
    plan_record_paths(&loaded->plan);
    list->model = list->model ? list->model : crc_model_find("crc32");
    return list->width == 0 || list->width == list->model->width;
}

static void unload(struct loaded *loaded)
{
    kept_list_free(&loaded->list);
    list_source_free(&loaded->source);
    scope_free(&loaded->plan.scope);
    arena_free(&loaded->plan.arena);
    free(loaded->plan.list_directory);
}

/* It ignores their order. */
static uint64_t sum_of_entries(struct kept_list *list)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < list->old.count; i++) {
        const struct entry entry =
            kept_list_parse(list, list->old.each[i], list->old.each[i]->old_line);
        sum += table_hash(entry.name, strlen(entry.name)) ^ entry.expected.value.crc;
    }
    return sum;
}

static void empty_file(int fd)
{
    REQUIRE(ftruncate(fd, 0) == 0 && lseek(fd, 0, SEEK_SET) == 0);
}

/* Whatever an update takes, it saves as a sealed list with the same entries. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"l", "l.sfv", "l.cksum", "l.crc"};
    if (size == 0)
        return 0;
    const char *name = names[*data & 3];
    const int fd = open(name, O_RDWR | O_CREAT, 0600);
    empty_file(fd);
    REQUIRE(write(fd, data + 1, size - 1) == (ssize_t)(size - 1));
    struct loaded first;
    if (load(&first, name, fd)) {
        struct kept_entry **ordered = kept_list_ordered(&first.list);
        empty_file(fd);
        REQUIRE(kept_list_write(&first.list, ordered, &(struct replacement){.temporary_fd = fd}) ==
                0);
        free(ordered);
        struct loaded second;
        REQUIRE(load(&second, name, fd) && second.list.seal == SEAL_FITS);
        REQUIRE(sum_of_entries(&second.list) == sum_of_entries(&first.list));
        unload(&second);
    }
    unload(&first);
    REQUIRE(close(fd) == 0);
    return 0;
}
