/* Where a file's bytes are. Without an answer: in the cache, on a disk that seeks for free. */
#ifndef OS_STORAGE_H
#define OS_STORAGE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

bool storage_is_rotational(const struct stat *status);

/* Like pread, or read for an offset of -1, but fails with EAGAIN rather than wait for the disk. */
ssize_t storage_read_cached(int fd, void *data, size_t size, off_t offset);

bool storage_is_cached(int fd, uint64_t offset);

/*
 * The size of the hole at the offset. If that is 0, *data_end is where the next hole starts, or
 * UINT64_MAX if that is unknown. It moves the descriptor's offset.
 */
uint64_t storage_hole_at(int fd, uint64_t offset, uint64_t *data_end);

/* Asks for a longer read-ahead. */
void storage_expect_sequential(int fd);

#endif
