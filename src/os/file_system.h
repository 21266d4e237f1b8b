/* What kind of file system a file lies on, as far as that matters here. */
#ifndef OS_FILE_SYSTEM_H
#define OS_FILE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

enum file_system {
    FILE_SYSTEM_UNKNOWN,

    /* These read from a device, with no cache but the page cache. */
    FILE_SYSTEM_MAPPED,       /* a map of extents */
    FILE_SYSTEM_BTRFS,        /* the same, but its device numbers are made up */
    FILE_SYSTEM_PLAIN_BLOCKS, /* perhaps no map, but no file lies in metadata */

    FILE_SYSTEM_OVERLAY,

    /* These live in memory, or have a cache below the page cache. */
    FILE_SYSTEM_SMB,
    FILE_SYSTEM_NFS,
    FILE_SYSTEM_FUSE,
    FILE_SYSTEM_ZFS,
    FILE_SYSTEM_CACHING,
};

static inline bool file_system_has_own_cache(enum file_system kind)
{
    return kind >= FILE_SYSTEM_SMB;
}

/* Whether NFS, SMB or FUSE has given this base name to a file that is deleted, but still open. */
bool file_system_hides_deleted(const char *name);

enum file_system file_system_at(const char *path);

/* Whether it is known to be that of a block device, and not a number that was made up. */
bool file_system_has_device(dev_t device);

/* For a file on that device. It asks by the descriptor or, if that is -1, by the path. */
enum file_system file_system_on(dev_t device, int fd, const char *path);

/* For a regular file that is open, and has that status. */
static inline enum file_system file_system_of(int fd, const struct stat *status)
{
    return S_ISREG(status->st_mode) ? file_system_on(status->st_dev, fd, NULL)
                                    : FILE_SYSTEM_UNKNOWN;
}

#endif
