/* The default mode: a line for each input. */
#include "config.h"

#include "cli/modes/combine.h"
#include "cli/modes/inputs.h"
#include "cli/modes/modes.h"
#include "cli/output/output.h"

struct sum {
    struct run *run;
    struct format format;
};

static void report(void *context, const struct job *job, const struct result *result)
{
    const struct sum *sum = context;
    const struct span name = span_of(job->source.name);
    if (result->error) {
        run_fail(sum->run, name.data, result->error);
        return;
    }
    const char *objection = sum->format.layout == LAYOUT_SFV ? format_sfv_objection(name) : NULL;
    if (objection) {
        run_error(sum->run, name.data, 0, "an SFV cannot hold a name that %s", objection);
        return;
    }
    const struct sums *sums = &result->sums;
    struct buffer *out = output_begin();
    const size_t start = out->size;
    format_line(out, &sum->format, sums->part_count > 0 ? sums->folded[0] : sums->crcs[0],
                sums->part_count, sums->size, name);
    const bool is_too_long = out->size - start > LIST_LINE_LIMIT + 1;
    output_end();
    if (is_too_long && job->source.origin != ORIGIN_LITERAL)
        run_error(sum->run, name.data, 0,
                  "its line is longer than the 65,536 bytes that --check reads");
}

void run_sum(struct run *run)
{
    struct sum sum = {run, run_format(run)};
    (run->settings->combine ? combine_sources : submit_sources)(
        run, run_engines(run, run->settings->model), &(struct job_handler){report, &sum});
}
