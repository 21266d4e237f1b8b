/* Empties the page cache of a file, and looks for evidence that reads will reach the device. */
#include "config.h"

#include "os/page_cache.h"

#include "base/sizes.h"
#include "os/descriptor.h"
#include "os/storage.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    LARGEST_FOLIO = 2 * MEBIBYTE, /* the cache keeps a folio that a range covers only in part */
    PAGES_AT_ONCE = 4096,
};

bool page_cache_drop(int fd, uint64_t offset, uint64_t size)
{
#if defined(POSIX_FADV_DONTNEED)
    return size == 0 || posix_fadvise(fd, (off_t)offset, (off_t)size, POSIX_FADV_DONTNEED) == 0;
#else
    (void)fd;
    (void)offset;
    return size == 0;
#endif
}

#if HAVE_LINUX_FIEMAP_H

#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/vfs.h>

#if !defined(SYS_cachestat) && (defined(__x86_64__) || defined(__aarch64__))
#define SYS_cachestat 451
#endif

/* The numbers are those of statfs(2). */
enum {
    TYPE_EXT4 = 0xef53,
    TYPE_XFS = 0x58465342,
    TYPE_FAT = 0x4d44,
    TYPE_EXFAT = 0x2011bab0,
    TYPE_HFS_PLUS = 0x482b,
    TYPE_ISO_9660 = 0x9660,
};

/* On a network file system fstatfs costs a round trip, so the last result is cached. */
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

/* The offset is a multiple of the page size. */
static enum cache_bypass check_pages_dropped(int fd, const struct stat *status, uint64_t offset,
                                             uint64_t size)
{
#ifdef SYS_cachestat
    /* cachestat needs no mapping, but is wrong for a file system that is stacked on another. */
    const long type = file_system_type(fd, status);
    const uint64_t range[] = {offset, size};
    uint64_t counts[5]; /* the first is that of the cached pages */
    if ((type == TYPE_EXT4 || type == TYPE_XFS) &&
        syscall(SYS_cachestat, fd, range, counts, 0) == 0)
        return counts[0] > 0 ? BYPASS_IN_USE : BYPASS_PROVEN;
#endif
    /* For another user's file, mincore reports every page as cached. */
    if (geteuid() != 0 && geteuid() != status->st_uid)
        return BYPASS_UNKNOWN;
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    for (uint64_t done = 0; done < size; done += PAGES_AT_ONCE * page) {
        const size_t step = (size_t)smaller(size - done, PAGES_AT_ONCE * page);
        void *pages = mmap(NULL, step, PROT_READ, MAP_SHARED, fd, (off_t)(offset + done));
        if (pages == MAP_FAILED)
            return BYPASS_UNKNOWN;
        unsigned char flags[PAGES_AT_ONCE];
        const bool answered = mincore(pages, step, flags) == 0;
        munmap(pages, step);
        if (!answered)
            return BYPASS_UNKNOWN;
        for (size_t i = 0; i * page < step; i++)
            if (flags[i] & 1)
                return BYPASS_IN_USE;
    }
    return BYPASS_PROVEN;
}

/*
 * An empty page cache proves nothing where another cache lies below it, as with FUSE, ZFS or a
 * server, or where there is no device at all. The evidence is a map of the file's extents, which
 * overlayfs passes on, or else a file system that is known to keep plain blocks.
 */
static enum cache_bypass check_on_device(int fd, const struct stat *status, uint64_t offset)
{
    struct extent extent;
    if (S_ISBLK(status->st_mode))
        return BYPASS_PROVEN;
    if (storage_find_extent(fd, offset, &extent))
        return extent.is_in_metadata ? BYPASS_IN_METADATA : BYPASS_PROVEN;
    const long type = file_system_type(fd, status);
    const bool has_plain_blocks =
        type == TYPE_FAT || type == TYPE_EXFAT || type == TYPE_HFS_PLUS || type == TYPE_ISO_9660;
    return has_plain_blocks ? BYPASS_PROVEN : BYPASS_NO_DEVICE;
}

#else

/*
 * Other systems cannot drop cached pages, or treat the request only as advice. A build without
 * Linux's headers cannot ask where a file's blocks are.
 */

static enum cache_bypass check_pages_dropped(int fd, const struct stat *status, uint64_t offset,
                                             uint64_t size)
{
    (void)fd, (void)status, (void)offset, (void)size;
    return BYPASS_UNSUPPORTED;
}

static enum cache_bypass check_on_device(int fd, const struct stat *status, uint64_t offset)
{
    (void)fd, (void)status, (void)offset;
    return BYPASS_UNSUPPORTED;
}

#endif

static enum cache_bypass drop_and_check(int fd, const struct stat *status, uint64_t offset,
                                        uint64_t size)
{
    const uint64_t start = offset - offset % LARGEST_FOLIO;
    const uint64_t span = offset + size - start;
    if (!page_cache_drop(fd, start, span + LARGEST_FOLIO))
        return BYPASS_UNSUPPORTED;
    return check_pages_dropped(fd, status, start, span);
}

/* fsync makes the device flush its cache even for a clean file, so first try without it. */
int page_cache_evict(int fd, const struct stat *status, uint64_t offset, uint64_t size,
                     enum cache_bypass *bypass)
{
    *bypass = drop_and_check(fd, status, offset, size);
    if (*bypass != BYPASS_PROVEN) {
        const int error = descriptor_sync(fd);
        *bypass = drop_and_check(fd, status, offset, size);
        /* A file system that has turned read-only gives EROFS. That matters if pages remain. */
        const bool has_nothing_to_flush =
            error == EINVAL || error == ENOTSUP || (error == EROFS && *bypass != BYPASS_IN_USE);
        if (error && !has_nothing_to_flush)
            return error;
    }
    const enum cache_bypass blocks = check_on_device(fd, status, offset);
    if (blocks != BYPASS_PROVEN)
        *bypass = blocks;
    return 0;
}
