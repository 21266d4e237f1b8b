#include "config.h"

#include "os/storage.h"

#include "os/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/sysmacros.h>
#endif

static bool device_is_rotational(dev_t device)
{
    /* A partition's queue is its disk's. */
    static const char *const queues[] = {"queue", "../queue"};
    char answer[4] = "";
    for (size_t i = 0; i < sizeof queues / sizeof *queues && !*answer; i++) {
        char path[96];
        snprintf(path, sizeof path, "/sys/dev/block/%u:%u/%s/rotational", (unsigned)major(device),
                 (unsigned)minor(device), queues[i]);
        descriptor_read_small_file(path, answer, sizeof answer);
    }
    return *answer == '1';
}

bool storage_is_rotational(const struct stat *status)
{
    static _Thread_local dev_t last_device;
    static _Thread_local bool last_answer;
    const dev_t device = S_ISBLK(status->st_mode) ? status->st_rdev : status->st_dev;
    if (device != last_device) {
        last_device = device;
        last_answer = device_is_rotational(device);
    }
    return last_answer;
}

ssize_t storage_read_cached(int fd, void *data, size_t size, off_t offset)
{
#if defined(RWF_NOWAIT) && HAVE_DECL_PREADV2
    return preadv2(fd, &(struct iovec){data, size}, 1, offset, RWF_NOWAIT);
#else
    (void)fd, (void)data, (void)size, (void)offset;
    errno = EOPNOTSUPP;
    return -1;
#endif
}

/* Not mincore, which calls every page of another user's file cached. */
bool storage_is_cached(int fd, uint64_t offset)
{
    char byte;
    return storage_read_cached(fd, &byte, 1, (off_t)offset) >= 0 || errno != EAGAIN;
}

/* SEEK_DATA skips data on macOS, and on FreeBSD before 14. Every byte is read there. */
#if defined(__APPLE__) || (defined(__FreeBSD__) && __FreeBSD__ < 14)
#undef SEEK_DATA
#endif

uint64_t storage_hole_at(int fd, uint64_t offset, uint64_t *data_end)
{
    *data_end = UINT64_MAX;
#ifdef SEEK_DATA
    off_t data = lseek(fd, (off_t)offset, SEEK_DATA);
    /* Truncation looks like a final hole, so that one ends where the file does now. */
    if (data < 0 && errno == ENXIO)
        data = lseek(fd, 0, SEEK_END);
    if (data > (off_t)offset) {
        *data_end = offset;
        return (uint64_t)data - offset;
    }
    const off_t hole = lseek(fd, (off_t)offset, SEEK_HOLE);
    if (hole > (off_t)offset)
        *data_end = (uint64_t)hole;
#else
    (void)fd, (void)offset;
#endif
    return 0;
}

void storage_expect_sequential(int fd)
{
#ifdef POSIX_FADV_SEQUENTIAL
    posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
#else
    (void)fd;
#endif
}
