/* Prefetching, extents and holes, by the calls that each system has. */
#include "config.h"

#include "os/storage.h"

#include "base/sizes.h"
#include "os/resources.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#if HAVE_LINUX_FIEMAP_H
#include <linux/fiemap.h>
#endif

enum {
    /* Linux truncates a request to the read-ahead limit, which by default is at least this. */
    PREFETCH_STEP = 128 * 1024,
};

/* mincore will not do: for another user's file it reports every page as cached. */
bool storage_is_cached(int fd, uint64_t offset)
{
    char byte;
#if defined(RWF_NOWAIT) && HAVE_DECL_PREADV2
    const struct iovec target = {.iov_base = &byte, .iov_len = 1};
    const ssize_t count = preadv2(fd, &target, 1, (off_t)offset, RWF_NOWAIT);
    if (count >= 0 || errno == EAGAIN)
        return count >= 0;
#endif
    const uint64_t waits = resources_thread_waits();
    return pread(fd, &byte, 1, (off_t)offset) < 0 || resources_thread_waits() == waits;
}

void storage_prefetch(int fd, uint64_t offset, uint64_t size)
{
    for (uint64_t done = 0; done < size; done += PREFETCH_STEP) {
        const off_t start = (off_t)(offset + done);
        const int step = (int)smaller(size - done, PREFETCH_STEP);
#if defined(POSIX_FADV_WILLNEED)
        if (posix_fadvise(fd, start, step, POSIX_FADV_WILLNEED) != 0)
            return;
#elif defined(F_RDADVISE)
        if (fcntl(fd, F_RDADVISE, &(struct radvisory){.ra_offset = start, .ra_count = step}) != 0)
            return;
#else
        (void)fd, (void)start, (void)step;
#endif
    }
}

void storage_set_read_ahead(int fd, enum system_read_ahead state)
{
#if defined(POSIX_FADV_RANDOM)
    static const int advice[] = {
        [SYSTEM_READ_AHEAD_OFF] = POSIX_FADV_RANDOM,
        [SYSTEM_READ_AHEAD_ON] = POSIX_FADV_NORMAL,
        [SYSTEM_READ_AHEAD_DOUBLED] = POSIX_FADV_SEQUENTIAL,
    };
    posix_fadvise(fd, 0, 0, advice[state]);
#else
    (void)fd, (void)state;
#endif
}

#if HAVE_LINUX_FIEMAP_H

enum {
    MOST_EXTENTS = 32,
    VERITY_FLAG = 0x100000,
};

/* FS_IOC_FIEMAP and FS_IOC_GETFLAGS, whose header clashes with others. */
#define ASK_FOR_EXTENTS _IOWR('f', 11, struct fiemap)
#define ASK_FOR_FLAGS _IOR('f', 1, long)

union extents {
    struct fiemap map;
    char room[sizeof(struct fiemap) + MOST_EXTENTS * sizeof(struct fiemap_extent)];
};

static bool ask_for_extents(int fd, uint64_t offset, uint64_t size, union extents *extents)
{
    memset(extents, 0, sizeof *extents);
    extents->map.fm_start = offset;
    extents->map.fm_length = size;
    extents->map.fm_extent_count = size > 1 ? MOST_EXTENTS : 1;
    return ioctl(fd, ASK_FOR_EXTENTS, extents) == 0;
}

bool storage_find_extent(int fd, uint64_t offset, struct extent *extent)
{
    union extents extents;
    if (!ask_for_extents(fd, offset, 1, &extents))
        return false;
    const struct fiemap_extent *found = &extents.map.fm_extents[0];
    *extent = (struct extent){
        .position = found->fe_physical,
        .is_in_metadata = found->fe_flags & (FIEMAP_EXTENT_DATA_INLINE | FIEMAP_EXTENT_DATA_TAIL),
    };
    return true;
}

bool storage_is_plain(int fd, uint64_t offset, uint64_t size)
{
    int flags[2] = {0}; /* the request promises room for a long, and the kernel fills an int */
    if (ioctl(fd, ASK_FOR_FLAGS, flags) != 0 || flags[0] & VERITY_FLAG)
        return false;
    union extents extents;
    for (const uint64_t end = offset + size; offset < end;) {
        if (!ask_for_extents(fd, offset, end - offset, &extents))
            return false;
        for (size_t i = 0; i < extents.map.fm_mapped_extents; i++) {
            const struct fiemap_extent *each = &extents.map.fm_extents[i];
            if (each->fe_flags &
                (FIEMAP_EXTENT_ENCODED | FIEMAP_EXTENT_NOT_ALIGNED | FIEMAP_EXTENT_UNKNOWN))
                return false;
            offset = each->fe_logical + each->fe_length;
        }
        if (extents.map.fm_mapped_extents < MOST_EXTENTS)
            break;
    }
    return true;
}

#else

bool storage_find_extent(int fd, uint64_t offset, struct extent *extent)
{
    (void)fd, (void)offset, (void)extent;
    return false;
}

bool storage_is_plain(int fd, uint64_t offset, uint64_t size)
{
    (void)fd, (void)offset, (void)size;
    return false;
}

#endif

/* SEEK_DATA skips data on macOS, and on FreeBSD before 14. Every byte is read there. */
#if defined(__APPLE__) || (defined(__FreeBSD__) && __FreeBSD__ < 14)
#undef SEEK_DATA
#endif

uint64_t storage_hole_at(int fd, uint64_t offset, uint64_t *data_end)
{
    *data_end = UINT64_MAX;
#ifdef SEEK_DATA
    off_t data = lseek(fd, (off_t)offset, SEEK_DATA);
    /* ENXIO means a final hole or a truncated file. Either way, stop at the present end. */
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
