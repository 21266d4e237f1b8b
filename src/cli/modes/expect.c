/* --expect and --check-trailer: verify each input against one value, or against its own. */
#include "config.h"

#include "cli/explain/explainer.h"
#include "cli/modes/modes.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/output/report.h"
#include "cli/sources/combine.h"
#include "cli/sources/frames.h"
#include "verify/candidates.h"

/* Only the main thread changes it, and never while helpers format frames. */
struct expect {
    struct run *run;
    struct candidates candidates;
    struct explainer explainer;
    const struct crc_model *settled_model; /* NULL while several are candidates */
};

static uint64_t expected_crc_of(const struct run *run, const char *trailer)
{
    const struct verify_config *config = &run->settings->verify;
    const size_t size = run->read.trailer_size;
    return size > 0 ? crc_from_bytes(trailer, size, config->trailer_is_little_endian)
                    : config->expected.value.crc;
}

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
    warning("%s: expected %s", quoted(job->source.name), buffer_string(&text));
    buffer_free(&text);
}

static void remark_on_zeros(const struct job *job, const struct result *result)
{
    const struct crc_engine *engine = job->engines->each[0];
    if (result->may_be_zeros &&
        crc_finish(engine, crc_zeros(engine, crc_start(engine), result->sums.size)) == 0)
        warning("%s: it passes, but seems to hold nothing but zeros; it may be blank or wiped",
                quoted(job->source.name));
}

static void report(void *context, const struct job *job, const struct result *result)
{
    struct expect *expect = context;
    struct run *run = expect->run;
    struct expected_crc expected = run->settings->verify.expected;
    expected.value.crc = expected_crc_of(run, result->trailer);
    if (run->read.trailer_size > 0 && result->error)
        expected.value.width = 0; /* there is none to show */
    /* S3 shows some composites without their count, so a plain value may be one. */
    for (size_t i = 0; !result->error && i < job->engines->count && expected.value.parts == 0; i++)
        if (result->sums.folded[i] == expected.value.crc)
            expected.value.parts = result->sums.part_count;

    const struct verdict verdict = candidates_judge(&expect->candidates, &expected, job, result);
    run_verdict(run, &verdict);
    if (verdict.kind == VERDICT_FAILED && !job->parts)
        show_values(&expected.value, job, &result->sums);
    explain_verdict(&expect->explainer, &verdict, &expect->candidates, job, result);
    if (verdict.kind == VERDICT_OK)
        remark_on_zeros(job, result);
    if (verdict.settles_model || (verdict.model && job->engines->count == 1))
        expect->settled_model = verdict.model;
}

static bool add_frame_if_ok(const void *context, struct buffer *out, const struct frame_sums *frame)
{
    const struct expect *expect = context;
    const struct settings *settings = expect->run->settings;
    const struct value *form = &settings->verify.expected.value;
    const uint64_t crc = expected_crc_of(expect->run, frame->trailer);
    const bool may_be_zeros = crc == 0 && expect->run->read.trailer_size > 0;
    size_t i = 0;
    while (i < frame->engines->count && &frame->engines->each[i]->model != expect->settled_model)
        i++;
    /* JSON shows the values, zeros may get a remark, and a size or a decimal needs more care. */
    if (i == frame->engines->count || frame->crcs[i] != crc || may_be_zeros ||
        settings->format.json || form->has_size || form->notation == NOTATION_DECIMAL)
        return false;
    report_add_ok(out, frame->name);
    return true;
}

void run_expect(struct run *run)
{
    const struct verify_config *config = &run->settings->verify;
    struct expect expect = {
        .run = run,
        .candidates = {.config = config, .cache = &run->engines},
        .explainer.run = run,
    };
    const struct engine_list *engines =
        engines_or_exit(run, candidates_engines(&expect.candidates, &config->expected));
    const struct job_handler handler = {.report = report, .context = &expect};
    if (run->settings->hex_lines)
        submit_frames(run, engines, &handler, add_frame_if_ok);
    else if (run->settings->combine)
        combine_sources(run, engines, &handler);
    else
        submit_sources(run, (struct job){.engines = engines,
                                         .parts = candidates_parts(&config->expected, &run->read),
                                         .handler = &handler});
    explainer_free(&expect.explainer);
}
