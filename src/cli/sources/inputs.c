/* Gives a mode its inputs, and reports what goes wrong with them. */
#include "config.h"

#include "cli/sources/inputs.h"

#include "base/error.h"
#include "base/sizes.h"
#include "cli/output/output.h"
#include "list/signature.h"
#include "os/file_system.h"
#include "read/stream.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    STREAM_BLOCK_SIZE = 2 * MEBIBYTE, /* enough work for a sink to share among threads */
    LARGEST_SNAPSHOT = 256 * MEBIBYTE,
    TEXT_SAMPLE_SIZE = 4096,
};

void stream_source(struct run *run, const struct read_config *config, const struct source *source,
                   struct stage sink)
{
    static char *block;
    if (!block)
        block = xaligned_alloc(BLOCK_ALIGNMENT, STREAM_BLOCK_SIZE);
    output_flush();
    struct input input;
    int error = input_open(&input, config, source);
    if (!input_is_skipped(&input) && !(error == ENOENT && run->settings->verify.ignore_missing)) {
        if (!error && read_config_writes_to(config, &input.status))
            error = ERROR_IS_OUTPUT;
        if (!error)
            error = stream_read_ahead(&input, sink, block, STREAM_BLOCK_SIZE);
        run_note_result(run, &(struct job){.source = *source},
                        &(struct result){.error = error,
                                         .was_read = true,
                                         .has_grown = input.has_grown,
                                         .method = input.fetch.method,
                                         .bypass = input.fetch.bypass});
        if (error && error != ERROR_STOPPED)
            run_fail(run, source->name, error);
    }
    input_close(&input);
}

/* Whoever writes the list may be waiting for the answers to its earlier lines. */
static void report_before_waiting(void *context)
{
    pipeline_drain(((struct run *)context)->pipeline);
    output_flush();
}

/*
 * A list is read all through a check, but on NFS it turns stale once another machine replaces it.
 * So it is copied, unless it is too large for that or no list at all.
 */
static bool needs_snapshot(const struct input *input)
{
    if (file_system_of(input->fd, &input->status) != FILE_SYSTEM_NFS ||
        input->size > LARGEST_SNAPSHOT)
        return false;
    char start[TEXT_SAMPLE_SIZE];
    const ssize_t count = pread(input->fd, start, sizeof start, 0);
    return count < 0 || !signature_is_binary(span_at(start, (size_t)count), NULL);
}

static int open_list(struct list_file *file)
{
    struct input *input = &file->input;
    int error = input_open(input, &file->config, &file->source);
    if (!error && needs_snapshot(input))
        error = input_take_snapshot(input);
    if (error)
        input_close(input);
    return error;
}

bool list_file_open(struct list_file *file, struct run *run, const char *name)
{
    output_flush();
    *file = (struct list_file){
        .title = path_is_stdin(name) ? "standard input" : name,
        .source = {.name = name},
        .config = {.before_wait = report_before_waiting, .wait_context = run},
    };
    int error = open_list(file);
    if (error == ESTALE) /* it was replaced just then */
        error = open_list(file);
    if (error)
        run_file_error(run, file->title, "%s", error_text(error));
    return !error;
}

static void report_problem(void *context, const char *name, struct problem problem)
{
    if (problem.error)
        run_fail(context, name, problem.error);
    else
        run_line_error(context, name, problem.line, "%s", problem.text);
}

static void enumerate(struct run *run, struct enumeration enumeration)
{
    enumeration.settings = run->settings;
    enumeration.pool = pipeline_main_worker(run->pipeline)->pool;
    enumeration.fail = report_problem;
    enumeration.fail_context = run;
    enumerate_operands(&enumeration);
    const char *names = run->settings->names_from;
    struct list_file file;
    if (names && list_file_open(&file, run, names)) {
        enumerate_names(&enumeration, &file.input, file.title);
        input_close(&file.input);
    }
    run->skipped_links += enumeration.skipped_links;
}

void for_each_source(struct run *run, source_fn *take, void *context)
{
    const struct walk_config *walk = run->settings->recursive ? &run->settings->walk : NULL;
    enumerate(run, (struct enumeration){.walk = walk, .take = take, .context = context});
}

void for_each_operand(struct run *run, source_fn *take, void *context)
{
    enumerate(run, (struct enumeration){.take = take, .context = context});
}

struct submission {
    struct pipeline *pipeline;
    struct job job;
};

static void submit(void *context, const struct source *source)
{
    struct submission *submission = context;
    submission->job.source = *source;
    pipeline_submit(submission->pipeline, &submission->job);
}

void submit_sources(struct run *run, struct job job)
{
    struct submission submission = {.pipeline = run->pipeline, .job = job};
    for_each_source(run, submit, &submission);
    pipeline_drain(run->pipeline);
}
