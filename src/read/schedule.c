/* Moves between the states of a schedule, and calls the helpers that each needs. */
#include "config.h"

#include "read/schedule.h"

#include "base/sizes.h"
#include "os/wait_watch.h"

enum {
    /*
     * Beside a build that starts none, two helpers cost a run 0.55 ms. Four cached files of a
     * megabyte take as long. Small ones repay it only from about 130, but sizes are not yet known.
     */
    STARTING_JOBS = 4,
    /*
     * A build that is always cold takes 4 microseconds more for each cached file of
     * `make bench-files`. So one stray wait costs half a millisecond.
     */
    COLD_JOBS_PER_WAIT = 128,
    /* Not measured: it is eight windows of the cold queue, so a few cached ones do not end that. */
    MOST_COLD_JOBS = 2048,
    /* A file uses up one more cold job for each of these. It is one block, and not measured. */
    BYTES_PER_JOB = 256 * 1024,
    /* Not measured either: a few local files among the others should change nothing. */
    PACED_JOBS = 32,
};

void schedule_init(struct schedule *schedule, struct pool *pool, struct task *task,
                   bool is_always_cold)
{
    *schedule = (struct schedule){
        .pool = pool,
        .task = task,
        .is_always_cold = is_always_cold,
        .crew = CREW_STARTING,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
    };
    readers_init(&schedule->readers, pool, task);
    pool->readers = &schedule->readers;
}

void schedule_offer(struct schedule *schedule)
{
    size_t useful = pool_width(schedule->pool);
    if (schedule_storage(schedule) == STORAGE_PACED)
        useful = readers_allowed(&schedule->readers);
    else if (schedule_storage(schedule) == STORAGE_COLD)
        useful = schedule->cold_threads;
    schedule->crew = pool_offer(schedule->pool, schedule->task, useful) ? CREW_HELPED : CREW_ALONE;
}

bool schedule_admit(struct schedule *schedule)
{
    if (schedule->crew == CREW_STARTING && ++schedule->starting_jobs > STARTING_JOBS)
        schedule_offer(schedule);
    return schedule->crew == CREW_HELPED || schedule_storage(schedule) != STORAGE_HOT;
}

/* Every change of the storage's state happens here. The caller holds the mutex. */
static void add_cold_jobs(struct schedule *schedule, long jobs)
{
    const long sum = schedule->cold_jobs_left + jobs;
    schedule->cold_jobs_left = sum < 0 ? 0 : (long)smaller((uint64_t)sum, MOST_COLD_JOBS);
}

/* This takes hundreds of system calls, so a run on cached files does without it. */
static void find_limits(struct schedule *schedule)
{
    const size_t threads = pool_widen(schedule->pool);
    schedule->knows_limits = true;
    schedule->most_threads = threads;
    schedule->most_held = threads + resources_open_files(MOST_HELD_FILES, threads);
    schedule->cold_threads = pool_width(schedule->pool);
}

bool schedule_note_uncached(struct schedule *schedule)
{
    pthread_mutex_lock(&schedule->mutex);
    if (!schedule->knows_limits)
        find_limits(schedule);
    const bool can_hold = schedule->most_held > 0;
    if (can_hold)
        add_cold_jobs(schedule, COLD_JOBS_PER_WAIT);
    pthread_mutex_unlock(&schedule->mutex);
    return can_hold;
}

/* A wait says nothing of the storage in a stream, or in a large file, where helpers are awaited. */
void schedule_note_job(struct schedule *schedule, const struct input *input, uint64_t waited)
{
    if (input->fetch.method == METHOD_IN_ORDER) {
        schedule->paced_jobs_left = PACED_JOBS;
        readers_count_file(&schedule->readers);
    } else if (schedule->paced_jobs_left > 0) {
        schedule->paced_jobs_left -= S_ISREG(input->status.st_mode);
    } else if (waited > 0 && !input_is_stream(input) &&
               !(input->reads > 0 && input_is_large(input))) {
        schedule_note_uncached(schedule);
    }
}

void schedule_note_opened(struct schedule *schedule, uint64_t bytes, uint64_t waited)
{
    const long cost = 1 + (long)(bytes / BYTES_PER_JOB);
    pthread_mutex_lock(&schedule->mutex);
    add_cold_jobs(schedule, waited > 0 || schedule->is_always_cold ? COLD_JOBS_PER_WAIT : -cost);
    /* An open cannot be prefetched, so slow opens overlap only if there are more threads. */
    const bool needs_thread =
        waited >= LONG_WAIT_NANOSECONDS && schedule->cold_threads < schedule->most_threads;
    schedule->cold_threads += needs_thread;
    pthread_mutex_unlock(&schedule->mutex);
    if (needs_thread)
        schedule_call_openers(schedule);
}

void schedule_note_prefetched(struct schedule *schedule, bool reached_device)
{
    pthread_mutex_lock(&schedule->mutex);
    add_cold_jobs(schedule, reached_device ? MOST_COLD_JOBS : 0);
    pthread_mutex_unlock(&schedule->mutex);
}

void schedule_call_reader(struct schedule *schedule)
{
    pool_call_one_more(schedule->pool, schedule->task);
}

void schedule_call_openers(struct schedule *schedule)
{
    pool_offer(schedule->pool, schedule->task, schedule->cold_threads);
}
