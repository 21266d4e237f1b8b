/* --expect: verifies inputs against one value, and explains a mismatch. */
#include "config.h"

#include "base/sizes.h"
#include "cli/modes/combine.h"
#include "cli/modes/modes.h"
#include "cli/options/algorithm.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "verify/candidates.h"
#include "verify/composite.h"

#include <inttypes.h>

enum {
    MOST_TO_REREAD = 64 * MEBIBYTE /* it is read once for each CRC of its width */
};

struct expect {
    struct run run;
    struct verifier verifier;
};

static void show_values(const struct value *expected, const struct job *job,
                        const struct result *result)
{
    struct buffer text = {0};
    value_add(&text, expected);
    for (size_t i = 0; i < job->engines.count; i++) {
        const struct value found = verify_found(expected, job, result, i);
        buffer_add_string(&text, i == 0 ? ", but " : " and ");
        buffer_add_string(&text, model_title(&job->engines.each[i]->model));
        buffer_add_string(&text, " gives ");
        value_add(&text, &found);
    }
    message("%s: expected %s", quoted(job->name), (const char *)allocated(buffer_string(&text)));
    buffer_free(&text);
}

static void hint_if_near(const struct value *expected, const struct job *job,
                         const struct crc_model *model, uint64_t crc)
{
    const uint64_t swapped = __builtin_bswap64(crc) >> (64 - 8 * crc_bytes(model->width));
    if (crc == expected->crc)
        message("%s: hint: -a %s gives that value", quoted(job->name), model_title(model));
    else if (swapped == expected->crc)
        message("%s: hint: %s gives that value with its bytes swapped", quoted(job->name),
                model_title(model));
}

static bool was_tried(const struct job *job, const struct crc_model *model)
{
    for (size_t i = 0; i < job->engines.count; i++)
        if (job->engines.each[i]->model.name == model->name)
            return true;
    return false;
}

static void try_other_models(struct run *run, const struct value *expected, const struct job *job,
                             const struct result *result)
{
    static struct crc_engine engine;
    const struct job again = {job->name, job->origin, job->literal, {{&engine}, 1}};
    for (const struct crc_model *model = crc_catalogue; model < crc_catalogue + crc_catalogue_size;
         model++) {
        if (crc_bytes(model->width) != crc_bytes(expected->width) || was_tried(job, model) ||
            crc_engine_init(&engine, model, NULL) != CRC_OK || !job_rewind(job, result))
            continue;
        struct result other;
        pipeline_run_now(run->pipeline, &again, &other);
        if (!other.error)
            hint_if_near(expected, job, model, other.values[0]);
        result_free(&other);
    }
}

static void explain(struct run *run, const struct value *expected, const struct job *job,
                    const struct result *result)
{
    if (run->reading.keeps_prefixes && result->parts == 0) {
        message("%s: no part size in whole MiB gives that composite of %" PRIu64
                " parts; if you know the size, give --part-size",
                quoted(job->name), expected->parts);
        return;
    }
    show_values(expected, job, result);
    for (size_t i = 0; i < job->engines.count; i++) {
        const uint64_t crc = verify_found(expected, job, result, i).crc;
        if (crc != expected->crc)
            hint_if_near(expected, job, &job->engines.each[i]->model, crc);
    }
    if (expected->parts == 0 && result->size <= MOST_TO_REREAD)
        try_other_models(run, expected, job, result);
}

/* Makes the result that of the part size that fits, or leaves it without parts. */
static void seek_part_size(const struct run *run, const struct value *expected,
                           const struct job *job, struct result *result)
{
    for (size_t i = 0; i < job->engines.count; i++) {
        const uint64_t size = composite_find_part_size(job, result, i, run->reading.part_size,
                                                       expected->parts, expected->crc);
        if (size == 0)
            continue;
        result->parts = expected->parts;
        result->composites[i] = expected->crc;
        if (!given(run->options, OPTION_STATUS))
            message("%s: the part size is %" PRIu64 " MiB%s (--part-size=%" PRIu64 "M)",
                    quoted(job->name), size / MEBIBYTE, expected->parts == 1 ? " or more" : "",
                    size / MEBIBYTE);
        return;
    }
    result->parts = 0;
}

static void report(void *context, const struct job *job, const struct result *found,
                   const void *note)
{
    (void)note;
    struct expect *expect = context;
    struct expected_crc claim = expect->run.options->expected;
    struct result result = *found;
    if (expect->run.reading.keeps_prefixes && !result.error)
        seek_part_size(&expect->run, &claim.value, job, &result);
    /* S3 shows a composite without its count in places, and gives small objects none. */
    for (size_t i = 0; i < job->engines.count && claim.value.parts == 0; i++)
        if (result.parts > 0 && result.composites[i] == claim.value.crc)
            claim.value.parts = result.parts;
    if (verify(&expect->verifier, &claim, job, &result) &&
        !given(expect->run.options, OPTION_STATUS))
        explain(&expect->run, &claim.value, job, &result);
}

bool run_expect(const struct options *options)
{
    struct expect expect = {.verifier = {&expect.run}};
    run_start(&expect.run, options, (struct reporter){report, .context = &expect});
    submit_inputs_or_pieces(&expect.run, verify_engines(&expect.verifier, &options->expected));
    const bool ok = run_finish(&expect.run);
    return verify_conclude(&expect.verifier) && ok;
}
