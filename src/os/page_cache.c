/* Looks for evidence that reads will reach the device, and evicts a file where they would not. */
#include "config.h"

#include "os/page_cache.h"

#include "base/sizes.h"
#include "os/descriptor.h"
#include "os/direct.h"
#include "os/file_system.h"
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

/* The offset is a multiple of the page size, and the range has at most PAGES_AT_ONCE of them. */
static enum cache_bypass ask_mincore(int fd, uint64_t offset, size_t size, uint64_t page)
{
    void *pages = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, (off_t)offset);
    if (pages == MAP_FAILED)
        return BYPASS_NO_EVIDENCE;
    unsigned char flags[PAGES_AT_ONCE];
    const bool answered = mincore(pages, size, flags) == 0;
    munmap(pages, size);
    for (size_t i = 0; answered && i * page < size; i++)
        if (flags[i] & 1)
            return BYPASS_IN_USE;
    return answered ? BYPASS_PROVEN : BYPASS_NO_EVIDENCE;
}

/* For a file that the user neither owns nor may write, it reports every page, even past the end. */
static bool mincore_is_truthful(int fd, const struct stat *status, uint64_t end, uint64_t page)
{
    const uint64_t size =
        S_ISBLK(status->st_mode) ? (uint64_t)INT64_MAX / 2 : (uint64_t)status->st_size;
    const uint64_t past_end = ((size > end ? size : end) / LARGEST_FOLIO + 1) * LARGEST_FOLIO;
    return ask_mincore(fd, past_end, 1, page) == BYPASS_PROVEN;
}

/* The offset is a multiple of the page size. */
static enum cache_bypass check_pages_dropped(int fd, const struct stat *status, uint64_t offset,
                                             uint64_t size)
{
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    enum cache_bypass bypass = BYPASS_PROVEN;
    for (uint64_t done = 0; bypass == BYPASS_PROVEN && done < size; done += PAGES_AT_ONCE * page)
        bypass = ask_mincore(fd, offset + done, (size_t)smaller(size - done, PAGES_AT_ONCE * page),
                             page);
    if (bypass == BYPASS_IN_USE && !mincore_is_truthful(fd, status, offset + size, page))
        return BYPASS_NO_EVIDENCE;
    return bypass;
}

/*
 * Getting past the page cache proves nothing where another cache lies below it, or there is no
 * device at all. A map of extents is no sign of a device, since the clients of SMB and Lustre give
 * one too. But overlayfs does not tell what lies below it, and 9p gives its host's kind, so one is
 * required.
 */
static enum cache_bypass check_on_device(int fd, const struct stat *status, uint64_t offset)
{
    const enum file_system system = file_system_of(fd, status);
    struct extent extent;
    if (S_ISBLK(status->st_mode) || system == FILE_SYSTEM_PLAIN_BLOCKS)
        return BYPASS_PROVEN;
    if (system == FILE_SYSTEM_ZFS)
        return BYPASS_ZFS;
    if (file_system_has_own_cache(system))
        return BYPASS_NO_DEVICE;
    if (system == FILE_SYSTEM_UNKNOWN || !storage_find_extent(fd, offset, &extent))
        return BYPASS_NO_EVIDENCE;
    return extent.is_in_metadata ? BYPASS_IN_METADATA : BYPASS_PROVEN;
}

/*
 * A file system may take O_DIRECT and read through the cache all the same, as ext4 does with
 * data=journal. A read of one byte tells, since only a real direct read refuses that. btrfs always
 * takes it, and uses the cache for the extents that it must decode. Sets the error of a flush.
 */
static bool reads_directly(int direct_fd, const struct stat *status, uint64_t offset, uint64_t size,
                           int *error)
{
    if (file_system_of(direct_fd, status) == FILE_SYSTEM_BTRFS)
        return status->st_blksize <= DIRECT_ALIGNMENT && storage_is_plain(direct_fd, offset, size);
    uint64_t data_end;
    const bool may_have_hole =
        S_ISREG(status->st_mode) && status->st_blocks * 512 < status->st_size;
    const uint64_t hole = may_have_hole ? storage_hole_at(direct_fd, offset, &data_end) : 0;
    char byte;
    if (hole >= size)
        return true;
    if (descriptor_read_at(direct_fd, &byte, 1, offset + hole) >= 0)
        return false;
    *error = direct_is_refusal(errno) ? 0 : errno;
    return errno == EINVAL;
}

/* Unlike fsync, this costs a clean file nothing. Returns 0 or an errno value. */
static int write_out(int fd)
{
    const unsigned flags =
        SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER;
    int result;
    RETRY_AFTER_EINTR(result, sync_file_range(fd, 0, 0, flags));
    return result == 0 ? 0 : errno;
}

#else

static int write_out(int fd)
{
    return descriptor_sync(fd);
}

static bool reads_directly(int direct_fd, const struct stat *status, uint64_t offset, uint64_t size,
                           int *error)
{
    (void)direct_fd, (void)status, (void)offset, (void)size;
    *error = 0;
    return false;
}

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

static bool has_nothing_to_flush(int error)
{
    return error == EINVAL || error == ENOTSUP || error == ENOSYS || error == ESPIPE ||
           error == EROFS;
}

/* fsync makes the device flush its cache even for a clean file, so first try without it. */
static int evict(int fd, const struct stat *status, uint64_t offset, uint64_t size,
                 enum cache_bypass *bypass)
{
    *bypass = drop_and_check(fd, status, offset, size);
    if (*bypass == BYPASS_PROVEN || *bypass == BYPASS_NO_EVIDENCE)
        return 0;
    const int error = descriptor_sync(fd);
    *bypass = drop_and_check(fd, status, offset, size);
    /* A file system that has turned read-only gives EROFS. That matters if pages remain. */
    const bool is_unwritten = error == EROFS && *bypass == BYPASS_IN_USE;
    return has_nothing_to_flush(error) && !is_unwritten ? 0 : error;
}

int page_cache_avoid(int fd, int direct_fd, const struct stat *status, uint64_t offset,
                     uint64_t size, struct avoidance *avoidance)
{
    *avoidance = (struct avoidance){.bypass = BYPASS_PROVEN};
    int error = write_out(fd);
    if (error && !has_nothing_to_flush(error))
        return error;
    error = 0;
    const enum cache_bypass place = check_on_device(fd, status, offset);
    const bool has_other_cache = place == BYPASS_NO_DEVICE || place == BYPASS_ZFS;
    avoidance->is_evicted =
        direct_fd < 0 ||
        !(has_other_cache || reads_directly(direct_fd, status, offset, size, &error));
    if (!error && avoidance->is_evicted)
        error = evict(fd, status, offset, size, &avoidance->bypass);
    avoidance->has_pages_left = avoidance->bypass == BYPASS_IN_USE;
    if (place != BYPASS_PROVEN)
        avoidance->bypass = place;
    return error;
}
