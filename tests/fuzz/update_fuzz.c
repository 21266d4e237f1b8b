/* Fuzzes the loading and saving of an update. The first byte picks the name of the list. */
#include "config.h"

#include "verify/update/plan.h"
#include "verify/update/store.h"

#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

struct loaded {
    struct source named;
    struct replacement file;
    struct input input;
    struct list_source source;
    struct location location;
    struct kept_list list;
    struct plan plan;
};

static const struct verify_config policy;

/* The steps of run_update, for an update without paths. False if it would refuse the list. */
static bool load(struct loaded *loaded, const char *name)
{
    static struct engine_cache engines = {.kernel = "portable"};
    static const struct read_config whole;
    static const struct walk_config walk;
    struct kept_list *list = &loaded->list;
    *loaded = (struct loaded){
        .named.name = name,
        .list = {.engines = &engines,
                 .scope = &loaded->plan.scope,
                 .roots = &loaded->plan.scope.roots},
    };
    REQUIRE(replacement_lock(&loaded->file, name) == 0);
    list_source_init(&loaded->source, &loaded->named, &loaded->input, (struct list_options){0});
    REQUIRE(input_borrow(&loaded->input, &whole, &loaded->named, loaded->file.fd) == 0);
    REQUIRE(list_survey(&loaded->source) == 0);
    REQUIRE(location_find(&loaded->location, &loaded->source, false) == 0);
    const bool ignores_missing = true;
    if (is_problem(kept_list_read(list, &loaded->source, ignores_missing)))
        return false;
    for (size_t i = 0; i < list->entries.count; i++)
        REQUIRE(kept_list_value(list, list->entries.each[i]).crc == list->entries.each[i]->crc);
    const struct update_request request = {.file = &loaded->file, .walk = &walk, .policy = &policy};
    if (plan_make(&loaded->plan, list, &loaded->source, &loaded->location, &request) != 0)
        return false;
    plan_record(&loaded->plan, false);
    list->model = list->model ? list->model : crc_model_find("crc32");
    return list->width == 0 || list->width == list->model->width;
}

static void unload(struct loaded *loaded)
{
    replacement_free(&loaded->file);
    kept_list_free(&loaded->list);
    list_source_free(&loaded->source);
    location_free(&loaded->location);
    scope_free(&loaded->plan.scope);
    free(loaded->plan.list_directory);
}

/* It ignores their order. */
static uint64_t sum_of_entries(struct kept_list *list)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < list->entries.count; i++) {
        const struct entry entry = kept_list_parse(list, list->entries.each[i]);
        sum += table_hash(entry.name, strlen(entry.name)) ^ entry.expected.value.crc;
    }
    return sum;
}

/* Whatever an update takes, it proves, and saves as a sealed list with the same entries. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"l", "l.sfv", "l.cksum", "l.crc"};
    if (size == 0)
        return 0;
    const char *name = names[*data & 3];
    const int fd = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    REQUIRE(write(fd, data + 1, size - 1) == (ssize_t)(size - 1) && close(fd) == 0);
    struct loaded loaded;
    if (load(&loaded, name)) {
        for (size_t i = 0; i < loaded.list.entries.count; i++)
            loaded.list.entries.each[i]->decision.verdict = VERDICT_IGNORED;
        struct row *rows = kept_list_rows(&loaded.list);
        REQUIRE(store_list(&loaded.list, rows, &policy, &loaded.file) == 0);
        free(rows);
        const uint64_t sum = sum_of_entries(&loaded.list);
        unload(&loaded);
        REQUIRE(load(&loaded, name) && loaded.list.seal == SEAL_FITS);
        REQUIRE(sum_of_entries(&loaded.list) == sum);
    }
    unload(&loaded);
    return 0;
}
