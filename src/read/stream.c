/* Reads an input in order, a block at a time. */
#include "config.h"

#include "read/stream.h"

#include "base/error.h"
#include "base/sizes.h"
#include "os/descriptor.h"
#include "read/read_ahead.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    LIST_BLOCK_SIZE = 64 * 1024,
    LONG_STREAM = 8 * MEBIBYTE, /* a pipe is enlarged once it has carried this much */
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

static ssize_t read_block(const struct input *input, char *block, size_t size)
{
    const struct read_config *config = input->config;
    if (config->before_wait && !input->is_seekable && !descriptor_is_ready(input->fd))
        config->before_wait(config->wait_context);
    return input->leaves_offset ? descriptor_read_at(input->fd, block, size, input->position)
                                : descriptor_read(input->fd, block, size);
}

static int read_blocks(struct input *input, struct range_filter *filter, char *block, size_t room)
{
    /* Some regular files refuse to seek, which does no harm while nothing has been read. */
    if (input->needs_seek && lseek(input->fd, (off_t)input->position, SEEK_SET) < 0 &&
        (errno != ESPIPE || input->position != input->start))
        return errno;
    const uint64_t end = input_end(input);

    for (;;) {
        const uint64_t rest =
            input->config->tee.write ? UINT64_MAX : range_bytes_wanted(&filter->range);
        if (rest == 0)
            break;
        const size_t wanted = (size_t)smaller(rest, room);
        if (read_config_is_cancelled(input->config))
            return ERROR_STOPPED;
        if (input->is_seekable)
            read_ahead_follow(input, end);
        const ssize_t count = read_block(input, block, wanted);
        if (count < 0)
            return errno;
        if (S_ISFIFO(input->status.st_mode) && input->position < LONG_STREAM &&
            input->position + (size_t)count >= LONG_STREAM)
            descriptor_enlarge_pipe(input->fd);
        input->position += (size_t)count;
        input->reads += count > 0;
        input->came_short |= count == 0 && input->position < input->size;
        read_config_count(input->config, (size_t)count);
        const int error = pass_on(input, filter, span_at(block, (size_t)count));
        if (error)
            return error;
        if (count == 0 || ((size_t)count < wanted && is_at_stored_size(input)))
            break;
    }
    return input_check_unchanged(input);
}

int stream_read(struct input *input, struct stage sink, char *block, size_t block_size)
{
    struct range_filter filter = {.range = input->range, .next = sink};
    int error = input->source->origin == ORIGIN_LITERAL
                    ? pass_on(input, &filter, input->source->literal)
                    : read_blocks(input, &filter, block, block_size);
    if (!error)
        error = stage_end(stage_of(range_filter_write, &filter));
    buffer_free(&filter.held);
    return error;
}

int stream_read_list(struct input *input, struct stage sink)
{
    char *block = malloc(LIST_BLOCK_SIZE);
    const int error = block ? stream_read(input, sink, block, LIST_BLOCK_SIZE) : ENOMEM;
    free(block);
    return error;
}
