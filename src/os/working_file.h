/*
 * The files that an update makes beside its list for the time being: its lock, its cache, and
 * versions of the list. Each `int` is an error or 0.
 */
#ifndef OS_WORKING_FILE_H
#define OS_WORKING_FILE_H

#include "os/path.h"

enum working_kind {
    WORKING_LOCK,
    WORKING_FIRST_VERSION,
    WORKING_NEXT_VERSION,
    WORKING_OLD_VERSION, /* the caller adds a digit to its name */
    WORKING_CACHE,       /* it outlasts an update that is interrupted */
    WORKING_KIND_COUNT
};

/* Adds the path of a working file, beside the list at that path. Hex digits and dashes may follow.
 */
void working_file_add_path(struct buffer *out, const char *list_path, enum working_kind kind);

/* Gives such a path an ending that no other update has. */
void working_file_make_unique(struct buffer *path);

/* For the base name of a working file, that of its list. For any other it is empty. */
struct span working_file_list_name(const char *name);

static inline bool working_file_has_name(const char *name)
{
    return working_file_list_name(name).size > 0;
}

/* EAGAIN if the path no longer leads to this file. */
int working_file_check_path(int fd, const char *path);

/* Creates one for writing. The path and *fd must last until working_file_close. */
int working_file_create(enum working_kind kind, const char *path, mode_t mode, int *fd);

/*
 * The same for the lock, which may fail with ERROR_LOCKED or ERROR_LEFT_OVER. It takes over one
 * that a killed process has left, or whose holder is on another machine and cannot be seen.
 */
int working_file_lock(const char *path, int *fd, bool *was_taken_over);

/* Removes it, unless it has been spared, and closes it. */
void working_file_close(enum working_kind kind, int *fd);

/*
 * Between these two, no working file is removed by working_files_abandon, so one may be closed and
 * renamed. Nothing may be allocated there. A file is spared once it has another name, or is all
 * that is left.
 */
void working_files_hold(void);
void working_file_spare(enum working_kind kind);
void working_files_release(void);

/*
 * For a process that is about to exit in mid-run, from any thread: removes the working files. A
 * thread that would make or rename one afterwards blocks for good.
 */
void working_files_abandon(void);

#endif
