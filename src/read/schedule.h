/*
 * Who runs the jobs, and how. There are two states, and only schedule.c changes them.
 *
 *     the crew       STARTING --a few jobs--> HELPED, or ALONE if no helper can be had
 *                    ALONE --a helper starts after all, for cold files--> HELPED
 *
 *     the storage    HOT --a job waits--> COLD --many jobs without a wait--> HOT
 *                    either --a file is read in order--> PACED --some that are not--> as before
 *
 * The main thread runs a job itself, at once, unless the crew is HELPED or the storage is not HOT.
 */
#ifndef READ_SCHEDULE_H
#define READ_SCHEDULE_H

#include "read/input.h"
#include "read/readers.h"

#include <stdatomic.h>

enum crew_state {
    CREW_STARTING, /* a small run should start no thread */
    CREW_ALONE,
    CREW_HELPED,
};

enum storage_state {
    STORAGE_HOT,   /* a thread opens a file, and reads it at once */
    STORAGE_COLD,  /* files are opened and prefetched ahead, by cold_queue.h */
    STORAGE_PACED, /* as HOT, but by only as many threads as readers.h allows */
};

enum {
    MOST_HELD_FILES = 512
};

struct schedule {
    struct pool *pool;
    struct task *task; /* the one that runs queued jobs */
    bool is_always_cold;
    struct readers readers;
    atomic_int paced_jobs_left; /* the storage is PACED until this runs out */

    /* The main thread's own. */
    enum crew_state crew;
    size_t starting_jobs;

    pthread_mutex_t mutex;      /* for changes to all below */
    atomic_long cold_jobs_left; /* the storage is COLD until this runs out */
    atomic_size_t cold_threads; /* how many are worth running then */
    atomic_size_t most_held;    /* files that may be open ahead */
    size_t most_threads;
    bool knows_limits;
};

void schedule_init(struct schedule *schedule, struct pool *pool, struct task *task,
                   bool is_always_cold);

static inline enum storage_state schedule_storage(const struct schedule *schedule)
{
    if (schedule->paced_jobs_left > 0)
        return STORAGE_PACED;
    return schedule->cold_jobs_left > 0 ? STORAGE_COLD : STORAGE_HOT;
}

/* For the main thread. */

/* Counts a new job. Returns whether it is to be queued. */
bool schedule_admit(struct schedule *schedule);

/* Offers the queued jobs to as many helpers as are useful. */
void schedule_offer(struct schedule *schedule);

/* For any thread. Each `waited` is in nanoseconds, as from wait_watch_lap. */

/* Data was found not to be cached. False if there are too few descriptors to turn COLD. */
bool schedule_note_uncached(struct schedule *schedule);

/* A job is done. */
void schedule_note_job(struct schedule *schedule, const struct input *input, uint64_t waited);

/* A file that has so many bytes to read was opened ahead. */
void schedule_note_opened(struct schedule *schedule, uint64_t bytes, uint64_t waited);

/* Some files have been prefetched. */
void schedule_note_prefetched(struct schedule *schedule, bool reached_device);

/* A file is ready, and the threads that might read it are busy, or wait for the device. */
void schedule_call_reader(struct schedule *schedule);

/* Calls as many threads as are worth running for opens. */
void schedule_call_openers(struct schedule *schedule);

#endif
