#include "config.h"

#include "read/pipeline.h"

#include "base/buffer.h"
#include "base/clock.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    JOBS_BEFORE_THREADS = 4,
    RING_SIZE = 1024,
    /* Waking a thread costs as much as a small file, so it is done once for many. */
    OFFER_EVERY = 32,
    LONGEST_RUN = 32,
    AWAIT_AT_ONCE = RING_SIZE / 2,
    /* The longest that a finished line waits for company. */
    PATIENCE_NANOSECONDS = 20 * 1000 * 1000,
    /* A job with a longer name runs alone, which bounds the ring's memory. */
    LONGEST_QUEUED_NAME = 4096,
};

struct slot {
    _Alignas(64) atomic_bool done;
    struct job job;
    struct result result;
    struct buffer copy; /* the note, then the name */
};

/* Jobs are numbered; reported <= claimed <= submitted. The numbers may wrap. */
struct pipeline {
    struct task task; /* first, so that a worker finds the pipeline from it */
    struct pool pool;
    struct reading reading;
    struct reporter reporter;
    struct slot *ring;
    size_t ran_alone, reported;
    uint64_t last_pause;
    atomic_size_t submitted, claimed;
    _Atomic(struct slot *) awaited;
    pthread_mutex_t mutex;
    pthread_cond_t finished;
};

static struct slot *slot_of(const struct pipeline *pipeline, size_t number)
{
    return &pipeline->ring[number % RING_SIZE];
}

static void run_slot(struct pipeline *pipeline, struct slot *slot, struct worker *worker)
{
    job_run(&slot->job, worker, &slot->result);
    const bool deferred = slot->result.error == JOB_DEFERRED;
    slot->done = true;
    if (deferred || slot == pipeline->awaited) {
        pthread_mutex_lock(&pipeline->mutex);
        pthread_cond_signal(&pipeline->finished);
        pthread_mutex_unlock(&pipeline->mutex);
    }
}

/* Neighbouring files share the kernel's cache lines, so a long queue is claimed in runs. */
static void run_queued_jobs(struct task *task, struct worker *worker)
{
    struct pipeline *pipeline = (struct pipeline *)task;
    for (size_t first = pipeline->claimed, backlog; (backlog = pipeline->submitted - first) > 0;) {
        const size_t share = 1 + backlog / (8 * worker->pool->width);
        const size_t end = first + (share < LONGEST_RUN ? share : LONGEST_RUN);
        if (!atomic_compare_exchange_weak(&pipeline->claimed, &first, end))
            continue;
        for (; first != end; first++)
            run_slot(pipeline, slot_of(pipeline, first), worker);
    }
    /* The next job may be long in coming, and its directory another by then. */
    dirfd_cache_free(&worker->cache);
}

struct pipeline *pipeline_create(const struct reading *reading, const struct reporter *reporter)
{
    struct pipeline *pipeline = malloc(sizeof *pipeline);
    if (!pipeline)
        return NULL;
    *pipeline = (struct pipeline){
        .task = {run_queued_jobs},
        .reading = *reading,
        .reporter = *reporter,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .finished = PTHREAD_COND_INITIALIZER,
    };
    if (pool_init(&pipeline->pool, &pipeline->reading))
        return pipeline;
    free(pipeline);
    return NULL;
}

static void pause_reporter(struct pipeline *pipeline)
{
    pipeline->reporter.pause();
    pipeline->last_pause = clock_nanoseconds();
}

void pipeline_run_now(struct pipeline *pipeline, const struct job *job, struct result *result)
{
    pause_reporter(pipeline);
    job_run(job, &pipeline->pool.caller, result);
}

static void report(struct pipeline *pipeline, const struct job *job, struct result *result,
                   const void *note)
{
    if (result->error == JOB_DEFERRED) {
        result_free(result);
        pipeline_run_now(pipeline, job, result);
    }
    if (result->error != JOB_LEFT_OUT)
        pipeline->reporter.report(pipeline->reporter.context, job, result, note);
    result_free(result);
}

static size_t pending(const struct pipeline *pipeline)
{
    return pipeline->submitted - pipeline->reported;
}

static void offer_backlog(struct pipeline *pipeline)
{
    const size_t backlog = pipeline->submitted - pipeline->claimed;
    if (backlog > 0)
        pool_offer(&pipeline->pool, &pipeline->task, backlog);
}

static void report_finished(struct pipeline *pipeline)
{
    for (struct slot *slot;
         pending(pipeline) > 0 && (slot = slot_of(pipeline, pipeline->reported))->done;
         pipeline->reported++)
        report(pipeline, &slot->job, &slot->result, slot->copy.data);
}

/* Sleeps until a good many jobs are done, or else the oldest, or for a moment. */
static void await_results(struct pipeline *pipeline)
{
    offer_backlog(pipeline);
    pause_reporter(pipeline);
    const size_t count = pending(pipeline) < AWAIT_AT_ONCE ? pending(pipeline) : AWAIT_AT_ONCE;
    struct slot *oldest = slot_of(pipeline, pipeline->reported);
    struct slot *awaited = slot_of(pipeline, pipeline->reported + count - 1);
    if (awaited->done)
        awaited = oldest;

    const struct timespec deadline = clock_deadline(PATIENCE_NANOSECONDS);
    pthread_mutex_lock(&pipeline->mutex);
    pipeline->awaited = awaited;
    if (!awaited->done && !oldest->done)
        pthread_cond_timedwait(&pipeline->finished, &pipeline->mutex, &deadline);
    pthread_mutex_unlock(&pipeline->mutex);
}

static void report_down_to(struct pipeline *pipeline, size_t left)
{
    for (report_finished(pipeline); pending(pipeline) > left; report_finished(pipeline))
        await_results(pipeline);
}

static void start_threads(struct pipeline *pipeline)
{
    if (!pool_offer(&pipeline->pool, &pipeline->task, 1))
        return;
    struct slot *ring = aligned_alloc(_Alignof(struct slot), RING_SIZE * sizeof *ring);
    for (size_t i = 0; ring && i < RING_SIZE; i++)
        ring[i] = (struct slot){0};
    pipeline->ring = ring;
}

static bool enqueue(struct pipeline *pipeline, const struct job *job, const void *note)
{
    const size_t name_size = strlen(job->name) + 1;
    if (name_size > LONGEST_QUEUED_NAME)
        return false;
    if (pending(pipeline) == RING_SIZE)
        report_down_to(pipeline, RING_SIZE - 1);

    struct slot *slot = slot_of(pipeline, pipeline->submitted);
    slot->copy.size = 0;
    buffer_add(&slot->copy, note, pipeline->reporter.note_size);
    buffer_add(&slot->copy, job->name, name_size);
    if (slot->copy.failed) {
        buffer_free(&slot->copy);
        return false;
    }
    slot->job = *job;
    slot->job.name = slot->copy.data + pipeline->reporter.note_size;
    atomic_store_explicit(&slot->done, false, memory_order_relaxed);

    if (++pipeline->submitted % OFFER_EVERY == 0)
        offer_backlog(pipeline);
    /* The source may be slow: a walk on a cold disk, say. */
    if (clock_nanoseconds() - pipeline->last_pause > PATIENCE_NANOSECONDS) {
        offer_backlog(pipeline);
        report_finished(pipeline);
        pause_reporter(pipeline);
    }
    return true;
}

void pipeline_submit(struct pipeline *pipeline, const struct job *job, const void *note)
{
    if (!job->sink && job->origin != JOB_LITERAL) {
        if (!pipeline->ring && pipeline->ran_alone++ == JOBS_BEFORE_THREADS)
            start_threads(pipeline);
        if (pipeline->ring && enqueue(pipeline, job, note))
            return;
    }
    pipeline_drain(pipeline);
    report(pipeline, job, &(struct result){.error = JOB_DEFERRED}, note);
}

void pipeline_share(struct pipeline *pipeline, struct task *task, size_t threads)
{
    pool_share(&pipeline->pool.caller, task, threads);
}

void pipeline_drain(struct pipeline *pipeline)
{
    report_down_to(pipeline, 0);
}

void pipeline_close(struct pipeline *pipeline)
{
    pipeline_drain(pipeline);
    pool_destroy(&pipeline->pool);
    for (size_t i = 0; pipeline->ring && i < RING_SIZE; i++)
        buffer_free(&pipeline->ring[i].copy);
    free(pipeline->ring);
    free(pipeline);
}
