/* openat and fstatat for paths of any length, through any number of symbolic links. */
#ifndef OS_PATH_H
#define OS_PATH_H

#include "base/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>

enum {
    MOST_LINKS = 40 /* in one path, as on Linux */
};

/* path_open opens for reading. Both return -1 and set errno on failure. */
int path_open(int directory, const char *path, int flags);
int path_stat(int directory, const char *path, struct stat *status, int flags);

/* Like unlink and rename, but each returns 0 or an errno value. */
int path_remove(const char *path);
int path_rename(const char *from, const char *to);

/* What tells one file from another. It has no padding, so it can be a table's key. */
struct file_id {
    uint64_t device, inode;
};

static inline struct file_id file_id_of(const struct stat *status)
{
    return (struct file_id){.device = (uint64_t)status->st_dev, .inode = status->st_ino};
}

static inline bool file_id_equal(struct file_id a, struct file_id b)
{
    return a.device == b.device && a.inode == b.inode;
}

static inline bool times_equal(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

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

/* The path without any "./" at its start. */
static inline const char *path_without_dots(const char *path)
{
    while (path[0] == '.' && path[1] == '/')
        path += 1 + strspn(path + 1, "/");
    return path;
}

/* Whether its first name is "." or "..". */
static inline bool path_starts_with_dots(const char *path)
{
    const size_t size = strcspn(path, "/");
    return size > 0 && size <= 2 && strspn(path, ".") == size;
}

/* All before its last '/'. That is empty for "/a", and for a path without one. */
static inline struct span path_parent(struct span path)
{
    while (path.size > 0 && path.data[--path.size] != '/')
        continue;
    return path;
}

/* Whether it is absolute or has a "..", and so may lead out of the directory that it starts from.
 */
bool path_may_lead_out(const char *path);

/* The path up to the end of its first name that is neither "." nor "..". */
struct span path_top(const char *path);

bool path_is_link(const char *path);

/* Whether the path is the directory or lies below it, by their text alone. */
bool path_is_within(struct span path, struct span directory);

/* Like strcmp, in the order of a walk: "a/x" comes before "a.txt". */
int path_compare(struct span a, struct span b);

/* Like realpath: a path from malloc, or NULL and errno. */
char *path_resolve(const char *path);

/* The same for the nearest directory above the path that exists. */
char *path_resolve_directory(const char *path);

/* The same for a path that need not exist: where it would lie, as through a link that dangles. */
char *path_resolve_absent(const char *path) NEVER_NULL;

/* What follows the directory in an absolute path that leads through it, by any link. Else NULL. */
const char *path_below(const char *directory, const char *path);

/* These follow links, and are false if the path leads nowhere. */
bool path_find_id(const char *path, struct file_id *id);
bool path_leads_to(const char *path, struct file_id id);

/* The way from one absolute path to another, if neither has links: "../x", or "." for none. */
const char *path_relative(const char *from, const char *to, struct buffer *way);

/* The path without the slashes at its end, unless it is "/". */
struct span path_trimmed(const char *path);

/* Cuts the last name off an absolute path, and returns the path. */
char *path_cut_name(char *path);

/* Appends the name to the path as cd would: an absolute name replaces the path. */
void path_append(struct buffer *path, const char *name);

/* The directory of recent paths, kept open so that the kernel need not find it each time. */
struct dirfd_cache {
    struct buffer directory; /* with its '/' */
    bool only_if_deep;       /* it costs a descriptor, so leave short paths alone */
    bool open;
    int fd;
};

/* Returns the directory to start from, and moves *path past it. All zeros is a new cache. */
int dirfd_cache_get(struct dirfd_cache *cache, const char **path);

void dirfd_cache_free(struct dirfd_cache *cache);

#endif
