/*
 * FILE_SYSTEM makes every file seem to be:
 *
 *     inline         stored in metadata
 *     foreign        another user's, of which mincore reports every page as cached
 *     wsl            on a drive of Windows, where fstat fails after a rename; see calls.c
 *     fuse, lustre   on those, on nfs, zfs or one that is `unknown`; each with a map of extents
 *     fuseblk        on FUSE, but with the number of its real device; see calls.c
 */
#include "config.h"

#include "faults.h"

#if HAVE_LINUX_FIEMAP_H && __GLIBC__

#include <linux/fiemap.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

static void disguise(struct statfs *system)
{
    if (variable_is("FILE_SYSTEM", "zfs"))
        system->f_type = 0x2fc12fc1;
    else if (variable_is("FILE_SYSTEM", "fuse") || variable_is("FILE_SYSTEM", "fuseblk"))
        system->f_type = 0x65735546;
    else if (variable_is("FILE_SYSTEM", "nfs"))
        system->f_type = 0x6969;
    else if (variable_is("FILE_SYSTEM", "lustre"))
        system->f_type = 0x0bd00bd0;
    else if (variable_is("FILE_SYSTEM", "unknown"))
        system->f_type = 1;
    else if (getenv("SHARE") && !variable_is("SHARE", "disguised"))
        system->f_type = (__fsword_t)0xfe534d42;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */

int ioctl(int fd, unsigned long request, ...)
{
    va_list rest;
    va_start(rest, request);
    struct fiemap *map = va_arg(rest, void *);
    va_end(rest);
    if (request == _IOWR('f', 11, struct fiemap) && variable_is("FILE_SYSTEM", "inline")) {
        map->fm_mapped_extents = 1;
        map->fm_extents[0].fe_flags = FIEMAP_EXTENT_DATA_INLINE | FIEMAP_EXTENT_NOT_ALIGNED;
        return 0;
    }
    return REAL(ioctl, "")(fd, request, map);
}

int fstatfs(int fd, struct statfs *system)
{
    const int result = REAL(fstatfs, WIDE)(fd, system);
    disguise(system);
    return result;
}

int statfs(const char *path, struct statfs *system)
{
    const int result = REAL(statfs, WIDE)(path, system);
    disguise(system);
    return result;
}

int memfd_create(const char *name, unsigned flags)
{
    return plan_fails("memfd_create") ? -1 : REAL(memfd_create, "")(name, flags);
}

int mincore(void *start, size_t size, unsigned char *flags)
{
    if (!variable_is("FILE_SYSTEM", "foreign"))
        return REAL(mincore, "")(start, size, flags);
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    memset(flags, 1, (size + page - 1) / page);
    return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
