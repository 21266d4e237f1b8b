/* The default mode: a line for each input. */
#include "config.h"

#include "cli/modes/modes.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/sources/combine.h"
#include "cli/sources/frames.h"

struct sum {
    struct run *run;
    struct format format;
};

static bool add_frame(const void *context, struct buffer *out, const struct frame_sums *frame)
{
    struct format format = ((const struct sum *)context)->format;
    format.escaping = ESCAPE_NOTHING;
    for (size_t i = 0; i < frame->engines->count; i++) {
        format.engine = frame->engines->each[i];
        format_line(out, &format, frame->crcs[i], 0, frame->size, frame->name);
    }
    return true;
}

static void print_line(const struct sum *sum, const struct job *job, const struct sums *sums,
                       size_t index)
{
    struct format format = sum->format;
    format.engine = job->engines->each[index];
    struct buffer *out = output_begin();
    const size_t start = out->size;
    format_line(out, &format, sums->part_count > 0 ? sums->folded[index] : sums->crcs[index],
                sums->part_count, sums->size, span_of(job->source.name));
    const bool is_too_long = out->size - start > LIST_LINE_LIMIT + 1;
    output_end();
    if (is_too_long && job->source.origin != ORIGIN_LITERAL && !format.json)
        run_file_error(sum->run, job->source.name,
                       "its line is longer than the 65,536 bytes that --check reads");
}

static void report(void *context, const struct job *job, const struct result *result)
{
    const struct sum *sum = context;
    const struct span name = span_of(job->source.name);
    if (result->error) {
        run_verdict(sum->run, &(struct verdict){.kind = VERDICT_ERROR,
                                                .path = name.data,
                                                .error = result->error,
                                                .size = result->sums.size});
        return;
    }
    /* No list can hold its own CRC. A value alone may be meant as a trailer. */
    if (result->is_output && !sum->format.no_names && !source_is_stdin(&job->source)) {
        message("%s: skipped, since it is the output", quoted(name.data));
        if (sum->run->settings->source_count == 1)
            run_count_failure(sum->run);
        return;
    }
    const char *objection = sum->format.layout == LAYOUT_SFV ? format_sfv_objection(name) : NULL;
    if (objection) {
        run_file_error(sum->run, name.data, "an SFV cannot hold a name that %s", objection);
        return;
    }
    for (size_t i = 0; i < job->engines->count; i++)
        print_line(sum, job, &result->sums, i);
}

void run_sum(struct run *run)
{
    struct sum sum = {.run = run, .format = run_format(run)};
    const struct settings *settings = run->settings;
    const struct engine_list *engines = engines_or_exit(
        run, engine_cache_get(&run->engines, settings->models, settings->model_count));
    const struct job_handler handler = {.report = report, .context = &sum};
    if (settings->hex_lines)
        submit_frames(run, engines, &handler, add_frame);
    else if (settings->combine)
        combine_sources(run, engines, &handler);
    else
        submit_sources(run, (struct job){.engines = engines, .handler = &handler});
}
