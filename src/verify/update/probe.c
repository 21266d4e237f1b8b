/* Tries a sample of a list's files. */
#include "config.h"

#include "verify/update/probe.h"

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
    for (size_t i = 0; i < list->entries.count; i += list->entries.count / ENTRIES_SOUGHT + 1) {
        const struct kept_entry *kept = list->entries.each[i];
        const struct entry entry = kept_list_parse(list, kept);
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

static bool is_regular_file(const char *path)
{
    struct stat status;
    return path_stat(AT_FDCWD, path, &status, 0) == 0 && S_ISREG(status.st_mode);
}

struct model_probe probe_model(struct kept_list *list, struct pipeline *pipeline)
{
    static const struct verify_config plain_check;
    struct detection detection = {.candidates = {.config = &plain_check, .cache = list->engines}};
    struct model_probe *probe = &detection.probe;
    const struct job_handler handler = {.report = judge, .context = &detection};
    struct buffer path = {0};
    for (size_t i = 0; i < list->entries.count && !probe->model && !probe->lacked_engine; i++) {
        const struct kept_entry *kept = list->entries.each[i];
        if (kept->model)
            continue;
        const struct entry entry = kept_list_parse(list, kept);
        if (probe->files_read > crc_mask(entry.expected.value.width) >> CERTAINTY_BITS)
            break;
        detection.expected = entry.expected;
        const struct job job = {
            .source = {.name = kept_list_path(list, &kept->name, &path),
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
