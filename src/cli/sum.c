/* The default mode: a line for each input. */
#include "config.h"

#include "cli/engines.h"
#include "cli/modes.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "list/format.h"

struct sum {
    struct run run;
    const struct crc_engine *engine;
    struct format format;
};

static void submit(void *context, struct job *job)
{
    const struct sum *sum = context;
    job->engines[job->engine_count++] = sum->engine;
    pipeline_submit(sum->run.pipeline, job, NULL);
}

static void report(void *context, const struct job *job, const struct result *result,
                   const void *note)
{
    (void)note;
    struct sum *sum = context;
    if (result->error) {
        run_fail_job(&sum->run, job->name, result->error);
        return;
    }
    format_line(output_begin(), &sum->format, result->values[0], job->name);
    output_end();
}

bool run_sum(const struct options *options)
{
    const bool zero = given(options, OPTION_ZERO);
    struct sum sum = {
        .engine = engine_for(options, options->model),
        .format =
            {
                .layout = given(options, OPTION_TAG) ? FORMAT_TAGGED : FORMAT_DIGEST_FIRST,
                .model = options->model,
                .binary_mark = given(options, OPTION_BINARY),
                .escaping = output_escaping(zero ? ESCAPE_NOTHING : ESCAPE_LINE_ENDS),
                .line_end = zero ? '\0' : '\n',
            },
    };
    run_start(&sum.run, options, (struct reporter){report, .context = &sum});
    for_each_input(&sum.run, submit, &sum);
    return run_finish(&sum.run);
}
