/* Reads, writes and syncs file descriptors. */
#include "config.h"

#include "os/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/mman.h>
#include <sys/sendfile.h>
#endif

enum {
    PIPE_CAPACITY = 256 * 1024 /* it counts against a quota for all of the user's pipes */
};

/* After a failed call: whether to try it again, having waited for the event if need be. */
static bool may_retry(int fd, short event)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    struct pollfd wanted = {.fd = fd, .events = event};
    return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

int descriptor_close(int *fd)
{
    const int error = *fd >= 0 && close(*fd) != 0 ? errno : 0;
    *fd = -1;
    return error;
}

ssize_t descriptor_read(int fd, void *data, size_t size)
{
    ssize_t count;
    do
        count = read(fd, data, size);
    while (count < 0 && may_retry(fd, POLLIN));
    return count;
}

ssize_t descriptor_read_at(int fd, void *data, size_t size, uint64_t offset)
{
    ssize_t count;
    RETRY_AFTER_EINTR(count, pread(fd, data, size, (off_t)offset));
    return count;
}

bool descriptor_is_ready(int fd)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) > 0;
}

void descriptor_enlarge_pipe(int fd)
{
#ifdef F_SETPIPE_SZ
    if (fcntl(fd, F_GETPIPE_SZ) < PIPE_CAPACITY)
        fcntl(fd, F_SETPIPE_SZ, PIPE_CAPACITY);
#else
    (void)fd;
#endif
}

size_t descriptor_columns(int fd)
{
    struct winsize size = {0};
    ioctl(fd, TIOCGWINSZ, &size);
    return size.ws_col;
}

void descriptor_read_small_file(const char *path, char *text, size_t room)
{
    const int fd = open(path, O_RDONLY);
    const ssize_t count = fd >= 0 ? descriptor_read(fd, text, room - 1) : 0;
    text[count > 0 ? count : 0] = '\0';
    if (fd >= 0)
        close(fd);
}

int descriptor_write(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(fd, (const char *)data + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            return ENOSPC;
        else if (!may_retry(fd, POLLOUT))
            return errno;
    }
    return 0;
}

int descriptor_sync(int fd)
{
    int result;
#ifdef F_FULLFSYNC
    RETRY_AFTER_EINTR(result, fcntl(fd, F_FULLFSYNC));
    if (result == 0)
        return 0;
    /* Fall back to fsync only if the file system lacks F_FULLFSYNC. */
    if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL)
        return errno;
#endif
    RETRY_AFTER_EINTR(result, fsync(fd));
    return result == 0 ? 0 : errno;
}

void descriptor_guard_standard(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) >= 0)
            continue;
#ifdef O_PATH
        /* Not /dev/null, which would make /dev/stdin read as an empty file. */
        (void)open("/", O_PATH);
#else
        (void)open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
#endif
    }
}

int descriptor_copy_to_memory(int fd, size_t size, int *copy)
{
#if defined(__linux__)
    *copy = memfd_create("crcsum", 0);
    off_t offset = 0;
    ssize_t count = *copy < 0 ? -1 : 1;
    while (count > 0)
        RETRY_AFTER_EINTR(count, sendfile(*copy, fd, &offset, size - (size_t)offset));
    const int error = count < 0 ? errno : 0;
    if (error)
        descriptor_close(copy);
    return error;
#else
    (void)fd, (void)size;
    *copy = -1;
    return ENOSYS;
#endif
}
