/*
 * FILE_SYSTEM makes every file seem to lie on an unknown file system, and to be:
 *
 *     unmapped   without a map of extents, as on FUSE or ramfs
 *     inline     stored in metadata
 *     foreign    another user's, of which the system will not say what is cached
 */
#include "config.h"

#include "faults.h"

#if HAVE_LINUX_FIEMAP_H && __GLIBC__

#include <errno.h>
#include <linux/fiemap.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */

int ioctl(int fd, unsigned long request, ...)
{
    va_list rest;
    va_start(rest, request);
    struct fiemap *map = va_arg(rest, void *);
    va_end(rest);
    const bool asks_for_map = request == _IOWR('f', 11, struct fiemap);
    if (asks_for_map && variable_is("FILE_SYSTEM", "unmapped")) {
        errno = EOPNOTSUPP;
        return -1;
    }
    if (asks_for_map && variable_is("FILE_SYSTEM", "inline")) {
        map->fm_mapped_extents = 1;
        map->fm_extents[0].fe_flags = FIEMAP_EXTENT_DATA_INLINE | FIEMAP_EXTENT_NOT_ALIGNED;
        return 0;
    }
    return REAL(ioctl, "")(fd, request, map);
}

int fstatfs(int fd, struct statfs *system)
{
    const int result = REAL(fstatfs, WIDE)(fd, system);
    if (getenv("FILE_SYSTEM"))
        system->f_type = 0;
    return result;
}

uid_t geteuid(void)
{
    return REAL(geteuid, "")() + (variable_is("FILE_SYSTEM", "foreign") ? 1 : 0);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
