/* Where a file's bytes are, and hints about them. A system may refuse any of these, harmlessly. */
#ifndef OS_STORAGE_H
#define OS_STORAGE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* Whether the byte can be read without waiting. Asking may bring it into the cache. */
bool storage_is_cached(int fd, uint64_t offset);

/* Starts reading the bytes into the cache, and does not wait for them. */
void storage_prefetch(int fd, uint64_t offset, uint64_t size);

/* Turns the system's own read-ahead off or on again. */
void storage_limit_to_requests(int fd, bool limit);

/* A number that grows with the byte's place on its device; failing that, the inode's number. */
uint64_t storage_position(int fd, const struct stat *status, uint64_t offset);

/*
 * The size of the hole at the offset. If that is 0, *data_end is where the next hole starts, or
 * UINT64_MAX if that is unknown. It moves the descriptor's offset.
 */
uint64_t storage_hole_at(int fd, uint64_t offset, uint64_t *data_end);

/* Drops the bytes from the cache, unless they are unwritten or in use. False if that is refused. */
bool storage_drop(int fd, uint64_t offset, uint64_t size);

/* Writes out the bytes and drops them. False if the next read may still come from memory. */
bool storage_evict(int fd, const struct stat *status, uint64_t offset, uint64_t size);

#endif
