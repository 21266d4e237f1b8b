/* A gate for the readers. Those that wait in the middle of a file come before new ones. */
#include "config.h"

#include "read/readers.h"

#include "base/clock.h"

void readers_init(struct readers *readers, struct pool *pool, struct task *task)
{
    *readers = (struct readers){
        .pool = pool,
        .task = task,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .has_room = PTHREAD_COND_INITIALIZER,
        .pace.readers = 1,
    };
}

size_t readers_allowed(struct readers *readers)
{
    pthread_mutex_lock(&readers->mutex);
    const size_t allowed = readers->pace.readers;
    pthread_mutex_unlock(&readers->mutex);
    return allowed;
}

bool readers_try_enter(struct readers *readers)
{
    pthread_mutex_lock(&readers->mutex);
    const bool has_room = readers->active + readers->waiting < readers->pace.readers;
    readers->active += has_room;
    pthread_mutex_unlock(&readers->mutex);
    return has_room;
}

/* The caller holds the mutex. */
static void await_room(struct readers *readers)
{
    readers->waiting++;
    while (readers->active >= readers->pace.readers)
        pthread_cond_wait(&readers->has_room, &readers->mutex);
    readers->waiting--;
    readers->active++;
}

void readers_enter(struct readers *readers)
{
    pthread_mutex_lock(&readers->mutex);
    await_room(readers);
    pthread_mutex_unlock(&readers->mutex);
}

void readers_leave(struct readers *readers)
{
    pthread_mutex_lock(&readers->mutex);
    readers->active--;
    pthread_cond_signal(&readers->has_room);
    pthread_mutex_unlock(&readers->mutex);
}

/* The caller holds the mutex, which comes before the pool's. */
static void count(struct readers *readers, uint64_t bytes)
{
    struct pace *pace = &readers->pace;
    const size_t before = pace->readers;
    if (pace->start == 0)
        pace->most = pool_widen(readers->pool);
    pace_count(pace, bytes, clock_nanoseconds());
    if (pace->readers > before) {
        pthread_cond_broadcast(&readers->has_room);
        pool_offer(readers->pool, readers->task, pace->readers);
    }
}

void readers_count_bytes(struct readers *readers, uint64_t bytes)
{
    pthread_mutex_lock(&readers->mutex);
    count(readers, bytes);
    if (readers->active > readers->pace.readers) {
        readers->active--;
        await_room(readers);
    }
    pthread_mutex_unlock(&readers->mutex);
}

void readers_count_file(struct readers *readers)
{
    pthread_mutex_lock(&readers->mutex);
    count(readers, 0);
    pthread_mutex_unlock(&readers->mutex);
}
