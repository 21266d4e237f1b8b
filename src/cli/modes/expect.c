/* --expect and --check-trailer: verify each input against one value, or against its own. */
#include "config.h"

#include "base/sizes.h"
#include "cli/modes/mismatch.h"
#include "cli/modes/modes.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/output/report.h"
#include "cli/sources/combine.h"
#include "cli/sources/frames.h"
#include "verify/candidates.h"
#include "verify/composite.h"

#include <inttypes.h>

/* Only the main thread changes it, and never while helpers format frames. */
struct expect {
    struct run *run;
    struct candidates candidates;
    const struct crc_model *settled_model; /* NULL while several are candidates */
};

static uint64_t expected_crc_of(const struct run *run, const char *trailer)
{
    const struct verify_config *config = &run->settings->verify;
    const size_t size = run->read.trailer_size;
    return size > 0 ? crc_from_bytes(trailer, size, config->trailer_is_little_endian)
                    : config->expected.value.crc;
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
    expected.value.crc = expected_crc_of(run, original->trailer);
    if (run->read.trailer_size > 0 && original->error)
        expected.value.width = 0; /* there is none to show */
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
        mismatch_explain(run, &expected.value, job, &result);
    if (verdict.settles_model || (verdict.model && job->engines->count == 1))
        expect->settled_model = verdict.model;
}

static bool add_frame_if_ok(const void *context, struct buffer *out, const struct frame_sums *frame)
{
    const struct expect *expect = context;
    const struct settings *settings = expect->run->settings;
    const struct value *form = &settings->verify.expected.value;
    const uint64_t crc = expected_crc_of(expect->run, frame->trailer);
    size_t i = 0;
    while (i < frame->engines->count && &frame->engines->each[i]->model != expect->settled_model)
        i++;
    /* JSON shows the values, and a size or cksum's decimal needs more than this comparison. */
    if (i == frame->engines->count || frame->crcs[i] != crc || settings->format.json ||
        form->has_size || form->notation == NOTATION_DECIMAL)
        return false;
    report_add_ok(out, frame->name);
    return true;
}

void run_expect(struct run *run)
{
    const struct verify_config *config = &run->settings->verify;
    struct expect expect = {.run = run, .candidates = {.config = config, .cache = &run->engines}};
    const struct engine_list *engines =
        engines_or_exit(run, candidates_engines(&expect.candidates, &config->expected));
    const struct job_handler handler = {.report = report, .context = &expect};
    if (run->settings->hex_lines)
        submit_frames(run, engines, &handler, add_frame_if_ok);
    else if (run->settings->combine)
        combine_sources(run, engines, &handler);
    else
        submit_sources(run, engines, &handler);
}
