/* Starts helper threads on demand, and hands them the tasks that are on offer. */
#include "config.h"

#include "read/pool.h"

#include "base/sizes.h"
#include "os/resources.h"
#include "read/input.h"

#include <assert.h>
#include <stdlib.h>

enum {
    WAITING_THREADS = 40 /* for work that mostly waits */
};

void pool_init(struct pool *pool, size_t jobs)
{
    *pool = (struct pool){
        .main = {.pool = pool, .scratch = xaligned_alloc(BLOCK_ALIGNMENT, BLOCK_SIZE)},
        .jobs = jobs,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .offered = PTHREAD_COND_INITIALIZER,
        .returned = PTHREAD_COND_INITIALIZER,
    };
}

void pool_destroy(struct pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pool->closing = true;
    pthread_cond_broadcast(&pool->offered);
    pthread_mutex_unlock(&pool->mutex);
    while (pool->helpers) {
        struct worker *worker = pool->helpers;
        pthread_join(worker->thread, NULL);
        pool->helpers = worker->next;
        free(worker->scratch);
        free(worker);
    }
    free(pool->main.scratch);
}

size_t pool_width(struct pool *pool)
{
    if (pool->width == 0) {
        assert(pool->started == 0);
        const size_t wanted = pool->jobs > 0 ? pool->jobs : resources_cpus();
        const size_t allowed = wanted > 1 ? resources_threads(wanted) : 1;
        pool->width = allowed > 1 ? allowed : 1;
        pool->most = allowed > 1 ? allowed : 0;
    }
    return pool->width;
}

size_t pool_widen(struct pool *pool)
{
    const size_t width = pool_width(pool);
    pthread_mutex_lock(&pool->mutex);
    if (!pool->is_widened && pool->jobs == 0 && width < WAITING_THREADS) {
        const size_t allowed = resources_threads(WAITING_THREADS);
        pool->most = allowed > width ? allowed : pool->most;
    }
    pool->is_widened = true;
    const size_t most = pool->most;
    pthread_mutex_unlock(&pool->mutex);
    return most;
}

static void *serve(void *argument)
{
    struct worker *worker = argument;
    struct pool *pool = worker->pool;
    pthread_mutex_lock(&pool->mutex);
    while (!pool->closing) {
        struct task *task = pool->tasks;
        while (task && task->wanted == 0)
            task = task->next;
        if (!task) {
            pthread_cond_wait(&pool->offered, &pool->mutex);
            continue;
        }
        task->wanted--;
        task->running++;
        pool->idle--;
        pthread_mutex_unlock(&pool->mutex);
        task->run(task, worker);
        pthread_mutex_lock(&pool->mutex);
        pool->idle++;
        if (--task->running == 0)
            pthread_cond_broadcast(&pool->returned);
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

static void start_worker(struct pool *pool)
{
    struct worker *worker = malloc(sizeof *worker);
    char *scratch = worker ? aligned_alloc(BLOCK_ALIGNMENT, BLOCK_SIZE) : NULL;
    if (scratch)
        *worker = (struct worker){.pool = pool, .scratch = scratch, .next = pool->helpers};
    if (scratch && resources_start_thread(&worker->thread, serve, worker)) {
        pool->helpers = worker;
        pool->started++;
        pool->idle++;
    } else {
        pool->exhausted = true;
        free(scratch);
        free(worker);
    }
}

static struct task **link_to(struct pool *pool, const struct task *task)
{
    struct task **link = &pool->tasks;
    while (*link && *link != task)
        link = &(*link)->next;
    return link;
}

/* The caller holds the mutex. */
static void offer(struct pool *pool, struct task *task, size_t helpers)
{
    if (!*link_to(pool, task)) {
        task->next = pool->tasks;
        pool->tasks = task;
    }
    helpers = pool->closing ? 0 : (size_t)smaller(helpers, pool->most);
    task->wanted = helpers > task->running ? helpers - task->running : 0;
    for (size_t i = 0; i < task->wanted && i < pool->idle; i++)
        pthread_cond_signal(&pool->offered);
    while (pool->idle < task->wanted && pool->started < pool->most && !pool->exhausted)
        start_worker(pool);
}

bool pool_offer(struct pool *pool, struct task *task, size_t helpers)
{
    pool_width(pool); /* the first call sets `most` */
    pthread_mutex_lock(&pool->mutex);
    offer(pool, task, helpers);
    const bool has_helpers = pool->started > 0;
    pthread_mutex_unlock(&pool->mutex);
    return has_helpers;
}

void pool_call_one_more(struct pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->mutex);
    if (task->wanted == 0)
        offer(pool, task, task->running + 1);
    pthread_mutex_unlock(&pool->mutex);
}

void pool_withdraw(struct pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->mutex);
    /* A helper that is still running it may offer it again. */
    for (;;) {
        struct task **link = link_to(pool, task);
        if (*link)
            *link = task->next;
        if (task->running == 0)
            break;
        pthread_cond_wait(&pool->returned, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
}

void pool_share(struct worker *worker, struct task *task, size_t threads)
{
    if (threads > 1)
        pool_offer(worker->pool, task, threads - 1);
    task->run(task, worker);
    if (threads > 1)
        pool_withdraw(worker->pool, task);
}
