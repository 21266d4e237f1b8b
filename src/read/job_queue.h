/* The ring of jobs between the main thread, which fills and empties it, and those that run them. */
#ifndef READ_JOB_QUEUE_H
#define READ_JOB_QUEUE_H

#include "os/wait_watch.h"
#include "read/cold_queue.h"
#include "read/job.h"

enum {
    /* Enough to keep the helpers busy while the walk crosses many nearly empty directories. */
    RING_SIZE = 4096
};

/*
 * The main thread owns a slot until `submitted` passes it. From its claim until `done` is set, it
 * is the claimer's, or goes with its cold_file. Then it is the main thread's again.
 */
struct slot {
    _Alignas(64) atomic_bool done;
    struct job job;
    enum job_outcome outcome;
    struct result result;
    struct buffer copy; /* the job's data, then its name */
};

/* Jobs are numbered, and claimed <= submitted. The numbers may wrap. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding) */
struct job_queue {
    struct task task; /* first, so that a helper finds the queue from it */
    const struct read_config *config;
    struct slot *ring; /* set before the first job is submitted */
    struct schedule schedule;
    struct cold_queue cold;

    /* These change with every job, so each has a cache line of its own. */
    _Alignas(64) atomic_size_t submitted; /* written by the main thread */
    _Alignas(64) atomic_size_t claimed;

    /*
     * The main thread stores `awaited` and then loads that slot's `done`; a helper stores `done`
     * and then loads `awaited`. All four are sequentially consistent, so at least one of the two
     * sees the other's store: either the main thread does not sleep, or the helper signals. The
     * mutex keeps the signal from falling between the main thread's load and its sleep.
     */
    _Alignas(64) _Atomic(struct slot *) awaited;
    pthread_mutex_t mutex;
    pthread_cond_t finished;
};

void job_queue_init(struct job_queue *queue, const struct read_config *config, struct pool *pool);

static inline struct slot *job_queue_slot(const struct job_queue *queue, size_t number)
{
    return &queue->ring[number % RING_SIZE];
}

/* One thread's state while it runs jobs. */
struct job_runner {
    struct worker *worker;
    size_t longest_claim;
    size_t first, end; /* the jobs that it has claimed and not begun */
    bool is_reader;    /* see readers.h */
    struct dirfd_cache cache;
    struct wait_watch watch;
};

/* As wait_watch_lap. A thread's first job does not count, since it may wait for its own pages. */
static inline uint64_t job_runner_waited(struct job_runner *runner)
{
    const uint64_t waited = wait_watch_lap(&runner->watch);
    const bool counts = runner->worker->has_run_job;
    runner->worker->has_run_job = true;
    return counts ? waited : 0;
}

/* Opens a job or reads one, or both. False if there was nothing to do. */
bool job_queue_step(struct job_queue *queue, struct job_runner *runner);

/* For the main thread: sleeps until either slot is done, or for that long. */
void job_queue_await(struct job_queue *queue, struct slot *awaited, const struct slot *oldest,
                     long nanoseconds);

#endif
