/* Reads through the page cache while that costs nothing, and past it where it is the bottleneck. */
#include "config.h"

#include "read/method.h"

#include "base/sizes.h"
#include "os/descriptor.h"
#include "os/direct.h"
#include "os/storage.h"
#include "read/readers.h"
#include "read/speed.h"

#include <pthread.h>
#include <unistd.h>

enum {
    STEP = MEBIBYTE, /* the least that is worth a probe, or a prefetch before the last */
    PROBE_EVERY = 8 * MEBIBYTE,
    FIRST_DISTANCE = 4 * MEBIBYTE,  /* of the read-ahead, which on fast storage is soon given up */
    SMALLEST_DIRECT = MEBIBYTE / 2, /* smaller files are faster if many are prefetched at once */
};

/* The system's own read-ahead knows of no range, and fills the cache with the zeros of holes. */
static bool must_stay_within_requests(const struct input *input)
{
    const bool has_range = input->config->range.has_length || input->config->range.tail > 0;
    return input->is_seekable && !input->config->tee.write && (has_range || input_is_sparse(input));
}

static bool is_metered(const struct input *input)
{
    return input->size >= SMALLEST_DIRECT && !input->config->no_cache;
}

static bool is_evicted(const struct input *input)
{
    const enum fetch_method method = input->fetch.method;
    return input->config->no_cache && (method == METHOD_PREFETCHED || method == METHOD_IN_ORDER);
}

/* Standard input's flags are shared with other processes, so it is opened again. */
static bool open_direct(struct input *input)
{
    input->fetch.direct_fd =
        input->fd == STDIN_FILENO ? direct_reopen(input->fd) : direct_start(input->fd);
    return input->fetch.direct_fd >= 0;
}

/* Sets the method last, since another thread may then read at once. direct_fd may be -1. */
static int avoid_cache(struct input *input, int direct_fd)
{
    struct avoidance avoidance;
    const int error = page_cache_avoid(input->fd, direct_fd, &input->status, input->position,
                                       input_end(input) - input->position, &avoidance);
    if (avoidance.is_evicted)
        direct_stop(input->fetch.direct_fd);
    input->fetch.bypass = avoidance.bypass;
    input->fetch.method = avoidance.is_evicted ? METHOD_PREFETCHED : METHOD_DIRECT;
    return error;
}

/* For any thread. Returns an error or 0. */
static int give_up_direct(struct input *input)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* so that one thread evicts */
    int error = 0;
    pthread_mutex_lock(&mutex);
    input->fetch.was_refused = true;
    if (!input->config->no_cache) {
        direct_stop(input->fetch.direct_fd);
        input->fetch.method = METHOD_PREFETCHED;
    } else if (input->fetch.method == METHOD_DIRECT) {
        error = avoid_cache(input, -1);
    }
    pthread_mutex_unlock(&mutex);
    return error;
}

static int bypass_cache(struct input *input)
{
    input->fetch.bypass = input->is_seekable ? BYPASS_PROVEN : BYPASS_STREAM;
    if (!input->is_seekable || input_end(input) == input->position)
        return 0;
    /* Reading in order needs the system's read-ahead, so it goes direct only if eviction fails. */
    if (input->fetch.method == METHOD_IN_ORDER) {
        struct avoidance avoidance;
        const int error = page_cache_avoid(input->fd, -1, &input->status, input->position,
                                           input_end(input) - input->position, &avoidance);
        input->fetch.bypass = avoidance.bypass;
        if (error || !avoidance.has_pages_left)
            return error;
    }
    open_direct(input);
    input_note_moved_offset(input);
    return avoid_cache(input, input->fetch.direct_fd);
}

int method_start(struct input *input)
{
    const int error = input->config->no_cache && input->fd >= 0 ? bypass_cache(input) : 0;
    if (input->fetch.method == METHOD_IN_ORDER)
        storage_set_read_ahead(input->fd, SYSTEM_READ_AHEAD_DOUBLED);
    else if (!error && must_stay_within_requests(input))
        storage_set_read_ahead(input->fd, SYSTEM_READ_AHEAD_OFF);
    return error;
}

void method_finish(struct input *input)
{
    const struct fetch *fetch = &input->fetch;
    /* Standard input may have other readers. */
    if (must_stay_within_requests(input))
        storage_set_read_ahead(input->fd, SYSTEM_READ_AHEAD_ON);
    if (input->fd == STDIN_FILENO)
        input_seek(input);
    if (is_evicted(input))
        page_cache_drop(input->fd, 0, input->position + READ_AHEAD_DISTANCE);
    /* What a probe has brought into the cache would make the next run take the file for cached. */
    if (fetch->method == METHOD_DIRECT && !input->config->no_cache)
        page_cache_drop(input->fd, fetch->cold_offset - fetch->cold_offset % STEP, STEP);
}

void method_note_cold(struct input *input, uint64_t offset)
{
    input->fetch.method = METHOD_PREFETCHED;
    input->fetch.cold_offset = offset;
}

bool method_finds_uncached(const struct input *input, uint64_t offset)
{
    return input->fetch.method != METHOD_IN_ORDER && !storage_is_cached(input->fd, offset);
}

bool method_probe(struct input *input, uint64_t offset)
{
    if (!input_is_cold(input) && method_finds_uncached(input, offset))
        method_note_cold(input, offset);
    return input_is_cold(input);
}

static bool would_gain_by_direct(const struct input *input)
{
    const struct fetch *fetch = &input->fetch;
    const uint64_t start =
        fetch->prefetched_until > input->position ? fetch->prefetched_until : input->position;
    return is_metered(input) && !fetch->was_refused && !input->config->tee.write &&
           start + SMALLEST_DIRECT <= input_end(input) && speed_is_fast(input->status.st_dev);
}

void method_revise(struct input *input)
{
    if (input->fetch.method != METHOD_PREFETCHED || !would_gain_by_direct(input))
        return;
    if (open_direct(input))
        input->fetch.method = METHOD_DIRECT;
    else
        input->fetch.was_refused = true;
}

/* No byte is asked for twice. */
static void prefetch(struct input *input, uint64_t start, uint64_t end)
{
    const uint64_t until = input->fetch.prefetched_until;
    if (until >= end)
        return;
    input->fetch.prefetched_until = end;
    start = until > start ? until : start;
    if (is_metered(input))
        speed_prefetch(input->fd, input->status.st_dev, start, end - start);
    else
        storage_prefetch(input->fd, start, end - start);
}

/* On slow storage a probe would cost a request of its own, and a needless prefetch costs little. */
void method_prepare(struct input *input)
{
    if (input->fetch.method == METHOD_DIRECT)
        return;
    if (!would_gain_by_direct(input))
        input->fetch.method = METHOD_PREFETCHED;
    else if (method_probe(input, input_end(input) - 1))
        method_revise(input);
    if (input->fetch.method == METHOD_PREFETCHED)
        prefetch(input, input->position, input_end(input));
}

struct block method_take_block(const struct input *input, uint64_t size, struct block own)
{
    char *data =
        input->fetch.method == METHOD_DIRECT && size > own.room && own.room < DIRECT_BLOCK_SIZE
            ? direct_take_block()
            : NULL;
    return data ? (struct block){.data = data, .room = DIRECT_BLOCK_SIZE} : own;
}

void method_give_block(struct block block, struct block own)
{
    if (block.data != own.data)
        direct_give_block(block.data);
}

/*
 * False if the bytes must be read through the cache after all, as when the file has become shorter.
 */
static bool read_directly(struct input *input, struct block block, struct request request,
                          struct span *bytes, int *error)
{
    *bytes = span_at(block.data, 0);
    *error = 0;
    if (input->fetch.method != METHOD_DIRECT)
        return false;
    if (request.offset >= input->size && !input_may_have_grown(input, request.offset))
        return true; /* which saves reading the last sector again */
    *error = direct_read(input->fetch.direct_fd, block.data, block.room, request.offset,
                         request.size, bytes);
    if (*error ? !direct_is_refusal(*error) : bytes->size > 0 || request.offset >= input->size)
        return true;
    *error = give_up_direct(input);
    return *error != 0;
}

/* The read-ahead reaches further as the reading goes on. */
void method_read_ahead(struct input *input, struct request request)
{
    if (input->fetch.method != METHOD_PREFETCHED || request.offset >= request.data_end)
        return;
    const uint64_t distance =
        smaller(FIRST_DISTANCE + (request.offset - input->start), READ_AHEAD_DISTANCE);
    const uint64_t goal = smaller(request.offset + distance, request.data_end);
    if (goal == request.data_end || goal >= input->fetch.prefetched_until + STEP)
        prefetch(input, request.offset, goal);
}

static int after_cached_read(const struct input *input, struct block block, uint64_t offset,
                             ssize_t count, struct span *bytes)
{
    if (count < 0)
        return errno;
    *bytes = span_at(block.data, (size_t)count);
    if (input->fetch.method == METHOD_PREFETCHED && is_metered(input))
        speed_note_read(input->status.st_dev, bytes->size);
    if (is_evicted(input))
        page_cache_drop(input->fd, offset, bytes->size);
    if (input->fetch.readers && count > 0)
        readers_count_bytes(input->fetch.readers, bytes->size);
    return 0;
}

int method_read_at(struct input *input, struct block block, struct request request,
                   struct span *bytes)
{
    int error;
    if (read_directly(input, block, request, bytes, &error))
        return error;
    const size_t size = (size_t)smaller(request.size, block.room);
    const ssize_t count = descriptor_read_at(input->fd, block.data, size, request.offset);
    return after_cached_read(input, block, request.offset, count, bytes);
}

int method_read_next(struct input *input, struct block block, struct request request,
                     struct span *bytes)
{
    int error;
    if (read_directly(input, block, request, bytes, &error)) {
        input_note_read(input, bytes->size);
        input_note_moved_offset(input);
        return error;
    }
    error = input_seek(input);
    if (error)
        return error;
    if (input->is_seekable && request.offset + STEP <= request.data_end &&
        request.offset >= input->fetch.probed_until) {
        input->fetch.probed_until = request.offset + PROBE_EVERY;
        method_probe(input, request.offset);
    }
    method_read_ahead(input, request);
    const ssize_t count = input_read(input, block.data, (size_t)smaller(request.size, block.room));
    return after_cached_read(input, block, request.offset, count, bytes);
}

const char *method_name(enum fetch_method method)
{
    static const char *const names[] = {
        [METHOD_READ] = "read",
        [METHOD_GIVEN] = "given",
        [METHOD_MAPPED] = "mapped",
        [METHOD_PREFETCHED] = "read through the cache, behind a read-ahead",
        [METHOD_DIRECT] = "read directly, past the cache",
        [METHOD_IN_ORDER] = "read in order",
    };
    return names[method];
}
