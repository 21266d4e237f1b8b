/* The plain read loop, which works on anything. */
#include "config.h"

#include "base/sizes.h"
#include "os/descriptor.h"
#include "read/input.h"

#include <errno.h>
#include <fcntl.h>

enum {
    PIPE_CAPACITY = MEBIBYTE /* the most that Linux gives an ordinary user, by default */
};

static void enlarge_pipe(int fd)
{
#ifdef F_SETPIPE_SZ
    if (fcntl(fd, F_GETPIPE_SZ) < PIPE_CAPACITY)
        fcntl(fd, F_SETPIPE_SZ, PIPE_CAPACITY);
#else
    (void)fd;
#endif
}

/* If a short read ends just there, another would only confirm the end. */
static bool is_at_stored_size(const struct input *input)
{
    return S_ISREG(input->status.st_mode) && input->status.st_blocks > 0 &&
           input->position == (uint64_t)input->status.st_size;
}

int stream_read(struct input *input)
{
    if (S_ISFIFO(input->status.st_mode))
        enlarge_pipe(input->fd);

    const struct sink *sink = input->job->sink;
    uint8_t *block = sink && sink->block ? sink->block : input->worker->block;
    const size_t room = sink && sink->block ? sink->block_size : BLOCK_SIZE;
    bool only_cached =
        !input->worker->is_main_thread && input->position == 0 && input_minds_seeks(input);
    for (size_t wanted; (wanted = (size_t)smaller(window_wants(&input->window), room)) > 0;
         only_cached = false) {
        ssize_t count = only_cached ? storage_read_cached(input->fd, block, wanted, -1) : 0;
        if (count < 0 && errno != EOPNOTSUPP && errno != ENOSYS && errno != EINTR)
            return errno == EAGAIN ? JOB_DEFERRED : errno;
        if (count <= 0)
            count = descriptor_read(input->fd, block, wanted);
        if (count <= 0)
            return count < 0 ? errno : 0;
        input->position += (size_t)count;
        meter_add(input->worker, (size_t)count);
        const int error =
            window_take(&input->window, (struct span){(const char *)block, (size_t)count});
        if (error || ((size_t)count < wanted && is_at_stored_size(input)))
            return error;
    }
    return 0;
}
