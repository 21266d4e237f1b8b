#include "config.h"

#include "read/range_filter.h"

#include "base/sizes.h"

#include <errno.h>

static const struct sink *sink_of(const struct window *window, bool ignoring_range)
{
    const struct sink *sink = window->tally->job->sink;
    return sink && sink->ignores_range == ignoring_range ? sink : NULL;
}

static int pour(const struct sink *sink, struct span block)
{
    return !sink || block.size == 0 || sink->take(sink->context, block) ? 0 : JOB_ENDED_BY_SINK;
}

uint64_t window_wants(const struct window *window)
{
    const struct range *range = &window->range;
    return range->has_length && !sink_of(window, true) ? range->offset + range->length : UINT64_MAX;
}

static int let_through(struct window *window, struct span block)
{
    tally_add(window->tally, (const uint8_t *)block.data, block.size);
    return pour(sink_of(window, false), block);
}

static int release_held(struct window *window)
{
    const size_t size = window->held.size - (size_t)window->range.trailer;
    const int error = let_through(window, (struct span){window->held.data, size});
    buffer_consume(&window->held, size);
    return error;
}

/* Releasing moves the trailer, so it waits until as much again has gathered. */
static int hold(struct window *window, struct span block)
{
    buffer_add(&window->held, block.data, block.size);
    if (window->held.failed)
        return ENOMEM;
    return window->held.size / 2 >= window->range.trailer ? release_held(window) : 0;
}

int window_take(struct window *window, struct span block)
{
    const int error = pour(sink_of(window, true), block);
    if (error)
        return error;
    struct range *range = &window->range;
    const size_t skipped = (size_t)smaller(range->offset, block.size);
    range->offset -= skipped;
    block = (struct span){block.data + skipped, block.size - skipped};
    if (range->has_length) {
        block.size = (size_t)smaller(block.size, range->length);
        range->length -= block.size;
    }
    return range->trailer > 0 ? hold(window, block) : let_through(window, block);
}

int window_finish(struct window *window)
{
    const struct range *range = &window->range;
    if (range->offset > 0 || range->length > 0 || range->trailer > window->held.size)
        return JOB_PAST_END;
    return range->trailer > 0 ? release_held(window) : 0;
}

void window_free(struct window *window)
{
    buffer_free(&window->held);
}
