#include "config.h"

#include "read/pipeline.h"

#include "base/clock.h"
#include "base/sizes.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    JOBS_BEFORE_THREADS = 4,
    RING_SIZE = 1024,
    /* Waking a thread costs as much as a small file, so it is done once for many. */
    OFFER_EVERY = 32,
    LONGEST_CLAIM = 32,
    AWAIT_AT_ONCE = RING_SIZE / 2,
    /* The longest that a finished job goes unreported. */
    REPORT_DELAY_NANOSECONDS = 20 * 1000 * 1000,
    /* A job with a longer name runs on the main thread, which bounds the ring's memory. */
    LONGEST_QUEUED_NAME = 4096,
};

/*
 * The main thread owns a slot until `submitted` passes it, then the helper that claims it until
 * it sets `done`, then the main thread again.
 */
struct slot {
    _Alignas(64) atomic_bool done;
    struct job job;
    enum job_outcome outcome;
    struct result result;
    struct buffer copy; /* the job's data, then its name */
};

/* Jobs are numbered, and reported <= claimed <= submitted. The numbers may wrap. */
struct pipeline {
    struct task task; /* first, so that a helper finds the pipeline from it */
    struct pool pool;
    const struct read_config *config;
    struct slot *ring; /* NULL until there are helpers; set before the first job is queued */

    /* The main thread's own. */
    struct pipeline_hooks hooks;
    size_t ran_alone, reported;
    struct dirfd_cache main_cache;
    uint64_t last_flush;
    bool is_reporting;

    atomic_size_t submitted; /* written by the main thread */
    atomic_size_t claimed;   /* written by the helpers */

    /*
     * The main thread stores `awaited` and then loads that slot's `done`; a helper stores `done`
     * and then loads `awaited`. All four are sequentially consistent, so at least one of the two
     * sees the other's store: either the main thread does not sleep, or the helper signals. The
     * mutex keeps the signal from falling between the main thread's load and its sleep.
     */
    _Atomic(struct slot *) awaited;
    pthread_mutex_t mutex;
    pthread_cond_t finished;
};

static struct slot *slot_of(const struct pipeline *pipeline, size_t number)
{
    return &pipeline->ring[number % RING_SIZE];
}

static void run_slot(struct pipeline *pipeline, struct slot *slot, struct worker *worker,
                     struct dirfd_cache *cache)
{
    assert(!slot->done);
    const enum job_outcome outcome =
        job_run(&slot->job, pipeline->config, worker, cache, &slot->result);
    slot->outcome = outcome;
    slot->done = true;
    if (outcome == JOB_NEEDS_MAIN_THREAD || slot == pipeline->awaited) {
        pthread_mutex_lock(&pipeline->mutex);
        pthread_cond_signal(&pipeline->finished);
        pthread_mutex_unlock(&pipeline->mutex);
    }
}

/* Neighbouring files share the kernel's cache lines, so a helper claims several at once. */
static void run_queued_jobs(struct task *task, struct worker *worker)
{
    struct pipeline *pipeline = (struct pipeline *)task;
    struct dirfd_cache cache = {0};
    for (size_t first = pipeline->claimed, backlog; (backlog = pipeline->submitted - first) > 0;) {
        const size_t share = 1 + backlog / (8 * pool_width(worker->pool));
        const size_t end = first + (size_t)smaller(share, LONGEST_CLAIM);
        if (!atomic_compare_exchange_weak(&pipeline->claimed, &first, end))
            continue;
        for (; first != end; first++)
            run_slot(pipeline, slot_of(pipeline, first), worker, &cache);
    }
    /* The next job may be long in coming, and the directory may be renamed by then. */
    dirfd_cache_free(&cache);
}

struct pipeline *pipeline_create(const struct read_config *config, struct pipeline_hooks hooks)
{
    struct pipeline *pipeline = malloc(sizeof *pipeline);
    if (!pipeline)
        return NULL;
    *pipeline = (struct pipeline){
        .task = {run_queued_jobs},
        .config = config,
        .hooks = hooks,
        .main_cache.only_if_deep = true,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .finished = PTHREAD_COND_INITIALIZER,
    };
    if (pool_init(&pipeline->pool, config->jobs, BLOCK_SIZE))
        return pipeline;
    free(pipeline);
    return NULL;
}

static void flush_reports(struct pipeline *pipeline)
{
    pipeline->hooks.before_wait();
    pipeline->last_flush = clock_nanoseconds();
}

static void report(struct pipeline *pipeline, const struct job *job, enum job_outcome outcome,
                   struct result *result)
{
    pipeline->is_reporting = true;
    if (outcome == JOB_NEEDS_MAIN_THREAD) {
        result_free(result);
        flush_reports(pipeline);
        outcome =
            job_run(job, pipeline->config, &pipeline->pool.main, &pipeline->main_cache, result);
    }
    if (outcome == JOB_DONE) {
        pipeline->hooks.before_report(job, result);
        job->handler->report(job->handler->context, job, result);
    }
    result_free(result);
    pipeline->is_reporting = false;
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
        report(pipeline, &slot->job, slot->outcome, &slot->result);
}

/* Sleeps until many jobs are done, or the oldest if the others are, or for the report delay. */
static void await_results(struct pipeline *pipeline)
{
    offer_backlog(pipeline);
    flush_reports(pipeline);
    const size_t count = (size_t)smaller(pending(pipeline), AWAIT_AT_ONCE);
    struct slot *oldest = slot_of(pipeline, pipeline->reported);
    struct slot *awaited = slot_of(pipeline, pipeline->reported + count - 1);
    if (awaited->done)
        awaited = oldest;

    const struct timespec deadline = clock_deadline(REPORT_DELAY_NANOSECONDS);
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

static bool enqueue(struct pipeline *pipeline, const struct job *job)
{
    const size_t name_size = strlen(job->source.name) + 1;
    if (name_size > LONGEST_QUEUED_NAME)
        return false;
    if (pending(pipeline) == RING_SIZE)
        report_down_to(pipeline, RING_SIZE - 1);

    struct slot *slot = slot_of(pipeline, pipeline->submitted);
    slot->copy.size = 0;
    buffer_add(&slot->copy, job->data, job->handler->data_size);
    buffer_add(&slot->copy, job->source.name, name_size);
    if (slot->copy.failed) {
        buffer_free(&slot->copy);
        return false;
    }
    slot->job = *job;
    slot->job.data = slot->copy.data;
    slot->job.source.name = slot->copy.data + job->handler->data_size;
    atomic_store_explicit(&slot->done, false, memory_order_relaxed);

    if (++pipeline->submitted % OFFER_EVERY == 0)
        offer_backlog(pipeline);
    /* The jobs may come slowly: from a walk on a cold disk, say. */
    if (clock_nanoseconds() - pipeline->last_flush > REPORT_DELAY_NANOSECONDS) {
        offer_backlog(pipeline);
        report_finished(pipeline);
        flush_reports(pipeline);
    }
    return true;
}

void pipeline_submit(struct pipeline *pipeline, const struct job *job)
{
    assert(!pipeline->is_reporting);
    if (!pipeline->config->tee.write && job->source.origin != ORIGIN_LITERAL) {
        if (!pipeline->ring && pipeline->ran_alone++ == JOBS_BEFORE_THREADS)
            start_threads(pipeline);
        if (pipeline->ring && enqueue(pipeline, job))
            return;
    }
    report_down_to(pipeline, 0);
    report(pipeline, job, JOB_NEEDS_MAIN_THREAD, &(struct result){0});
}

struct worker *pipeline_main_worker(struct pipeline *pipeline)
{
    return &pipeline->pool.main;
}

void pipeline_drain(struct pipeline *pipeline)
{
    if (pipeline->is_reporting)
        return;
    report_down_to(pipeline, 0);
    dirfd_cache_free(&pipeline->main_cache);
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
