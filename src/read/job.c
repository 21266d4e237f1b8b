/* Opens a job's input, and reads it through the stages. */
#include "config.h"

#include "read/job.h"

#include "base/error.h"
#include "read/method.h"
#include "read/pieces.h"
#include "read/stages/trailer_filter.h"
#include "read/stages/word_swap.h"
#include "read/stream.h"

#include <stdlib.h>
#include <unistd.h>

struct opening {
    const struct job *job;
    bool is_next;
    struct dirfd_cache *cache;
    struct input *input;
    enum job_outcome outcome;
};

/* Looks at the file's status first, since the handler may need no more than that. */
static int open_if_needed(struct opening *opening, const char *whole_path, int directory,
                          const char *path)
{
    const struct job *job = opening->job;
    struct input *input = opening->input;
    const int error = input_stat_at(input, directory, path);
    if (error)
        return error;
    if (input_is_skipped(input)) {
        opening->outcome = JOB_SKIPPED;
        return 0;
    }
    if (job->handler->needs_reading(job, whole_path, input))
        return input_open_at(input, directory, path);
    opening->outcome = JOB_DONE;
    input_note_storage(input, whole_path);
    read_config_count(input->config, (uint64_t)input->status.st_size);
    return 0;
}

/* Reading a stream consumes it, and even opening one has effects, so it waits until it is next. */
static int open_path(struct opening *opening, const char *whole_path)
{
    const struct source *source = &opening->job->source;
    const char *path = whole_path;
    const int directory = opening->cache ? dirfd_cache_get(opening->cache, &path) : AT_FDCWD;
    if (opening->job->handler->needs_reading)
        return open_if_needed(opening, whole_path, directory, path);
    if (opening->is_next || source->origin != ORIGIN_NAMED)
        return input_open_at(opening->input, directory, path);

    const int error = source_is_stdin(source) ? 0 : input_stat_at(opening->input, directory, path);
    if (error)
        return error;
    if (S_ISREG(opening->input->status.st_mode))
        return input_open_at(opening->input, directory, path);
    opening->outcome = JOB_NEEDS_MAIN_THREAD;
    return 0;
}

static int open_any_path(struct opening *opening, char **found_path)
{
    const struct job *job = opening->job;
    const int error = open_path(opening, job->source.name);
    if (!job->handler->find || !path_is_absent(error))
        return error;
    const int find_error = job->handler->find(job->handler->context, job, found_path);
    if (find_error)
        return find_error == ENOENT ? error : find_error;
    return open_path(opening, *found_path);
}

enum job_outcome job_open(const struct job *job, const struct read_config *config,
                          enum job_turn turn, struct dirfd_cache *cache, struct input *input,
                          struct result *result)
{
    *result = (struct result){0};
    input_init(input, config, &job->source);
    struct opening opening = {
        .job = job,
        .is_next = turn == JOB_IS_NEXT,
        .cache = cache,
        .input = input,
        .outcome = JOB_OPEN,
    };
    result->error = read_config_is_cancelled(config) ? ERROR_STOPPED
                                                     : open_any_path(&opening, &result->found_path);
    if (!result->error && opening.outcome != JOB_NEEDS_MAIN_THREAD) {
        result->stated_size = (uint64_t)input->status.st_size;
        result->mtime = input->status.st_mtim;
    }

    const bool is_output = input->fd >= 0 && read_config_writes_to(config, &input->status);
    result->is_output = is_output;
    if (is_output && config->tee.write)
        result->error = ERROR_IS_OUTPUT;
    if (input->fd >= 0 && input_is_skipped(input))
        opening.outcome = JOB_SKIPPED;
    else if (is_output && turn == JOB_IS_AHEAD)
        opening.outcome = JOB_NEEDS_MAIN_THREAD;
    else if (result->error)
        opening.outcome = JOB_DONE;

    if (opening.outcome == JOB_OPEN) {
        result->error = method_start(input);
        opening.outcome = result->error ? JOB_DONE : JOB_OPEN;
    }
    if (opening.outcome != JOB_OPEN)
        input_close(input);
    return opening.outcome;
}

/* stream_read follows even pieces_read, so that a file that has grown is read to its end. */
void job_read(const struct job *job, struct input *input, struct worker *worker,
              struct result *result)
{
    struct accumulator accumulator;
    const struct stage last = stage_of(accumulator_write, &accumulator);
    struct word_swap swap = {.word_size = input->config->word_size, .next = last};
    struct trailer_filter trailer = {.size = input->config->trailer_size,
                                     .next = word_swap_stage(&swap)};
    const struct stage sink =
        trailer.size > 0 ? stage_of(trailer_filter_write, &trailer) : trailer.next;
    const struct parts_config *parts = job->parts ? job->parts : &input->config->parts;
    accumulator_start(&accumulator, job->engines, parts, &result->sums);
    if (pieces_can_read(input))
        result->error = pieces_read(input, &accumulator, worker);
    if (!result->error)
        result->error = stream_read(input, sink, worker->scratch, BLOCK_SIZE);
    memcpy(result->trailer, trailer.held, sizeof result->trailer);
    result->may_be_zeros = trailer.size > 0 && !trailer.saw_nonzero;
    result->was_read = true;
    result->has_grown = input->has_grown;
    result->is_rereadable = input->fd < 0 || input->is_seekable;
    result->start = input->start;
    method_finish(input);
    result->method = input->fetch.method;
    result->bypass = input->fetch.bypass;
    input_close(input);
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
