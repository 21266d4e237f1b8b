/* Tells file systems by the numbers of Linux's statfs(2). */
#include "config.h"

#include "os/file_system.h"

#include "base/sizes.h"

#include <fnmatch.h>
#include <stddef.h>

#define HEX "[0-9a-fA-F]"
#define HEX_4 HEX HEX HEX HEX
#define HEX_8 HEX_4 HEX_4
#define DIGITS_5 "[0-9][0-9][0-9][0-9][0-9]"

/* A server shows the names that its clients have made, so the file system's kind is no guide. */
bool file_system_hides_deleted(const char *name)
{
    static const char *const globs[] = {
        ".nfs" HEX_8 HEX_8 HEX_8,                             /* Linux's NFS client */
        ".nfs." HEX_8 "." HEX_4,                              /* macOS's */
        ".nfs." HEX_8 "." HEX_4 "4.4",                        /* FreeBSD's */
        ".__smb" HEX_4,                                       /* Linux's SMB client */
        ".__smbfile_silly" HEX "*",                           /* the same, in later versions */
        ".fuse_hidden" HEX_8 HEX_8,                           /* libfuse */
        ".ghost-ntfs-3g-" DIGITS_5 DIGITS_5 DIGITS_5 DIGITS_5 /* ntfs-3g */
    };
    for (size_t i = 0; *name == '.' && i < COUNT_OF(globs); i++)
        if (fnmatch(globs[i], name, 0) == 0)
            return true;
    return false;
}

#if defined(__linux__)

#include "os/descriptor.h"

#include <sys/sysmacros.h>
#include <sys/vfs.h>

/* clang-format off */
static const struct {
    uint32_t magic;
    enum file_system kind;
} kinds[] = {
    {.magic = 0x0000ef53, .kind = FILE_SYSTEM_MAPPED},       /* ext4 */
    {.magic = 0x58465342, .kind = FILE_SYSTEM_MAPPED},       /* XFS */
    {.magic = 0x9123683e, .kind = FILE_SYSTEM_BTRFS},
    {.magic = 0xf2f52010, .kind = FILE_SYSTEM_MAPPED},       /* f2fs */
    {.magic = 0xca451a4e, .kind = FILE_SYSTEM_MAPPED},       /* bcachefs */
    {.magic = 0x7366746e, .kind = FILE_SYSTEM_MAPPED},       /* ntfs3 */
    {.magic = 0x00003434, .kind = FILE_SYSTEM_MAPPED},       /* NILFS */
    {.magic = 0x00004d44, .kind = FILE_SYSTEM_PLAIN_BLOCKS}, /* FAT */
    {.magic = 0x2011bab0, .kind = FILE_SYSTEM_PLAIN_BLOCKS}, /* exFAT */
    {.magic = 0x0000482b, .kind = FILE_SYSTEM_PLAIN_BLOCKS}, /* HFS+ */
    {.magic = 0x00009660, .kind = FILE_SYSTEM_PLAIN_BLOCKS}, /* ISO 9660 */
    {.magic = 0x794c7630, .kind = FILE_SYSTEM_OVERLAY},
    {.magic = 0xff534d42, .kind = FILE_SYSTEM_SMB},          /* version 1 */
    {.magic = 0xfe534d42, .kind = FILE_SYSTEM_SMB},
    {.magic = 0x01021994, .kind = FILE_SYSTEM_CACHING},      /* tmpfs */
    {.magic = 0x858458f6, .kind = FILE_SYSTEM_CACHING},      /* ramfs */
    {.magic = 0x65735546, .kind = FILE_SYSTEM_FUSE},
    {.magic = 0x2fc12fc1, .kind = FILE_SYSTEM_ZFS},
    {.magic = 0x00006969, .kind = FILE_SYSTEM_NFS},
    {.magic = 0x0bd00bd0, .kind = FILE_SYSTEM_CACHING},      /* Lustre */
    {.magic = 0x00c36400, .kind = FILE_SYSTEM_CACHING},      /* Ceph */
    {.magic = 0x01021997, .kind = FILE_SYSTEM_CACHING},      /* 9P */
};
/* clang-format on */

static enum file_system kind_of(const struct statfs *system)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].magic == (uint32_t)system->f_type)
            return kinds[i].kind;
    return FILE_SYSTEM_UNKNOWN;
}

enum file_system file_system_at(const char *path)
{
    struct statfs system;
    int result;
    RETRY_AFTER_EINTR(result, statfs(path, &system));
    return result == 0 ? kind_of(&system) : FILE_SYSTEM_UNKNOWN;
}

bool file_system_has_device(dev_t device)
{
    return major(device) != 0;
}

/* On a network file system statfs costs a round trip, so the last result is cached. */
enum file_system file_system_on(dev_t device, int fd, const char *path)
{
    static _Thread_local dev_t latest;
    static _Thread_local enum file_system kind;
    struct statfs system;
    if (device != latest && (path && fd < 0 ? statfs(path, &system) : fstatfs(fd, &system)) == 0) {
        latest = device;
        kind = kind_of(&system);
        /* 9p gives the kind of its host's file system, but it has no device of its own. */
        if ((kind == FILE_SYSTEM_MAPPED || kind == FILE_SYSTEM_PLAIN_BLOCKS) &&
            !file_system_has_device(device))
            kind = FILE_SYSTEM_CACHING;
    }
    return device == latest ? kind : FILE_SYSTEM_UNKNOWN;
}

#else

enum file_system file_system_at(const char *path)
{
    (void)path;
    return FILE_SYSTEM_UNKNOWN;
}

bool file_system_has_device(dev_t device)
{
    (void)device;
    return false;
}

enum file_system file_system_on(dev_t device, int fd, const char *path)
{
    (void)device, (void)fd, (void)path;
    return FILE_SYSTEM_UNKNOWN;
}

#endif
