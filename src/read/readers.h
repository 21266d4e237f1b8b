/* Keeps the threads that read files in order to the number that pace.h allows. For any thread. */
#ifndef READ_READERS_H
#define READ_READERS_H

#include "read/pace.h"
#include "read/pool.h"

#include <stdint.h>

struct readers {
    struct pool *pool;
    struct task *task; /* more helpers are called to this when more may read */

    pthread_mutex_t mutex; /* guards all below */
    pthread_cond_t has_room;
    struct pace pace;
    size_t active, waiting;
};

void readers_init(struct readers *readers, struct pool *pool, struct task *task);

size_t readers_allowed(struct readers *readers);

/* Makes this thread a reader. If there is no room, the first is false and the second waits. */
bool readers_try_enter(struct readers *readers);
void readers_enter(struct readers *readers);

void readers_leave(struct readers *readers);

/* For a reader, after each read. It waits if there are now too many, even within a file. */
void readers_count_bytes(struct readers *readers, uint64_t bytes);

/* For any thread that has opened or looked at a file, or listed a directory. */
void readers_count_file(struct readers *readers);

#endif
