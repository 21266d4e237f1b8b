/* System calls on file descriptors, retried after interruptions and short writes. */
#ifndef OS_DESCRIPTOR_H
#define OS_DESCRIPTOR_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* FUSE and SMB give EINTR even where the signal's handler has SA_RESTART. */
#define RETRY_AFTER_EINTR(result, call)                                                            \
    do                                                                                             \
        (result) = (call);                                                                         \
    while ((result) < 0 && errno == EINTR)

/*
 * Closes the descriptor unless it is -1, and makes it that. Returns 0 or an errno value, which
 * matters after writing: a server or a cloud drive may report a failure only now.
 */
int descriptor_close(int *fd);

/* Like read, but waits out EINTR and EAGAIN. */
ssize_t descriptor_read(int fd, void *data, size_t size);

/* Likewise, for pread. */
ssize_t descriptor_read_at(int fd, void *data, size_t size, uint64_t offset);

/* Whether a read would return at once. */
bool descriptor_is_ready(int fd);

/* Gives a pipe a larger buffer, where the system can. */
void descriptor_enlarge_pipe(int fd);

/* The width of the terminal, or 0 if it is unknown. Safe in a signal handler. */
size_t descriptor_columns(int fd);

/* A file of /proc or /sys as a string; an empty one if it cannot be read. */
void descriptor_read_small_file(const char *path, char *text, size_t room);

/* Writes everything. Returns 0 or an errno value. */
int descriptor_write(int fd, const void *data, size_t size);

/* Copies the start of a file to memory, and opens that. Returns 0 or an errno value. For Linux. */
int descriptor_copy_to_memory(int fd, size_t size, int *copy);

/* Like fsync, but through the drive's own cache on macOS too. Returns 0 or an errno value. */
int descriptor_sync(int fd);

/*
 * Fills any closed standard descriptor with one that can be neither read nor written, so that no
 * file takes its number and is mistaken for it.
 */
void descriptor_guard_standard(void);

#endif
