/* The main thread's side of the job queue: it submits jobs, and reports them in order. */
#include "config.h"

#include "read/pipeline.h"

#include "base/sizes.h"
#include "read/job_queue.h"

#include <assert.h>
#include <stdlib.h>

enum {
    /* Waking a thread costs as much as a small file, so it is done once for many. */
    OFFER_EVERY = 32,
    AWAIT_AT_ONCE = RING_SIZE / 8,
    /* The longest that a finished job goes unreported. */
    REPORT_DELAY_NANOSECONDS = 20 * 1000 * 1000,
    /* A job with a longer name runs on the main thread, which bounds the ring's memory. */
    LONGEST_QUEUED_NAME = 1024,
};

/* All but the queue and the pool are the main thread's own. */
struct pipeline {
    struct job_queue queue;
    struct pool pool;
    struct pipeline_hooks hooks;
    struct job_runner runner;
    size_t reported;
    size_t slots_used; /* the others are untouched, so that a short run needs few pages */
    uint64_t last_flush;
    bool is_reporting;
};

struct pipeline *pipeline_create(const struct read_config *config, struct pipeline_hooks hooks)
{
    struct pipeline *pipeline = xaligned_alloc(_Alignof(struct pipeline), sizeof *pipeline);
    *pipeline = (struct pipeline){
        .hooks = hooks,
        .runner = {.worker = &pipeline->pool.main,
                   .longest_claim = 1,
                   .cache.only_if_deep = true,
                   .watch = wait_watch_start()},
    };
    pool_init(&pipeline->pool, config->jobs);
    job_queue_init(&pipeline->queue, config, &pipeline->pool);
    return pipeline;
}

static void flush_reports(struct pipeline *pipeline)
{
    pipeline->hooks.before_wait();
    pipeline->last_flush = clock_nanoseconds();
}

/* Runs a job on the main thread, after all earlier ones have been reported. */
static enum job_outcome run_next(struct pipeline *pipeline, const struct job *job,
                                 struct result *result)
{
    struct job_runner *runner = &pipeline->runner;
    struct schedule *schedule = &pipeline->queue.schedule;
    flush_reports(pipeline);
    runner->watch.since = pipeline->last_flush;
    struct input input;
    const enum job_outcome outcome =
        job_open(job, pipeline->queue.config, JOB_IS_NEXT, &runner->cache, &input, result);
    if (outcome == JOB_OPEN)
        job_read(job, &input, runner->worker, result);

    const uint64_t waited = job_runner_waited(runner);
    if (input_is_cold(&input))
        schedule_note_uncached(schedule);
    else
        schedule_note_job(schedule, &input, waited);
    return outcome == JOB_OPEN ? JOB_DONE : outcome;
}

static void report(struct pipeline *pipeline, const struct job *job, enum job_outcome outcome,
                   struct result *result)
{
    pipeline->is_reporting = true;
    if (outcome == JOB_NEEDS_MAIN_THREAD) {
        result_free(result);
        outcome = run_next(pipeline, job, result);
    }
    if (outcome == JOB_DONE) {
        pipeline->hooks.before_report(pipeline->hooks.context, job, result);
        job->handler->report(job->handler->context, job, result);
    }
    result_free(result);
    pipeline->is_reporting = false;
}

static size_t pending(const struct pipeline *pipeline)
{
    return pipeline->queue.submitted - pipeline->reported;
}

static void offer_backlog(struct pipeline *pipeline)
{
    if (pipeline->queue.submitted != pipeline->queue.claimed)
        schedule_offer(&pipeline->queue.schedule);
}

static void report_finished(struct pipeline *pipeline)
{
    for (; pending(pipeline) > 0; pipeline->reported++) {
        struct slot *slot = job_queue_slot(&pipeline->queue, pipeline->reported);
        if (!slot->done)
            break;
        report(pipeline, &slot->job, slot->outcome, &slot->result);
    }
}

/* Sleeps until many jobs are done, or the oldest if the others are, or for the report delay. */
static void await_results(struct pipeline *pipeline)
{
    struct job_queue *queue = &pipeline->queue;
    offer_backlog(pipeline);
    flush_reports(pipeline);
    if (queue->schedule.crew != CREW_HELPED && job_queue_step(queue, &pipeline->runner))
        return;
    const size_t count = (size_t)smaller(pending(pipeline), AWAIT_AT_ONCE);
    struct slot *oldest = job_queue_slot(queue, pipeline->reported);
    struct slot *awaited = job_queue_slot(queue, pipeline->reported + count - 1);
    job_queue_await(queue, awaited->done ? oldest : awaited, oldest, REPORT_DELAY_NANOSECONDS);
}

static void report_down_to(struct pipeline *pipeline, size_t left)
{
    report_finished(pipeline);
    while (pending(pipeline) > left) {
        await_results(pipeline);
        report_finished(pipeline);
    }
}

/* False without memory. */
static bool has_ring(struct job_queue *queue)
{
    if (!queue->ring)
        queue->ring = aligned_alloc(_Alignof(struct slot), RING_SIZE * sizeof *queue->ring);
    return queue->ring;
}

/* False if the job cannot be queued, and so must run on the main thread. */
static bool enqueue(struct pipeline *pipeline, const struct job *job)
{
    const size_t name_size = strlen(job->source.name) + 1;
    if (name_size > LONGEST_QUEUED_NAME || !has_ring(&pipeline->queue))
        return false;
    if (pending(pipeline) == RING_SIZE)
        report_down_to(pipeline, RING_SIZE - 1);

    struct slot *slot = job_queue_slot(&pipeline->queue, pipeline->queue.submitted);
    if (slot == pipeline->queue.ring + pipeline->slots_used)
        pipeline->queue.ring[pipeline->slots_used++].copy = (struct buffer){0};
    slot->copy.size = 0;
    if (!buffer_try_reserve(&slot->copy, job->handler->data_size + name_size))
        return false;
    buffer_add(&slot->copy, job->data, job->handler->data_size);
    buffer_add(&slot->copy, job->source.name, name_size);
    slot->job = *job;
    slot->job.data = slot->copy.data;
    slot->job.source.name = slot->copy.data + job->handler->data_size;
    atomic_store_explicit(&slot->done, false, memory_order_relaxed);

    const size_t submitted = pipeline->queue.submitted + 1;
    atomic_store_explicit(&pipeline->queue.submitted, submitted, memory_order_release);
    if (submitted % OFFER_EVERY == 0)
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
    const bool needs_order =
        pipeline->queue.config->tee.write || job->source.origin == ORIGIN_LITERAL;
    if (!needs_order && schedule_admit(&pipeline->queue.schedule) && enqueue(pipeline, job))
        return;
    report_down_to(pipeline, 0);
    report(pipeline, job, JOB_NEEDS_MAIN_THREAD, &(struct result){0});
}

struct worker *pipeline_main_worker(struct pipeline *pipeline)
{
    return &pipeline->pool.main;
}

void pipeline_drain(struct pipeline *pipeline)
{
    assert(!pipeline->is_reporting);
    report_down_to(pipeline, 0);
    dirfd_cache_free(&pipeline->runner.cache);
}

void pipeline_await_turn(struct pipeline *pipeline)
{
    if (!pipeline->is_reporting)
        pipeline_drain(pipeline);
}

void pipeline_close(struct pipeline *pipeline)
{
    pipeline_drain(pipeline);
    pool_destroy(&pipeline->pool);
    for (size_t i = 0; i < pipeline->slots_used; i++)
        buffer_free(&pipeline->queue.ring[i].copy);
    free(pipeline->queue.ring);
    free(pipeline);
}
