#include "config.h"

#include "os/storage.h"

#include "base/sizes.h"
#include "os/resources.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#if defined(__linux__)
#include <sys/syscall.h>
#include <sys/vfs.h>
#if !defined(SYS_cachestat) && (defined(__x86_64__) || defined(__aarch64__))
#define SYS_cachestat 451
#endif
#endif
#if HAVE_LINUX_FIEMAP_H
#include <linux/fiemap.h>
#endif

enum {
    /* Linux cuts each request down to the device's limit, which is this at the least by default. */
    PREFETCH_STEP = 128 * 1024,
    LARGEST_FOLIO = 2 * MEBIBYTE, /* the cache drops none that a range covers only in part */
    RESIDENCY_PAGES = 4096,
};

/* Not mincore, which calls every page of another user's file cached. */
bool storage_is_cached(int fd, uint64_t offset)
{
    char byte;
#if defined(RWF_NOWAIT) && HAVE_DECL_PREADV2
    const ssize_t count = preadv2(fd, &(struct iovec){&byte, 1}, 1, (off_t)offset, RWF_NOWAIT);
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
        if (fcntl(fd, F_RDADVISE, &(struct radvisory){start, step}) != 0)
            return;
#else
        (void)fd, (void)start, (void)step;
#endif
    }
}

void storage_limit_to_requests(int fd, bool limit)
{
#if defined(POSIX_FADV_RANDOM)
    posix_fadvise(fd, 0, 0, limit ? POSIX_FADV_RANDOM : POSIX_FADV_NORMAL);
#else
    (void)fd, (void)limit;
#endif
}

uint64_t storage_position(int fd, const struct stat *status, uint64_t offset)
{
#if HAVE_LINUX_FIEMAP_H
    union {
        struct fiemap map;
        char room[sizeof(struct fiemap) + sizeof(struct fiemap_extent)];
    } query = {.room = {0}};
    query.map.fm_start = offset;
    query.map.fm_length = 1;
    query.map.fm_extent_count = 1;
    /* FS_IOC_FIEMAP, whose header clashes with others. */
    if (ioctl(fd, _IOWR('f', 11, struct fiemap), &query) == 0 && query.map.fm_mapped_extents > 0)
        return query.map.fm_extents[0].fe_physical;
#endif
    (void)fd, (void)offset;
    return status->st_ino;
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

bool storage_drop(int fd, uint64_t offset, uint64_t size)
{
#if defined(POSIX_FADV_DONTNEED)
    return size == 0 || posix_fadvise(fd, (off_t)offset, (off_t)size, POSIX_FADV_DONTNEED) == 0;
#else
    (void)fd, (void)offset;
    return size == 0;
#endif
}

enum residency {
    NONE_CACHED,
    SOME_CACHED,
    MAYBE_CACHED,
};

#if defined(__linux__)

/* The numbers are those of statfs(2). */
enum {
    TYPE_TMPFS = 0x01021994,
    TYPE_EXT4 = 0xef53,
    TYPE_XFS = 0x58465342,
};

/* On a file server the question costs a round trip, so the last answer is kept. */
static long file_system_type(int fd, const struct stat *status)
{
    static _Thread_local dev_t device;
    static _Thread_local long type;
    struct statfs system;
    if (status->st_dev != device && fstatfs(fd, &system) == 0) {
        device = status->st_dev;
        type = (long)system.f_type;
    }
    return S_ISREG(status->st_mode) && status->st_dev == device ? type : 0;
}

/* False if it leaves the question to mincore. */
static bool ask_linux(int fd, const struct stat *status, uint64_t offset, uint64_t size,
                      enum residency *residency)
{
    const long type = file_system_type(fd, status);
#ifdef SYS_cachestat
    /* It needs no mapping, but does not see through a file system that is stacked on another. */
    const uint64_t range[] = {offset, size};
    uint64_t pages[5]; /* the first is the count of cached ones */
    if ((type == TYPE_EXT4 || type == TYPE_XFS) &&
        syscall(SYS_cachestat, fd, range, pages, 0) == 0) {
        *residency = pages[0] > 0 ? SOME_CACHED : NONE_CACHED;
        return true;
    }
#endif
    (void)offset, (void)size;
    *residency = type == TYPE_TMPFS ? SOME_CACHED : MAYBE_CACHED;
    /* mincore calls every page of another user's file cached. */
    return type == TYPE_TMPFS || (geteuid() != 0 && geteuid() != status->st_uid);
}

#endif

/* The offset is a multiple of the page size. */
static enum residency find_residency(int fd, const struct stat *status, uint64_t offset,
                                     uint64_t size)
{
#if defined(__linux__)
    enum residency residency;
    if (ask_linux(fd, status, offset, size, &residency))
        return residency;
#endif
    (void)status;
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    for (uint64_t done = 0; done < size; done += RESIDENCY_PAGES * page) {
        const size_t step = (size_t)smaller(size - done, RESIDENCY_PAGES * page);
        void *pages = mmap(NULL, step, PROT_READ, MAP_SHARED, fd, (off_t)(offset + done));
        if (pages == MAP_FAILED)
            return MAYBE_CACHED;
        unsigned char flags[RESIDENCY_PAGES];
        const bool answered = mincore(pages, step, (void *)flags) == 0;
        munmap(pages, step);
        if (!answered)
            return MAYBE_CACHED;
        for (size_t i = 0; i * page < step; i++)
            if (flags[i] & 1)
                return SOME_CACHED;
    }
    return NONE_CACHED;
}

/* fsync makes the device flush its own cache even for a clean file, so it is the second resort. */
bool storage_evict(int fd, const struct stat *status, uint64_t offset, uint64_t size)
{
    const uint64_t start = offset - offset % LARGEST_FOLIO;
    const uint64_t span = offset + size - start;
    if (!storage_drop(fd, start, span + LARGEST_FOLIO))
        return false;
    if (find_residency(fd, status, start, span) == NONE_CACHED)
        return true;
    const bool is_written = fsync(fd) == 0 || errno == EINVAL || errno == EROFS;
    return is_written && storage_drop(fd, start, span + LARGEST_FOLIO) &&
           find_residency(fd, status, start, span) != SOME_CACHED;
}
