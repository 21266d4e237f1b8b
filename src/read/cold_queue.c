/* Prefetches uncached files a window at a time, in the order of their places on the disk. */
#include "config.h"

#include "read/cold_queue.h"

#include "base/sizes.h"
#include "os/resources.h"
#include "os/storage.h"
#include "read/method.h"

#include <stdlib.h>

enum {
    /* A larger window saves a disk more seeks, but its results come only when all of it is read. */
    WINDOW_BYTES = 512 * MEBIBYTE,
    WINDOW_FILES = MOST_HELD_FILES / 2,
    LARGEST_WHOLE = 2 * READ_AHEAD_DISTANCE, /* a larger file is huge */
    MOST_AHEAD = 2 * LARGEST_WHOLE,
    IDLE_BYTES = 256 * 1024, /* with less ahead, the device is about to fall idle */
    STEP_BYTES = MEBIBYTE,   /* the readers get a window in parts of this size */
    /* Nothing prefetches for direct reads, so they must overlap. More would make a disk seek. */
    MOST_DIRECT_BYTES = 8 * MEBIBYTE,
};

void cold_queue_init(struct cold_queue *queue, struct schedule *schedule)
{
    *queue = (struct cold_queue){
        .schedule = schedule,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .ready_end = &queue->ready,
    };
}

static bool is_huge(const struct cold_file *file)
{
    return file->bytes > LARGEST_WHOLE;
}

static int by_disk_position(const void *a, const void *b)
{
    const struct cold_file *first = *(struct cold_file *const *)a;
    const struct cold_file *second = *(struct cold_file *const *)b;
    return (first->disk_position > second->disk_position) -
           (first->disk_position < second->disk_position);
}

static struct cold_file *reversed(struct cold_file *files)
{
    struct cold_file *done = NULL;
    while (files) {
        struct cold_file *file = files;
        files = file->next;
        file->next = done;
        done = file;
    }
    return done;
}

/* A window that is not full waits for more files, unless the device would fall idle. */
static bool window_is_due(const struct cold_queue *queue, bool can_open)
{
    if (queue->opened_count >= WINDOW_FILES || queue->opened_bytes >= WINDOW_BYTES)
        return true;
    return queue->opened_count > 0 && !queue->ready && queue->bytes_ahead < IDLE_BYTES &&
           !can_open && queue->opening == 0;
}

/* Sorts the earliest of the opened files into the window, which is empty. */
static void fill_window(struct cold_queue *queue)
{
    struct cold_file *files[WINDOW_FILES];
    struct cold_file *rest = reversed(queue->opened);
    uint64_t bytes = 0;
    size_t count = 0;
    for (bool is_full = false; rest && !is_full; rest = rest->next) {
        files[count++] = rest;
        bytes += rest->bytes;
        is_full = count == WINDOW_FILES || bytes >= WINDOW_BYTES || is_huge(rest);
    }
    queue->opened = reversed(rest);
    queue->opened_count -= count;
    queue->opened_bytes -= bytes;
    qsort(files, count, sizeof(struct cold_file *), by_disk_position);
    while (count-- > 0) {
        files[count]->next = queue->window;
        queue->window = files[count];
    }
}

/*
 * The caller holds the mutex. It is released during the prefetch, which may block. The first files
 * of a run are read before the rest are prefetched, and may show that those are better read
 * directly.
 */
static void prefetch_step(struct cold_queue *queue)
{
    struct cold_file *first = queue->window;
    struct cold_file **end = &queue->window;
    for (const uint64_t goal = queue->bytes_ahead + STEP_BYTES; *end && queue->bytes_ahead < goal;
         end = &(*end)->next)
        queue->bytes_ahead += (*end)->bytes;
    queue->window = *end;
    *end = NULL;
    queue->is_prefetching = true;
    pthread_mutex_unlock(&queue->mutex);

    const uint64_t waits = resources_thread_waits();
    for (struct cold_file *file = first; file; file = file->next) {
        if (!is_huge(file) && !input_is_sparse(&file->input))
            method_prepare(&file->input);
        file->is_direct = file->input.fetch.method == METHOD_DIRECT;
    }
    const bool reaches_device = first->is_direct || resources_thread_waits() != waits;

    pthread_mutex_lock(&queue->mutex);
    *queue->ready_end = first;
    queue->ready_end = end;
    queue->is_prefetching = false;
    schedule_note_prefetched(queue->schedule, reaches_device);
    if (queue->direct_bytes == 0)
        schedule_call_reader(queue->schedule);
}

static bool may_prefetch(struct cold_queue *queue, bool can_open)
{
    if (queue->is_prefetching || queue->bytes_ahead >= MOST_AHEAD)
        return false;
    if (!queue->window && window_is_due(queue, can_open))
        fill_window(queue);
    return queue->window;
}

static bool may_read_next(const struct cold_queue *queue)
{
    return queue->ready && (queue->direct_bytes < MOST_DIRECT_BYTES || !queue->ready->is_direct);
}

/* A direct reader waits for the device, so it calls one more thread if there is work for that. */
static struct cold_file *take_ready(struct cold_queue *queue)
{
    struct cold_file *file = queue->ready;
    queue->ready = file->next;
    if (!queue->ready)
        queue->ready_end = &queue->ready;
    if (file->is_direct) {
        queue->direct_bytes += file->bytes;
        if (may_read_next(queue))
            schedule_call_reader(queue->schedule);
        else if (!queue->ready)
            schedule_call_openers(queue->schedule);
    }
    return file;
}

enum cold_step cold_queue_next(struct cold_queue *queue, bool has_job, struct cold_file **file)
{
    pthread_mutex_lock(&queue->mutex);
    while (may_prefetch(queue, has_job && queue->held < queue->schedule->most_held))
        prefetch_step(queue);
    /* An open between direct reads would send a disk's head away from them, and back. */
    const bool reads_directly = queue->ready && queue->ready->is_direct;
    enum cold_step step = COLD_NOTHING;
    if (has_job && queue->held < queue->schedule->most_held && !reads_directly) {
        step = COLD_OPEN;
        queue->held++;
        queue->opening++;
    } else if (may_read_next(queue)) {
        step = COLD_READ;
        *file = take_ready(queue);
    }
    pthread_mutex_unlock(&queue->mutex);
    return step;
}

/* Job numbers may wrap, so they are compared by their difference. */
static void insert_opened(struct cold_queue *queue, struct cold_file *file)
{
    struct cold_file **link = &queue->opened;
    while (*link && (*link)->number - file->number < SIZE_MAX / 2)
        link = &(*link)->next;
    file->next = *link;
    *link = file;
    queue->opened_count++;
    queue->opened_bytes += file->bytes;
}

void cold_queue_add(struct cold_queue *queue, struct cold_file *file, uint64_t waited)
{
    if (file) {
        const struct input *input = &file->input;
        file->bytes = input_end(input) - input->position;
        /*
         * A huge file does its own read-ahead. It takes the queue's whole allowance, so that no
         * other file is prefetched meanwhile and makes the disk seek.
         */
        if (is_huge(file))
            file->bytes = MOST_AHEAD;
        /* Without a map of extents, use the inode number: it roughly follows the data's order. */
        struct extent extent;
        const bool is_mapped =
            storage_find_extent(input->fd, input->position, &extent) && extent.position > 0;
        file->disk_position = is_mapped ? extent.position : input->status.st_ino;
    }
    schedule_note_opened(queue->schedule, file ? file->bytes : 0, waited);

    pthread_mutex_lock(&queue->mutex);
    queue->opening--;
    if (file)
        insert_opened(queue, file);
    else
        queue->held--;
    pthread_mutex_unlock(&queue->mutex);
}

void cold_queue_release(struct cold_queue *queue, struct cold_file *file)
{
    pthread_mutex_lock(&queue->mutex);
    queue->held--;
    queue->bytes_ahead -= file->bytes;
    queue->direct_bytes -= file->is_direct ? file->bytes : 0;
    pthread_mutex_unlock(&queue->mutex);
    free(file);
}
