/* Opens a job's input, picks the way to read it, and vouches for the result. */
#include "config.h"

#include "read/job.h"

#include "base/sizes.h"
#include "os/path.h"
#include "read/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Below this, one plain loop is the fastest, and sizes are often made up (/proc, /sys). */
    SPLIT_FROM = 4 * MEBIBYTE,
    /* A piece lies within one part, and a smaller one is not worth a thread. */
    SPLIT_PARTS_FROM = MEBIBYTE,
};

const char *job_error_text(int error)
{
    switch (error) {
    case JOB_SHRANK:
        return "the file shrank while it was read";
    case JOB_LOOP:
        return "file system loop";
    case JOB_AMBIGUOUS:
        return "no file has exactly this name, and more than one fits it";
    case JOB_PAST_END:
        return "the range runs past the end of the input";
    case JOB_IS_OUTPUT:
        return "the input is also the output";
    default:
        return strerror(error);
    }
}

static bool is_standard_input(const struct job *job)
{
    return job->origin == JOB_NAMED && path_is_stdin(job->name);
}

/* Should a walked file have become a FIFO since its directory was read, this must not block. */
static int open_file(int directory, const char *path, enum job_origin origin)
{
    const int links = origin == JOB_WALKED ? O_NOFOLLOW : 0;
    const int fd = path_open(directory, path, origin == JOB_NAMED ? 0 : links | O_NONBLOCK);
    const bool leased = fd < 0 && errno == EAGAIN;
    return leased ? path_open(directory, path, links) : fd;
}

/* Reading a stream consumes it, and even opening one has effects, so those wait their turn. */
static int open_path(struct input *input, const char *path)
{
    struct worker *worker = input->worker;
    const int directory =
        worker->is_main_thread ? AT_FDCWD : dirfd_cache_get(&worker->cache, &path);
    const bool look_first = input->job->origin == JOB_NAMED && !worker->is_main_thread;
    if (look_first && path_stat(directory, path, &input->status, 0) != 0)
        return errno;
    if (look_first && !S_ISREG(input->status.st_mode))
        return JOB_DEFERRED;
    input->fd = open_file(directory, path, input->job->origin);
    if (input->fd < 0)
        return errno;
    /* A small file costs little but its system calls, so that look has to do. */
    if (look_first && input->status.st_size < BLOCK_SIZE)
        return 0;
    return fstat(input->fd, &input->status) == 0 ? 0 : errno;
}

static int open_any_spelling(struct input *input, char **respelled)
{
    const struct job *job = input->job;
    const int error = open_path(input, job->name);
    if (!job->search.finder || !path_is_absent(error))
        return error;
    const int finding = finder_find(job->search, job->name, respelled);
    if (finding)
        return finding == ENOENT ? error : finding;
    return open_path(input, *respelled);
}

static int open_input(struct input *input, char **respelled)
{
    if (!is_standard_input(input->job))
        return open_any_spelling(input, respelled);
    if (!input->worker->is_main_thread)
        return JOB_DEFERRED;
    input->fd = STDIN_FILENO;
    return fstat(input->fd, &input->status) == 0 ? 0 : errno;
}

static int screen(const struct input *input)
{
    const struct stat *status = &input->status;
    const bool is_output = reading_writes_to(input->worker->reading, status);
    if (input->job->origin != JOB_NAMED && (is_output || !S_ISREG(status->st_mode)))
        return JOB_LEFT_OUT;
    if (is_output && !input->worker->is_main_thread)
        return JOB_DEFERRED;
    if (is_output && input->job->sink)
        return JOB_IS_OUTPUT;
    /* A directory stands in for a closed standard input, and reading it gives the true error. */
    return S_ISDIR(status->st_mode) && input->fd != STDIN_FILENO ? EISDIR : 0;
}

/* Sets the position, and returns the size that the input claims; 0 for a stream. */
static uint64_t locate(struct input *input)
{
    const bool device = S_ISBLK(input->status.st_mode);
    if (!device && !S_ISREG(input->status.st_mode))
        return 0;
    const off_t start = input->fd == STDIN_FILENO ? lseek(input->fd, 0, SEEK_CUR) : 0;
    const off_t size = device ? lseek(input->fd, 0, SEEK_END) : input->status.st_size;
    if (start < 0 || size < 0 || (device && lseek(input->fd, start, SEEK_SET) < 0))
        return 0;
    input->position = input->start = (uint64_t)start;
    input->is_seekable = true;
    return (uint64_t)size;
}

/*
 * Files of /sys read short of their size too, but do not change. One that was cut and has grown
 * back does, and one that was cut within its last mapped page never read short at all.
 */
static int check_for_shrinking(const struct input *input)
{
    struct stat now;
    if (fstat(input->fd, &now) != 0)
        return errno;
    if (now.st_ino != input->status.st_ino)
        return 0; /* replaced between the look and the opening, and read to its end */
    const bool changed = now.st_ctim.tv_sec != input->status.st_ctim.tv_sec ||
                         now.st_ctim.tv_nsec != input->status.st_ctim.tv_nsec;
    return now.st_size < input->status.st_size || (input->came_short && changed) ? JOB_SHRANK : 0;
}

/* With a size that can be believed, the offset is a seek and the trailer is a length. */
static int apply_range(struct input *input, uint64_t size)
{
    struct range *range = &input->window.range;
    const uint64_t rest = size - input->position;
    if (range->offset > rest || range->length + range->trailer > rest - range->offset)
        return JOB_PAST_END;
    input->position += range->offset;
    if (range->trailer > 0)
        *range =
            (struct range){.has_length = true, .length = size - input->position - range->trailer};
    range->offset = 0;
    return 0;
}

static bool may_split(const struct input *input, uint64_t size)
{
    const uint64_t part_size = input->worker->reading->part_size;
    return size >= SPLIT_FROM && !input->job->sink &&
           (part_size == 0 || part_size >= SPLIT_PARTS_FROM);
}

/* Does what it can faster than the stream, and leaves the descriptor where that must go on. */
static int read_ahead_of_stream(struct input *input, uint64_t size)
{
    struct range *range = &input->window.range;
    int error = apply_range(input, size);
    const uint64_t end = range->has_length ? input->position + range->length : size;
    if (!error && may_split(input, end - input->position))
        error = split_read(input, end);
    if (range->has_length)
        range->length = end - input->position;
    if (lseek(input->fd, (off_t)input->position, SEEK_SET) < 0 && !error &&
        input->position != input->start)
        error = errno;
    return error;
}

/* The stream has the last word, so a file that grows is read to its end. */
static int read_input(struct input *input)
{
    const uint64_t size = locate(input);
    const struct sink *sink = input->job->sink;
    const bool large = size >= input->start + SPLIT_FROM;
    int error = large && !(sink && sink->ignores_range) ? read_ahead_of_stream(input, size) : 0;
    if (!error)
        error = stream_read(input);
    if (error == JOB_DEFERRED)
        meter_add(input->worker, -input->tally.size); /* they will be counted again */

    input->came_short |= input->position < size && window_wants(&input->window) > 0;
    return !error && (large || input->came_short) ? check_for_shrinking(input) : error;
}

static int read_file(struct input *input, char **respelled)
{
    int error = open_input(input, respelled);
    if (!error)
        error = screen(input);
    if (!error)
        error = read_input(input);
    if (input->fd > STDIN_FILENO)
        close(input->fd);
    return error;
}

void job_run(const struct job *job, struct worker *worker, struct result *result)
{
    struct input input = {
        .job = job,
        .worker = worker,
        .fd = -1,
        .tally = tally_start(job, worker->reading),
        .window = {&input.tally, worker->reading->range},
        .method = "read",
    };
    const bool literal = job->origin == JOB_LITERAL;
    char *respelled = NULL;
    int error = literal ? window_take(&input.window, job->literal) : read_file(&input, &respelled);
    if (!error)
        error = window_finish(&input.window);
    window_free(&input.window);

    *result = (struct result){
        .error = error,
        .method = literal ? "given" : input.method,
        .respelled = respelled,
        .is_rereadable = literal || input.is_seekable,
        .start = input.start,
    };
    tally_finish(&input.tally, result);
}

bool job_rewind(const struct job *job, const struct result *result)
{
    return result->is_rereadable &&
           (!is_standard_input(job) || lseek(STDIN_FILENO, (off_t)result->start, SEEK_SET) >= 0);
}

void result_free(struct result *result)
{
    free(result->respelled);
    free(result->prefixes);
}
