#include "config.h"

#include "cli/run.h"

#include "cli/output/output.h"
#include "cli/output/progress.h"
#include "cli/output/quote.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool reads_the_terminal(const struct options *options)
{
    if (options->names_from)
        return path_is_stdin(options->names_from) && isatty(STDIN_FILENO);
    for (size_t i = 0; i < options->operand_count; i++)
        if (path_is_stdin(options->operands[i]))
            return isatty(STDIN_FILENO);
    return false;
}

static _Atomic uint64_t *start_progress(const struct options *options)
{
    const option_set silencers = ONLY(NO_PROGRESS) | ONLY(QUIET) | ONLY(STATUS);
    if (!given(options, OPTION_PROGRESS) &&
        (options->given & silencers || !isatty(STDERR_FILENO) || reads_the_terminal(options)))
        return NULL;
    const bool operands_are_all =
        !(options->given & (ONLY(CHECK) | ONLY(FILES0_FROM) | RANGE_OPTIONS));
    return progress_start(options->operands, operands_are_all ? options->operand_count : 0,
                          given(options, OPTION_TEE));
}

static void report(void *context, const struct job *job, const struct result *result,
                   const void *note)
{
    const struct run *run = context;
    progress_count_file();
    if (given(run->options, OPTION_DEBUG) && !result->error)
        message("%s: %s", quoted(job->name), result->method);
    run->reporter.report(run->reporter.context, job, result, note);
}

static bool copy(void *context, struct span block)
{
    (void)context;
    output_copy(block);
    return true;
}

void run_start(struct run *run, const struct options *options, struct reporter reporter)
{
    static const struct sink tee = {copy, .ignores_range = true};
    struct stat output = {0};
    struct reading reading = options->reading;
    reading.meter = start_progress(options);
    reading.output_is_file = fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode);
    reading.output_device = output.st_dev;
    reading.output_inode = output.st_ino;
    const struct reporter shared = {report, output_flush, run, reporter.note_size};
    *run = (struct run){options,
                        reading,
                        allocated(pipeline_create(&reading, &shared)),
                        reporter,
                        given(options, OPTION_TEE) ? &tee : NULL,
                        .ok = true};
}

void run_fail_job(struct run *run, const char *name, int error)
{
    const bool could_recurse = error == EISDIR && !given(run->options, OPTION_CHECK) &&
                               !given(run->options, OPTION_RECURSIVE);
    message("%s: %s%s", quoted(name), job_error_text(error),
            could_recurse ? "; -r reads the files in it" : "");
    run->ok = false;
}

void run_fail(struct run *run, const char *name, int error)
{
    pipeline_drain(run->pipeline);
    message("%s: %s", quoted(name), job_error_text(error));
    run->ok = false;
}

bool run_finish(struct run *run)
{
    pipeline_close(run->pipeline);
    return run->ok;
}
