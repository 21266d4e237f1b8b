/* Replaces a file atomically and durably, under a lock. Each function returns an error or 0. */
#ifndef OS_REPLACEMENT_H
#define OS_REPLACEMENT_H

#include "os/path.h"

/*
 * The lock is on the file itself, and passes to each new version. While there is no file, it is on
 * the temporary one.
 */
struct replacement {
    struct buffer path; /* at the end of any symbolic links */
    struct buffer temporary, directory;
    int fd;           /* the file, or -1 if there is none yet */
    int temporary_fd; /* or -1 */
};

/* ERROR_LOCKED if another process has the lock. Free it in either case. */
int replacement_lock(struct replacement *replacement, const char *path);

/* Write the new version to temporary_fd between these two. After an error the old one stays. */
int replacement_begin(struct replacement *replacement);
int replacement_commit(struct replacement *replacement);

/* Removes what is left of a new version, and lets go of the lock. */
void replacement_free(struct replacement *replacement);

#endif
