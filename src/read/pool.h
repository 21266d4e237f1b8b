/* Helper threads. They start when first wanted, and the work gets done even if none can. */
#ifndef READ_POOL_H
#define READ_POOL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* A thread. All of it is constant once the thread runs. */
struct worker {
    struct pool *pool;
    char *scratch; /* its own block to read into, of BLOCK_SIZE bytes */
    bool has_run_job;
    pthread_t thread;
    struct worker *next;
};

/* `run` claims work until there is none, so it does no harm to run it too often, or never. */
struct task {
    void (*run)(struct task *task, struct worker *worker);

    /* Under the pool's mutex. */
    size_t wanted, running;
    struct task *next;
};

struct pool {
    /* Set by the main thread before any helper starts. */
    struct worker main;
    size_t jobs, width;
    struct readers *readers; /* how many of its threads suit storage that is read in order */

    pthread_mutex_t mutex; /* guards all below */
    pthread_cond_t offered, returned;
    struct task *tasks; /* the newest first */
    struct worker *helpers;
    size_t most; /* helpers that may be started: the width, until pool_widen */
    size_t started, idle;
    bool is_widened, exhausted, closing;
};

/* `jobs` caps the width; 0 stands for the number of CPUs. */
void pool_init(struct pool *pool, size_t jobs);
void pool_destroy(struct pool *pool);

/* How many threads may compute at once; at least 1. The first call must be the main thread's. */
size_t pool_width(struct pool *pool);

/*
 * For work that mostly waits: allows dozens of helpers, unless `jobs` says otherwise. Returns how
 * many there may be.
 */
size_t pool_widen(struct pool *pool);

/* Lets up to that many helpers in all run the task. False if the pool has none. */
bool pool_offer(struct pool *pool, struct task *task, size_t helpers);

/* Lets one more helper run it, unless one is on its way. pool_width must have been called. */
void pool_call_one_more(struct pool *pool, struct task *task);

/* Ends the offer, and waits until no helper is running the task. */
void pool_withdraw(struct pool *pool, struct task *task);

/* Runs the task on the worker's thread and on others, up to `threads` in all. */
void pool_share(struct worker *worker, struct task *task, size_t threads);

#endif
