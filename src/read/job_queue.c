/* Threads claim jobs from the ring and run them, directly or through the cold queue. */
#include "config.h"

#include "read/job_queue.h"

#include "base/sizes.h"
#include "read/read_ahead.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* Neighbouring files share the kernel's cache lines, so a helper claims several at once. */
    LONGEST_CLAIM = 32
};

static void finish(struct job_queue *queue, size_t number, enum job_outcome outcome)
{
    struct slot *slot = job_queue_slot(queue, number);
    assert(!slot->done && outcome != JOB_OPEN);
    slot->outcome = outcome;
    slot->done = true;
    if (outcome == JOB_NEEDS_MAIN_THREAD || slot == queue->awaited) {
        pthread_mutex_lock(&queue->mutex);
        pthread_cond_signal(&queue->finished);
        pthread_mutex_unlock(&queue->mutex);
    }
}

static bool has_claim(const struct job_runner *runner)
{
    return runner->first != runner->end;
}

/* Claims up to `most` jobs, unless the runner has some left. Returns whether it now has any. */
static bool claim(struct job_queue *queue, struct job_runner *runner, size_t most)
{
    if (has_claim(runner))
        return true;
    size_t first = queue->claimed;
    size_t count;
    do {
        const size_t backlog = queue->submitted - first;
        if (backlog == 0)
            return false;
        count = (size_t)smaller(1 + backlog / (8 * pool_width(runner->worker->pool)), most);
    } while (!atomic_compare_exchange_weak(&queue->claimed, &first, first + count));
    runner->first = first;
    runner->end = first + count;
    return true;
}

static enum job_outcome open_first(struct job_queue *queue, struct job_runner *runner,
                                   struct input *input)
{
    struct slot *slot = job_queue_slot(queue, runner->first);
    return job_open(&slot->job, queue->config, JOB_IS_AHEAD, &runner->cache, input, &slot->result);
}

/* A wait in a large file does not count: it may be for the helpers, and not for the storage. */
static void read_job(struct job_queue *queue, struct job_runner *runner, size_t number,
                     struct input *input)
{
    struct slot *slot = job_queue_slot(queue, number);
    job_read(&slot->job, input, runner->worker, &slot->result);
    if (wait_watch_lap(&runner->watch) > 0 && !input_is_large(input))
        cold_queue_note_wait(&queue->cold);
    finish(queue, number, JOB_DONE);
}

/* The usual way, while files are cached. */
static void open_and_read(struct job_queue *queue, struct job_runner *runner, bool may_put_off)
{
    struct input input;
    const enum job_outcome outcome = open_first(queue, runner, &input);
    if (outcome != JOB_OPEN) {
        if (wait_watch_lap(&runner->watch) > 0)
            cold_queue_note_wait(&queue->cold);
        finish(queue, runner->first++, outcome);
    } else if (may_put_off && input_is_large(&input) && !input_is_sparse(&input) &&
               read_ahead_probe(&input, input.position) && cold_queue_note_wait(&queue->cold)) {
        /* Two threads in two large files would make a disk seek. It is opened again, as cold. */
        input_close(&input);
        result_free(&job_queue_slot(queue, runner->first)->result);
    } else {
        read_job(queue, runner, runner->first++, &input);
    }
}

static void open_ahead(struct job_queue *queue, struct job_runner *runner)
{
    struct cold_file *file = claim(queue, runner, 1) ? malloc(sizeof *file) : NULL;
    if (!file) {
        const bool may_put_off = false;
        if (has_claim(runner))
            open_and_read(queue, runner, may_put_off);
        cold_queue_add(&queue->cold, NULL, 0);
        return;
    }
    const enum job_outcome outcome = open_first(queue, runner, &file->input);
    const uint64_t waited = wait_watch_lap(&runner->watch);
    file->number = runner->first++;
    if (outcome != JOB_OPEN) {
        finish(queue, file->number, outcome);
        free(file);
        file = NULL;
    }
    cold_queue_add(&queue->cold, file, waited);
}

bool job_queue_step(struct job_queue *queue, struct job_runner *runner)
{
    const bool is_cold = cold_queue_is_cold(&queue->cold);
    if (is_cold || queue->cold.held > 0) {
        const bool has_job = has_claim(runner) || queue->claimed != queue->submitted;
        struct cold_file *file = NULL;
        const enum cold_step step = cold_queue_next(&queue->cold, is_cold && has_job, &file);
        runner->watch = wait_watch_start(); /* a wait for the mutex does not count */
        if (step == COLD_OPEN)
            open_ahead(queue, runner);
        if (step == COLD_READ) {
            read_job(queue, runner, file->number, &file->input);
            cold_queue_release(&queue->cold, file);
        }
        if (step != COLD_NOTHING || (is_cold && !has_claim(runner)))
            return step != COLD_NOTHING;
    }
    if (!claim(queue, runner, runner->longest_claim))
        return false;
    open_and_read(queue, runner, !is_cold);
    return true;
}

static void run_jobs(struct task *task, struct worker *worker)
{
    struct job_runner runner = {
        .worker = worker,
        .longest_claim = LONGEST_CLAIM,
        .watch = wait_watch_start(),
    };
    while (job_queue_step((struct job_queue *)task, &runner))
        continue;
    /* The next job may be long in coming, and the directory may be renamed by then. */
    dirfd_cache_free(&runner.cache);
}

void job_queue_init(struct job_queue *queue, const struct read_config *config, struct pool *pool)
{
    *queue = (struct job_queue){
        .task = {.run = run_jobs},
        .config = config,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .finished = PTHREAD_COND_INITIALIZER,
    };
    cold_queue_init(&queue->cold, pool, &queue->task, config->no_cache);
}

bool job_queue_offer(struct job_queue *queue)
{
    struct pool *pool = queue->cold.pool;
    const size_t useful =
        cold_queue_is_cold(&queue->cold) ? queue->cold.thread_count : pool_width(pool);
    return pool_offer(pool, &queue->task, useful);
}

void job_queue_await(struct job_queue *queue, struct slot *awaited, const struct slot *oldest,
                     long nanoseconds)
{
    const struct timespec deadline = clock_deadline(nanoseconds);
    pthread_mutex_lock(&queue->mutex);
    queue->awaited = awaited;
    if (!awaited->done && !oldest->done)
        pthread_cond_timedwait(&queue->finished, &queue->mutex, &deadline);
    pthread_mutex_unlock(&queue->mutex);
}
