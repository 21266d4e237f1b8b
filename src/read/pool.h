/* Threads that lend a hand with tasks. They start when first wanted, and none is ever required. */
#ifndef READ_POOL_H
#define READ_POOL_H

#include "os/path.h"
#include "read/read_config.h"

#include <pthread.h>

enum {
    /* One read: large enough to spread a system call's cost, and still within a 512 KiB L2. */
    BLOCK_SIZE = 256 * 1024,
    BLOCK_ALIGNMENT = 4096, /* the kernel copies at less than half the speed to malloc's offset */
    POOL_MAX_THREADS = 256,
};

/* One thread's own things. */
struct worker {
    struct pool *pool;
    const struct reading *reading;
    uint8_t *block;
    bool is_main_thread; /* the calling thread, which runs a job only after all earlier ones */
    struct dirfd_cache cache;
    pthread_t thread;
    struct worker *next;
};

/* `run` claims work until there is none, so it does no harm to run it too often, or never. */
struct task {
    void (*run)(struct task *task, struct worker *worker);
    size_t wanted, running;
    struct task *next;
};

struct pool {
    struct worker caller;
    pthread_mutex_t mutex;
    pthread_cond_t offered, returned;
    struct task *tasks; /* the newest first */
    struct worker *workers;
    size_t width, started, idle;
    bool exhausted, closing;
};

/* False without memory. */
bool pool_init(struct pool *pool, const struct reading *reading);
void pool_destroy(struct pool *pool);

/* How many threads may work at once; at least 1. The first call must be the calling thread's. */
size_t pool_width(struct pool *pool);

/* Asks up to that many threads to run the task. False if the pool has no thread at all. */
bool pool_offer(struct pool *pool, struct task *task, size_t helpers);

/* Runs the task on the worker's thread and on others, up to `threads` in all, until it is done. */
void pool_share(struct worker *worker, struct task *task, size_t threads);

static inline void meter_add(const struct worker *worker, uint64_t bytes)
{
    if (worker->reading->meter)
        *worker->reading->meter += bytes;
}

#endif
