#include "config.h"

#include "read/job.h"

#include "base/error.h"
#include "os/storage.h"
#include "read/pieces.h"
#include "read/stream.h"

#include <stdlib.h>
#include <unistd.h>

struct attempt {
    const struct job *job;
    const struct read_config *config;
    struct worker *worker;
    struct dirfd_cache *cache;
    struct input input;
    enum job_outcome outcome;
};

/* Reading a stream consumes it, and even opening one has effects, so a helper does neither. */
static int open_path(struct attempt *attempt, const char *path)
{
    const struct source *source = &attempt->job->source;
    const bool is_helper = !attempt->worker->is_main_thread;
    const int directory = attempt->cache ? dirfd_cache_get(attempt->cache, &path) : AT_FDCWD;
    if (!is_helper || source->origin != ORIGIN_NAMED)
        return input_open(&attempt->input, attempt->config, source, directory, path, NULL);

    struct stat status = {0};
    if (!source_is_stdin(source) && path_stat(directory, path, &status, 0) != 0)
        return errno;
    if (S_ISREG(status.st_mode))
        return input_open(&attempt->input, attempt->config, source, directory, path, &status);
    attempt->outcome = JOB_NEEDS_MAIN_THREAD;
    return 0;
}

static int open_job(struct attempt *attempt, char **found_path)
{
    const struct job *job = attempt->job;
    const int error = open_path(attempt, job->source.name);
    if (!job->handler->find || !path_is_absent(error))
        return error;
    const int find_error = job->handler->find(job->handler->context, job, found_path);
    if (find_error)
        return find_error == ENOENT ? error : find_error;
    return open_path(attempt, *found_path);
}

/* Two readers would make a rotational disk seek, so by default one gets all that is not cached. */
static bool would_seek(struct input *input)
{
    const bool minds_seeks = input->config->jobs == 0 && storage_is_rotational(&input->status);
    input->only_cached = minds_seeks && !input_is_large(input);
    return minds_seeks && input_is_large(input) && !storage_is_cached(input->fd, input->size - 1);
}

/* Decides what becomes of a job whose input is open. */
static enum job_outcome screen(struct input *input, const struct worker *worker)
{
    const bool is_output = read_config_writes_to(input->config, &input->status);
    if (input_is_skipped(input))
        return JOB_SKIPPED;
    return !worker->is_main_thread && (is_output || would_seek(input)) ? JOB_NEEDS_MAIN_THREAD
                                                                       : JOB_DONE;
}

/* The stream comes last, so a file that grows is read to its end. */
static int read_input(struct input *input, const struct job *job, struct worker *worker,
                      struct result *result)
{
    const struct read_config *config = input->config;
    if (config->tee.write && read_config_writes_to(config, &input->status))
        return ERROR_IS_OUTPUT;
    struct accumulator accumulator;
    if (!accumulator_start(&accumulator, job->engines, &config->parts, &result->sums))
        return ENOMEM;
    const int error =
        pieces_can_read(input) ? pieces_read(input, &accumulator, worker, &result->method) : 0;
    const struct stage sink = {accumulator_write, &accumulator};
    return error ? error : stream_read(input, sink, worker->scratch, BLOCK_SIZE);
}

enum job_outcome job_run(const struct job *job, const struct read_config *config,
                         struct worker *worker, struct dirfd_cache *cache, struct result *result)
{
    const bool is_literal = job->source.origin == ORIGIN_LITERAL;
    *result = (struct result){.method = is_literal ? "given" : "read"};
    struct attempt attempt = {job, config, worker, cache, .input.fd = -1};
    struct input *input = &attempt.input;
    result->error = open_job(&attempt, &result->found_path);
    if (input->fd >= 0)
        attempt.outcome = screen(input, worker);
    if (!result->error && attempt.outcome == JOB_DONE)
        result->error = read_input(input, job, worker, result);
    if (input->only_cached && result->error == EAGAIN)
        attempt.outcome = JOB_NEEDS_MAIN_THREAD;
    result->is_rereadable = is_literal || input->is_seekable;
    result->start = input->start;
    input_close(input);
    return attempt.outcome;
}

bool job_rewind(const struct job *job, const struct result *result)
{
    return result->is_rereadable && (!source_is_stdin(&job->source) ||
                                     lseek(STDIN_FILENO, (off_t)result->start, SEEK_SET) >= 0);
}

void result_free(struct result *result)
{
    free(result->found_path);
    sums_free(&result->sums);
}
