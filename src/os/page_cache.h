/*
 * --no-cache: finds a way past the page cache for a file, and says whether it leads to the device.
 */
#ifndef OS_PAGE_CACHE_H
#define OS_PAGE_CACHE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

enum cache_bypass {
    BYPASS_PROVEN,

    /* Why the bytes may come from memory. */
    BYPASS_STREAM,
    BYPASS_UNSUPPORTED,
    BYPASS_NO_DEVICE,
    BYPASS_ZFS,
    BYPASS_IN_METADATA,
    BYPASS_IN_USE,
    BYPASS_NO_EVIDENCE,
};

/* Drops the bytes, unless they are unwritten or in use. False if that is refused. */
bool page_cache_drop(int fd, uint64_t offset, uint64_t size);

struct avoidance {
    enum cache_bypass bypass;
    bool is_evicted;     /* since direct reads are refused, or would be served from the cache */
    bool has_pages_left; /* after the eviction, as a file does that a process has mapped */
};

/*
 * Writes out the file's unwritten data, and evicts the bytes unless they can be read directly. The
 * second descriptor is from direct.h, or is -1. The first one's offset may move. Returns the error
 * of a flush that fails, or 0.
 */
int page_cache_avoid(int fd, int direct_fd, const struct stat *status, uint64_t offset,
                     uint64_t size, struct avoidance *avoidance);

#endif
