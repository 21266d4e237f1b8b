#include "config.h"

#include "read/read_ahead.h"

#include "base/sizes.h"
#include "os/storage.h"

enum {
    STEP = MEBIBYTE, /* less is left to the system, or saved up */
    PROBE_EVERY = 8 * MEBIBYTE,
};

/* The system's own read-ahead knows of no range, and fills the cache with the zeros of holes. */
static bool must_stay_within_requests(const struct input *input)
{
    const bool has_range = input->config->range.has_length || input->config->range.tail > 0;
    return input->is_seekable && !input->config->tee.write && (has_range || input_is_sparse(input));
}

void read_ahead_start(struct input *input)
{
    if (must_stay_within_requests(input))
        storage_limit_to_requests(input->fd, true);
    if (!input->config->no_cache || input->fd < 0)
        return;
    const uint64_t size = input_end(input) - input->position;
    input->is_cold = true;
    input->dropped_until = input->position;
    input->stayed_cached =
        !input->is_seekable ||
        (size > 0 && !storage_evict(input->fd, &input->status, input->position, size));
}

void read_ahead_finish(struct input *input)
{
    if (must_stay_within_requests(input))
        storage_limit_to_requests(input->fd, false); /* standard input may have other readers */
    if (input->config->no_cache && input->is_seekable)
        storage_drop(input->fd, 0, input->position + READ_AHEAD_DISTANCE);
}

bool read_ahead_probe(struct input *input, uint64_t offset)
{
    input->is_cold = input->is_cold || !storage_is_cached(input->fd, offset);
    return input->is_cold;
}

void read_ahead_ask(struct input *input, uint64_t start, uint64_t end)
{
    input->is_cold = true;
    if (start < input->asked_until)
        start = input->asked_until;
    if (start < end) {
        storage_prefetch(input->fd, start, end - start);
        input->asked_until = end;
    }
}

void read_ahead_follow(struct input *input, uint64_t end)
{
    const uint64_t position = input->position;
    read_ahead_drop_behind(input);
    if (!input->is_cold && position + STEP <= end && position >= input->probed_until) {
        input->probed_until = position + PROBE_EVERY;
        read_ahead_probe(input, position);
    }
    const uint64_t goal = smaller(position + READ_AHEAD_DISTANCE, end);
    if (input->is_cold && (goal == end || goal >= input->asked_until + STEP))
        read_ahead_ask(input, position, goal);
}

void read_ahead_drop_behind(struct input *input)
{
    if (!input->config->no_cache || input->position < input->dropped_until + PROBE_EVERY)
        return;
    storage_drop(input->fd, input->dropped_until, input->position - input->dropped_until);
    input->dropped_until = input->position - input->position % STEP;
}
