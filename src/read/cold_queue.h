/*
 * Read-ahead across files, while the schedule's storage is COLD. Files are opened well before
 * they are read. A window of them is prefetched, and then read, in the order in which they lie on
 * the disk. Those that are read directly are only put in that order. Any thread may call any of
 * these.
 */
#ifndef READ_COLD_QUEUE_H
#define READ_COLD_QUEUE_H

#include "read/schedule.h"

/* It belongs to the queue from cold_queue_add until cold_queue_next hands it out. */
struct cold_file {
    struct input input;
    size_t number; /* of its job */
    uint64_t bytes, disk_position;
    bool is_direct;
    struct cold_file *next;
};

struct cold_queue {
    struct schedule *schedule;
    atomic_size_t held; /* files being opened, open, or being read; changed under the mutex */

    pthread_mutex_t mutex; /* guards all below */
    bool is_prefetching;
    size_t opening;
    struct cold_file *opened; /* the latest job first */
    size_t opened_count;
    uint64_t opened_bytes;
    struct cold_file *window;             /* in the order of the disk; not prefetched yet */
    struct cold_file *ready, **ready_end; /* prefetched */
    uint64_t bytes_ahead;                 /* prefetched, and not yet read */
    uint64_t direct_bytes;                /* of the files that are being read directly */
};

void cold_queue_init(struct cold_queue *queue, struct schedule *schedule);

enum cold_step {
    COLD_NOTHING,
    COLD_OPEN, /* open a job, then call cold_queue_add */
    COLD_READ, /* read *file, then call cold_queue_release */
};

/* What this thread should do now. If there is room for that, the call prefetches first. */
enum cold_step cold_queue_next(struct cold_queue *queue, bool has_job, struct cold_file **file);

/* The file is from malloc, or NULL if nothing was left open. `waited` is in nanoseconds. */
void cold_queue_add(struct cold_queue *queue, struct cold_file *file, uint64_t waited);

void cold_queue_release(struct cold_queue *queue, struct cold_file *file);

#endif
