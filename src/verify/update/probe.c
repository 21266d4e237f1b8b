/* What an update must find out from a list's files before it may change the list. */
#include "config.h"

#include "verify/update/probe.h"

#include "list/file_time.h"
#include "verify/candidates.h"

enum {
    ENTRIES_SOUGHT = 32,
    /* So few files are tried that one matches a wrong algorithm in at most 1 of 2^this lists. */
    CERTAINTY_BITS = 10,
};

/* A majority of a sample, since a name such as README is found in many places. */
bool probe_lies_in(struct kept_list *list, struct list_base *base, struct span directory)
{
    size_t here = 0;
    size_t there = 0;
    for (size_t i = 0; i < list->old.count; i += list->old.count / ENTRIES_SOUGHT + 1) {
        const struct kept_entry *kept = list->old.each[i];
        const struct entry entry = kept_list_parse(list, kept, kept->old_line);
        if (*entry.name == '/')
            continue;
        if (list_base_has(base, entry.name, (struct name_rules){0}))
            here++;
        else if (list_base_has(base, entry.name, (struct name_rules){.directory = directory}))
            there++;
    }
    return there > here;
}

struct detection {
    struct candidates candidates;
    struct expected_crc expected;
    struct model_probe probe;
};

/* An empty file has the same CRC by many algorithms. */
static void judge(void *context, const struct job *job, const struct result *result)
{
    struct detection *detection = context;
    if (result->error || result->sums.size == 0)
        return;
    detection->probe.files_read++;
    const struct verdict verdict =
        candidates_judge(&detection->candidates, &detection->expected, job, result);
    if (verdict.settles_model)
        detection->probe.model = crc_model_find(verdict.model->name);
}

static const char *path_of(const struct kept_list *list, const struct kept_entry *kept,
                           const char *name, struct buffer *path)
{
    if (kept->root != NO_ROOT)
        return root_path_to(&list->roots->each[kept->root], kept->subpath, path);
    buffer_set(path, span_of(list->roots->base));
    path_append(path, name);
    return buffer_string(path);
}

static bool is_regular_file(const char *path)
{
    struct stat status;
    return path_stat(AT_FDCWD, path, &status, 0) == 0 && S_ISREG(status.st_mode);
}

/* One table holds both, since a size that equals a CRC by chance costs only a look. */
static void add_sizes_and_crcs(struct table *numbers, const struct entry_array *entries)
{
    for (size_t i = 0; i < entries->count; i++) {
        if (entries->each[i]->finding == FOUND_NEW) {
            table_add(numbers, &entries->each[i]->stamp.size, sizeof(uint64_t), 0);
            table_add(numbers, &entries->each[i]->crc, sizeof(uint64_t), 0);
        }
    }
}

void probe_outside_entry(struct kept_list *list, struct kept_entry *kept)
{
    const char *path = path_of(list, kept, buffer_set(&list->name, kept->subpath), &list->line);
    struct stat status;
    if (path_stat(AT_FDCWD, path, &status, 0) != 0) {
        kept->finding = path_is_absent(errno) ? FOUND_OUTSIDE_GONE : FOUND_OUTSIDE_PRESENT;
        return;
    }
    const struct stamp file = stamp_of((uint64_t)status.st_size, status.st_mtim);
    const bool has_changed =
        stamp_is_good(&kept->stamp) &&
        (file.size != kept->stamp.size || time_compare(&kept->stamp, &file) == TIME_OTHER);
    kept->finding = has_changed ? FOUND_OUTSIDE_CHANGED : FOUND_OUTSIDE_PRESENT;
}

void probe_outside_entries(struct kept_list *list)
{
    const struct entry_array *old = &list->old;
    if (!list->has_outsiders)
        return;
    struct table numbers = {0};
    add_sizes_and_crcs(&numbers, old);
    add_sizes_and_crcs(&numbers, &list->added);
    add_sizes_and_crcs(&numbers, &list->changed);
    for (size_t i = 0; numbers.count > 0 && i < old->count; i++) {
        struct kept_entry *kept = old->each[i];
        const uint64_t *number = stamp_is_good(&kept->stamp) ? &kept->stamp.size : &kept->crc;
        if (kept->finding == FOUND_OUTSIDE && table_find(&numbers, number, sizeof *number))
            probe_outside_entry(list, kept);
    }
    table_free(&numbers);
}

struct model_probe probe_model(struct kept_list *list, struct pipeline *pipeline)
{
    static const struct verify_config plain_check;
    struct detection detection = {.candidates = {.config = &plain_check, .cache = list->engines}};
    struct model_probe *probe = &detection.probe;
    const struct job_handler handler = {.report = judge, .context = &detection};
    struct buffer path = {0};
    for (size_t i = 0; i < list->old.count && !probe->model && !probe->lacked_engine; i++) {
        const struct kept_entry *kept = list->old.each[i];
        if (kept->model)
            continue;
        const struct entry entry = kept_list_parse(list, kept, kept->old_line);
        if (probe->files_read > crc_mask(entry.expected.value.width) >> CERTAINTY_BITS)
            break;
        detection.expected = entry.expected;
        const struct job job = {
            .source = {.name = path_of(list, kept, entry.name, &path),
                       .origin = ORIGIN_WALKED_LINK},
            .engines = candidates_engines(&detection.candidates, &entry.expected),
            .handler = &handler,
        };
        probe->lacked_engine = !job.engines;
        if (!probe->lacked_engine && is_regular_file(job.source.name)) {
            pipeline_submit(pipeline, &job);
            pipeline_drain(pipeline);
        }
    }
    buffer_free(&path);
    return *probe;
}
