/* openat and fstatat for paths of any length, through any number of symbolic links. */
#ifndef IO_PATH_H
#define IO_PATH_H

#include "base/buffer.h"

#include <fcntl.h>
#include <sys/stat.h>

/* Flags to open a directory only as the start of other paths, which needs no right to read it. */
#if defined(O_PATH)
#define PATH_SEARCH (O_PATH | O_DIRECTORY)
#else
#define PATH_SEARCH (O_RDONLY | O_DIRECTORY)
#endif

/* For reading. Both return -1 and set errno on failure. */
int path_open(int directory, const char *path, int flags);
int path_stat(int directory, const char *path, struct stat *status, int flags);

/* The directory of recent paths, kept open so that the kernel need not find it each time. */
struct shortcut {
    struct buffer directory; /* with its '/' */
    bool open;
    int fd;
};

/* Returns the directory to start from, and moves *path past it. All zeros is a new shortcut. */
int shortcut_take(struct shortcut *shortcut, const char **path);

void shortcut_forget(struct shortcut *shortcut);

#endif
