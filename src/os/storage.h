/* Where a file's bytes are, and hints about them. A system may refuse any of these, harmlessly. */
#ifndef OS_STORAGE_H
#define OS_STORAGE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* Whether the byte can be read without waiting. The test may bring it into the cache. */
bool storage_is_cached(int fd, uint64_t offset);

/* Starts reading the bytes into the cache, and does not wait for them. */
void storage_prefetch(int fd, uint64_t offset, uint64_t size);

enum system_read_ahead {
    SYSTEM_READ_AHEAD_OFF,
    SYSTEM_READ_AHEAD_ON,
    SYSTEM_READ_AHEAD_DOUBLED,
};

void storage_set_read_ahead(int fd, enum system_read_ahead state);

struct extent {
    uint64_t position;   /* on the device; 0 in a hole */
    bool is_in_metadata; /* as a small file may be */
};

/* The extent that holds the byte. False if the file system has no map of extents. */
bool storage_find_extent(int fd, uint64_t offset, struct extent *extent);

/*
 * Whether the bytes are known to be stored as they are: not compressed, inline or under fs-verity.
 */
bool storage_is_plain(int fd, uint64_t offset, uint64_t size);

/*
 * The size of the hole at the offset. If that is 0, *data_end is where the next hole starts, or
 * UINT64_MAX if that is unknown. It moves the descriptor's offset.
 */
uint64_t storage_hole_at(int fd, uint64_t offset, uint64_t *data_end);

#endif
