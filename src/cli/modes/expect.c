/* --expect: verifies inputs against one value, and explains a mismatch. */
#include "config.h"

#include "base/sizes.h"
#include "cli/modes/modes.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/sources/combine.h"
#include "cli/sources/inputs.h"
#include "verify/candidates.h"
#include "verify/composite.h"

#include <inttypes.h>

enum {
    MOST_TO_REREAD = 64 * MEBIBYTE, /* it is read once for each CRC of its width */
    SMALLEST_S3_PART = 5 * MEBIBYTE,
};

struct expect {
    struct run *run;
    struct candidates candidates;
};

static void show_values(const struct value *expected, const struct job *job,
                        const struct sums *sums)
{
    struct buffer text = {0};
    value_add(&text, expected);
    for (size_t i = 0; i < job->engines->count; i++) {
        const struct value found = value_found(expected, job->engines, sums, i);
        buffer_printf(&text, "%s %s gives ", i == 0 ? ", but" : " and",
                      model_title(&job->engines->each[i]->model));
        value_add(&text, &found);
    }
    message("%s: expected %s", quoted(job->source.name), output_string(&text));
    buffer_free(&text);
}

static void hint_if_near(const struct value *expected, const char *name,
                         const struct crc_engine *engine, uint64_t crc, uint64_t size)
{
    const struct crc_model *model = &engine->model;
    const uint64_t decimal =
        expected->notation == NOTATION_HEX ? number_change_base(expected->crc, 16, 10) : 0;
    const uint64_t swapped = __builtin_bswap64(crc) >> (64 - 8 * crc_bytes(model->width));
    if (crc == expected->crc)
        message("%s: hint: -a %s gives that value", quoted(name), model_title(model));
    else if (swapped == expected->crc)
        message("%s: hint: %s gives that value with its bytes swapped", quoted(name),
                model_title(model));
    else if (decimal > 0 && value_as_cksum(engine, crc, size) == decimal)
        message("%s: hint: those digits were read as hex; in decimal they are what %s gives, "
                "0x%0*" PRIx64,
                quoted(name), model_title(model), (int)value_hex_digits(model->width), crc);
}

static bool was_tried(const struct job *job, const struct crc_model *model)
{
    for (size_t i = 0; i < job->engines->count; i++)
        if (job->engines->each[i]->model.name == model->name)
            return true;
    return false;
}

static void try_other_models(struct run *run, const struct value *expected, const struct job *job,
                             const struct result *result)
{
    static struct crc_engine engine;
    const struct job again = {job->source, &(struct engine_list){1, {&engine}}, job->handler};
    for (const struct crc_model *model = crc_catalogue; model < crc_catalogue + crc_catalogue_size;
         model++) {
        if (crc_bytes(model->width) != crc_bytes(expected->width) || was_tried(job, model) ||
            crc_engine_init(&engine, model, NULL) != CRC_OK || !job_rewind(job, result))
            continue;
        struct read_config config = run->read;
        config.tee.write = NULL;
        struct input input;
        struct result other;
        const bool is_open = job_open(&again, &config, true, NULL, &input, &other) == JOB_OPEN;
        if (is_open)
            job_read(&again, &input, pipeline_main_worker(run->pipeline), &other);
        if (is_open && !other.error)
            hint_if_near(expected, job->source.name, &engine, other.sums.crcs[0], other.sums.size);
        result_free(&other);
    }
}

static void explain(struct run *run, const struct value *expected, const struct job *job,
                    const struct result *result)
{
    if (run->read.parts.keeps_prefixes && result->sums.part_count == 0) {
        message("%s: no part size in whole MiB gives that composite of %" PRIu64
                " parts; if you know the size, give --part-size",
                quoted(job->source.name), expected->parts);
        return;
    }
    show_values(expected, job, &result->sums);
    for (size_t i = 0; i < job->engines->count; i++) {
        const uint64_t crc = value_found(expected, job->engines, &result->sums, i).crc;
        if (crc != expected->crc)
            hint_if_near(expected, job->source.name, job->engines->each[i], crc, result->sums.size);
    }
    if (expected->notation == NOTATION_BASE64 && expected->width == 32 &&
        result->sums.size > SMALLEST_S3_PART && run->read.parts.size == 0 &&
        !run->settings->combine)
        message(
            "%s: hint: if it was uploaded to Amazon S3 in parts, give --part-size, or the value "
            "with its count of parts",
            quoted(job->source.name));
    if (expected->parts == 0 && result->sums.size <= MOST_TO_REREAD)
        try_other_models(run, expected, job, result);
}

/* Makes the sums those of the part size that fits, or leaves them without parts. */
static void seek_part_size(const struct run *run, const struct value *expected,
                           const struct job *job, struct sums *sums)
{
    for (size_t i = 0; i < job->engines->count; i++) {
        const uint64_t size = composite_find_part_size(job->engines, i, sums, run->read.parts.size,
                                                       expected->parts, expected->crc);
        if (size == 0)
            continue;
        sums->part_count = expected->parts;
        sums->folded[i] = expected->crc;
        warning("%s: the part size is %" PRIu64 " MiB%s (--part-size=%" PRIu64 "M)",
                quoted(job->source.name), size / MEBIBYTE, expected->parts == 1 ? " or more" : "",
                size / MEBIBYTE);
        return;
    }
    sums->part_count = 0;
}

static void report(void *context, const struct job *job, const struct result *original)
{
    struct expect *expect = context;
    struct run *run = expect->run;
    struct expected_crc expected = run->settings->verify.expected;
    struct result result = *original;
    uint64_t folded[FEW_ENGINES] = {0};
    if (!result.error)
        result.sums.folded =
            memcpy(folded, result.sums.folded, job->engines->count * sizeof *folded);
    if (run->read.parts.keeps_prefixes && !result.error)
        seek_part_size(run, &expected.value, job, &result.sums);
    /* S3 shows some composites without their count, so a plain value may be one. */
    for (size_t i = 0; i < job->engines->count && expected.value.parts == 0; i++)
        if (folded[i] == expected.value.crc)
            expected.value.parts = result.sums.part_count;

    const struct verdict verdict = candidates_judge(&expect->candidates, &expected, job, &result);
    run_verdict(run, &verdict);
    if (verdict.kind == VERDICT_FAILED && output_shows(VERBOSITY_QUIET))
        explain(run, &expected.value, job, &result);
}

void run_expect(struct run *run)
{
    const struct verify_config *config = &run->settings->verify;
    struct expect expect = {run, {config, &run->engines}};
    (run->settings->combine ? combine_sources : submit_sources)(
        run, run_require(run, candidates_engines(&expect.candidates, &config->expected)),
        &(struct job_handler){report, &expect});
}
