/* Reads an input in order, a block at a time. */
#include "config.h"

#include "read/stream.h"

#include "base/error.h"
#include "base/sizes.h"
#include "read/method.h"

#include <stdlib.h>

enum {
    SMALL_BLOCK_SIZE = 64 * 1024
};

/* After a short read that ends just here, another read would only confirm the end. */
static bool is_at_stored_size(const struct input *input)
{
    return S_ISREG(input->status.st_mode) && input->status.st_blocks > 0 &&
           input->position == input->size;
}

static int pass_on(const struct input *input, struct range_filter *filter, struct span block)
{
    const struct stage tee = input->config->tee;
    const int error = tee.write ? stage_write(tee, block) : 0;
    return error ? error : stage_write(stage_of(range_filter_write, filter), block);
}

static int read_blocks(struct input *input, struct range_filter *filter, struct block block)
{
    const uint64_t end = input_end(input);
    for (;;) {
        const uint64_t rest =
            input->config->tee.write ? UINT64_MAX : range_bytes_wanted(&filter->range);
        if (rest == 0)
            break;
        if (read_config_is_cancelled(input->config))
            return ERROR_STOPPED;
        const struct request request = {
            .offset = input->position, .size = smaller(rest, block.room), .data_end = end};
        struct span bytes;
        int error = method_read_next(input, block, request, &bytes);
        if (error)
            return error;
        read_config_count(input->config, bytes.size);
        error = pass_on(input, filter, bytes);
        if (error)
            return error;
        if (bytes.size == 0 || (bytes.size < request.size && is_at_stored_size(input)))
            break;
    }
    return input_check_unchanged(input);
}

int stream_read(struct input *input, struct stage sink, char *block, size_t block_size)
{
    struct range_filter filter = {.range = input->range, .next = sink};
    struct block own = {.room = block_size};
    own.data = block; /* in an initialiser, clang-tidy 14 takes it for a pointer to const */
    const struct block taken = method_take_block(input, input_end(input) - input->position, own);
    int error = input->source->origin == ORIGIN_LITERAL
                    ? pass_on(input, &filter, input->source->literal)
                    : read_blocks(input, &filter, taken);
    method_give_block(taken, own);
    if (!error)
        error = stage_end(stage_of(range_filter_write, &filter));
    buffer_free(&filter.held);
    return error;
}

int stream_read_ahead(struct input *input, struct stage sink, char *block, size_t block_size)
{
    int error = method_start(input);
    if (error)
        return error;
    error = stream_read(input, sink, block, block_size);
    method_finish(input);
    return error;
}

int stream_read_small(struct input *input, struct stage sink)
{
    char *block = xmalloc(SMALL_BLOCK_SIZE);
    const int error = stream_read(input, sink, block, SMALL_BLOCK_SIZE);
    free(block);
    return error;
}
