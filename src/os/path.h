/* openat and fstatat for paths of any length, through any number of symbolic links. */
#ifndef OS_PATH_H
#define OS_PATH_H

#include "base/buffer.h"

#include <errno.h>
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

static inline bool path_is_stdin(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* Whether an errno value says that nothing has such a name. */
static inline bool path_is_absent(int error)
{
    return error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG || error == EILSEQ;
}

/* The size of the path up to and with its last '/'. */
static inline size_t path_directory_size(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Goes on from the path to the name, as cd would: an absolute name replaces it. */
void path_append(struct buffer *path, const char *name);

/* The directory of recent paths, kept open so that the kernel need not find it each time. */
struct dirfd_cache {
    struct buffer directory; /* with its '/' */
    bool open;
    int fd;
};

/* Returns the directory to start from, and moves *path past it. All zeros is a new cache. */
int dirfd_cache_get(struct dirfd_cache *cache, const char **path);

void dirfd_cache_free(struct dirfd_cache *cache);

#endif
