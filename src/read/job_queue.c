/* Threads claim jobs from the ring and run them, at once or through the cold queue. */
#include "config.h"

#include "read/job_queue.h"

#include "base/sizes.h"
#include "read/method.h"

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

/* The job is read first, if it is open. */
static void complete(struct job_queue *queue, struct job_runner *runner, size_t number,
                     struct input *input, enum job_outcome outcome)
{
    struct slot *slot = job_queue_slot(queue, number);
    if (outcome == JOB_OPEN && input->fetch.method == METHOD_IN_ORDER) {
        input->fetch.readers = &queue->schedule.readers;
        if (!runner->is_reader)
            readers_enter(input->fetch.readers);
        runner->is_reader = true;
    }
    if (outcome == JOB_OPEN)
        job_read(&slot->job, input, runner->worker, &slot->result);
    if (runner->is_reader)
        readers_leave(&queue->schedule.readers);
    runner->is_reader = false;
    schedule_note_job(&queue->schedule, input, job_runner_waited(runner));
    finish(queue, number, outcome == JOB_OPEN ? JOB_DONE : outcome);
}

/* Runs the runner's first job without the cold queue. */
static void run_at_once(struct job_queue *queue, struct job_runner *runner)
{
    struct input input;
    const enum job_outcome outcome = open_first(queue, runner, &input);
    complete(queue, runner, runner->first++, &input, outcome);
}

static bool is_large_and_uncached(struct input *input)
{
    return input_is_large(input) && !input_is_sparse(input) && method_probe(input, input->position);
}

static bool step_while_hot(struct job_queue *queue, struct job_runner *runner)
{
    if (!claim(queue, runner, runner->longest_claim))
        return false;
    struct input input;
    const enum job_outcome outcome = open_first(queue, runner, &input);
    if (outcome == JOB_OPEN && is_large_and_uncached(&input) &&
        schedule_note_uncached(&queue->schedule)) {
        /* Two threads in two large files would make a disk seek. It is opened again, as cold. */
        input_close(&input);
        result_free(&job_queue_slot(queue, runner->first)->result);
    } else {
        complete(queue, runner, runner->first++, &input, outcome);
    }
    return true;
}

/* Opens count too, so the thread becomes a reader first. It must finish any claim that it has. */
static bool step_while_paced(struct job_queue *queue, struct job_runner *runner)
{
    struct readers *readers = &queue->schedule.readers;
    if (has_claim(runner))
        readers_enter(readers);
    else if (!readers_try_enter(readers))
        return false;
    runner->is_reader = claim(queue, runner, 1);
    if (!runner->is_reader) {
        readers_leave(readers);
        return false;
    }
    run_at_once(queue, runner);
    return true;
}

static void open_ahead(struct job_queue *queue, struct job_runner *runner)
{
    struct cold_file *file = claim(queue, runner, 1) ? malloc(sizeof *file) : NULL;
    if (!file) {
        if (has_claim(runner))
            run_at_once(queue, runner);
        cold_queue_add(&queue->cold, NULL, 0);
        return;
    }
    const enum job_outcome outcome = open_first(queue, runner, &file->input);
    const uint64_t waited = wait_watch_lap(&runner->watch);
    file->number = runner->first++;
    if (outcome != JOB_OPEN || file->input.fetch.method == METHOD_IN_ORDER) {
        complete(queue, runner, file->number, &file->input, outcome);
        free(file);
        file = NULL;
    }
    cold_queue_add(&queue->cold, file, waited);
}

/* Does what the cold queue asks for. False if that is nothing. */
static bool serve_cold_queue(struct job_queue *queue, struct job_runner *runner, bool may_open)
{
    struct cold_file *file = NULL;
    const enum cold_step step = cold_queue_next(&queue->cold, may_open, &file);
    runner->watch = wait_watch_start(); /* a wait for the mutex does not count */
    if (step == COLD_OPEN)
        open_ahead(queue, runner);
    if (step == COLD_READ) {
        complete(queue, runner, file->number, &file->input, JOB_OPEN);
        cold_queue_release(&queue->cold, file);
    }
    return step != COLD_NOTHING;
}

static bool step_while_cold(struct job_queue *queue, struct job_runner *runner)
{
    const bool has_job = has_claim(runner) || queue->claimed != queue->submitted;
    if (serve_cold_queue(queue, runner, has_job))
        return true;
    if (!has_claim(runner))
        return false;
    /* The cold queue is full, but no other thread can run a job that this one has claimed. */
    run_at_once(queue, runner);
    return true;
}

bool job_queue_step(struct job_queue *queue, struct job_runner *runner)
{
    const enum storage_state storage = schedule_storage(&queue->schedule);
    if (storage == STORAGE_COLD)
        return step_while_cold(queue, runner);
    /* The files that were opened while it was cold come first. */
    const bool may_open = false;
    if (queue->cold.held > 0 && serve_cold_queue(queue, runner, may_open))
        return true;
    return storage == STORAGE_PACED ? step_while_paced(queue, runner)
                                    : step_while_hot(queue, runner);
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
    schedule_init(&queue->schedule, pool, &queue->task, config->no_cache);
    cold_queue_init(&queue->cold, &queue->schedule);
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
