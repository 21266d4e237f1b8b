/* Replaces a file atomically and durably, under a lock. Each `int` is an error or 0. */
#ifndef OS_REPLACEMENT_H
#define OS_REPLACEMENT_H

#include "os/path.h"
#include "os/permissions.h"

/* What tells one version of the file from another, where inodes and times cannot be trusted. */
struct fingerprint {
    uint64_t size;
    uint32_t crc;
};

/*
 * Writers keep each other out by a lock file, which no reader opens. A share's clients and its
 * server do not see each other's locks, so a commit also checks that the file is as it was read.
 */
struct replacement {
    const char *name;   /* as it was given */
    struct buffer path; /* at the end of any symbolic links */
    struct buffer directory;
    bool is_on_smb;

    /*
     * The working files. The temporary one is a first version if the file does not exist yet, else
     * a next version. So a next version found alone is never an interrupted first attempt.
     */
    struct buffer lock, temporary, old_version, cache;

    int lock_fd;
    int lock_error; /* why there is no lock, as on a disk that is read-only; or 0 */

    bool exists;
    int fd; /* the file as it was found, until the commit; or -1 */
    struct fingerprint fingerprint;
    const char *survivor; /* if the file is gone, the working file that has its data; or NULL */

    int temporary_fd;                /* or -1 */
    struct permission_losses losses; /* in the commit */
};

/* ERROR_LOCKED if another process has the lock, or ERROR_STRANDED. Free it in any case. */
int replacement_lock(struct replacement *replacement, const char *name);

/* The same, but only for reading: it creates nothing and takes no lock. */
int replacement_open_read_only(struct replacement *replacement, const char *name);

/* Creates the temporary file. Write the new version, and then commit it. */
int replacement_begin(struct replacement *replacement);
int replacement_write(struct replacement *replacement, struct span bytes);

/*
 * Renames the new version into place, unless the file has changed: that is ERROR_SUPERSEDED. After
 * an error the file is as it was, unless there is a `survivor`.
 */
int replacement_commit(struct replacement *replacement);

/* In place of a commit: makes the temporary file the cache, unless writing it gave that error. */
int replacement_keep_as_cache(struct replacement *replacement, int error);
void replacement_remove_cache(const struct replacement *replacement);

/* After a commit, syncs the directory so that the rename survives a power cut. */
int replacement_sync(const struct replacement *replacement);

/* Whether the path leads to the file, to the link that names it, or to a working file. */
bool replacement_owns(const struct replacement *replacement, const char *path);

/* Removes a new version that is not needed, and lets go of the lock. */
void replacement_free(struct replacement *replacement);

#endif
