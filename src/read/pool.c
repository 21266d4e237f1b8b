#include "config.h"

#include "read/pool.h"

#include "base/sizes.h"
#include "os/resources.h"

#include <assert.h>
#include <signal.h>
#include <stdlib.h>

enum {
    STACK_SIZE = 256 * 1024,
    SCRATCH_ALIGNMENT = 4096,
};

static bool init_worker(struct worker *worker, struct pool *pool)
{
    *worker = (struct worker){pool, aligned_alloc(SCRATCH_ALIGNMENT, pool->scratch_size),
                              .is_main_thread = worker == &pool->main};
    return worker->scratch != NULL;
}

bool pool_init(struct pool *pool, size_t jobs, size_t scratch_size)
{
    *pool = (struct pool){
        .jobs = jobs,
        .scratch_size = scratch_size,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .offered = PTHREAD_COND_INITIALIZER,
        .returned = PTHREAD_COND_INITIALIZER,
    };
    return init_worker(&pool->main, pool);
}

void pool_destroy(struct pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pool->closing = true;
    pthread_cond_broadcast(&pool->offered);
    pthread_mutex_unlock(&pool->mutex);
    for (struct worker *worker; (worker = pool->helpers);) {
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
    }
    return pool->width;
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

/* SIGALRM is blocked in helpers, so that only the main thread draws the progress line. */
static bool create_thread(struct worker *worker)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    sigset_t timer;
    sigset_t before;
    sigemptyset(&timer);
    sigaddset(&timer, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &timer, &before);
    const bool created = pthread_create(&worker->thread, &attributes, serve, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return created;
}

static void start_worker(struct pool *pool)
{
    struct worker *worker = calloc(1, sizeof *worker);
    if (worker && init_worker(worker, pool) && create_thread(worker)) {
        worker->next = pool->helpers;
        pool->helpers = worker;
        pool->started++;
        pool->idle++;
        return;
    }
    pool->exhausted = true;
    if (worker)
        free(worker->scratch);
    free(worker);
}

static struct task **link_to(struct pool *pool, const struct task *task)
{
    struct task **link = &pool->tasks;
    while (*link && *link != task)
        link = &(*link)->next;
    return link;
}

bool pool_offer(struct pool *pool, struct task *task, size_t helpers)
{
    const size_t width = pool_width(pool);
    if (width == 1)
        return false;
    pthread_mutex_lock(&pool->mutex);
    if (!*link_to(pool, task)) {
        task->next = pool->tasks;
        pool->tasks = task;
    }
    task->wanted = (size_t)smaller(helpers, width);
    for (size_t i = 0; i < task->wanted && i < pool->idle; i++)
        pthread_cond_signal(&pool->offered);
    while (pool->idle < task->wanted && pool->started < width && !pool->exhausted)
        start_worker(pool);
    const bool staffed = pool->started > 0;
    pthread_mutex_unlock(&pool->mutex);
    return staffed;
}

/* Waits until no thread runs the task, or will. */
static void withdraw(struct pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->mutex);
    struct task **link = link_to(pool, task);
    if (*link)
        *link = task->next;
    while (task->running > 0)
        pthread_cond_wait(&pool->returned, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}

void pool_share(struct worker *worker, struct task *task, size_t threads)
{
    struct pool *pool = worker->pool;
    const bool wants_help = threads > 1 && pool_width(pool) > 1;
    if (wants_help)
        pool_offer(pool, task, (size_t)smaller(threads, pool_width(pool)) - 1);
    task->run(task, worker);
    if (wants_help)
        withdraw(pool, task);
}
