/* Copies permissions, with the ACL calls of each system. */
#include "config.h"

#include "os/permissions.h"

#include "base/memory.h"
#include "base/sizes.h"
#include "os/descriptor.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_unsupported(int error)
{
    return error == ENOTSUP || error == ENOSYS;
}

#if defined(__linux__)

#include <sys/xattr.h>

enum {
    LARGEST_ATTRIBUTE = 64 * 1024
};

struct attribute_values {
    char old[LARGEST_ATTRIBUTE], inherited[LARGEST_ATTRIBUTE];
};

/* The new file may have inherited an ACL from its directory. If that is the same, it will do. */
static int copy_attribute(int from_fd, int to_fd, const char *name, struct attribute_values *values)
{
    const ssize_t size = fgetxattr(from_fd, name, values->old, LARGEST_ATTRIBUTE);
    if (size < 0 && errno != ENODATA)
        return is_unsupported(errno) ? 0 : errno;
    const ssize_t inherited_size = fgetxattr(to_fd, name, values->inherited, LARGEST_ATTRIBUTE);
    if (size < 0)
        return inherited_size < 0 || fremovexattr(to_fd, name) == 0 ? 0 : errno;
    if (size == inherited_size && memcmp(values->old, values->inherited, (size_t)size) == 0)
        return 0;
    return fsetxattr(to_fd, name, values->old, (size_t)size, 0) == 0 ? 0 : errno;
}

static int copy_acl(int from_fd, int to_fd)
{
    static const char *const names[] = {
        "system.posix_acl_access",
        "system.nfs4_acl",
        "system.cifs_acl",
    };
    struct attribute_values *values = xmalloc(sizeof *values);
    int error = 0;
    for (size_t i = 0; i < COUNT_OF(names) && !error; i++)
        error = copy_attribute(from_fd, to_fd, names[i], values);
    free(values);
    return error;
}

#elif defined(__APPLE__) || defined(__FreeBSD__)

#include <sys/acl.h>

/*
 * macOS gives ENOENT for a file without an ACL. An empty one then replaces any that is
 * inherited.
 */
static int copy_acl(int from_fd, int to_fd)
{
    acl_t acl = acl_get_fd(from_fd);
    if (!acl && errno == ENOENT) {
        acl_t inherited = acl_get_fd(to_fd);
        if (!inherited)
            return 0;
        acl_free(inherited);
        acl = acl_init(0);
    }
    if (!acl && (is_unsupported(errno) || errno == EOPNOTSUPP || errno == EINVAL))
        return 0;
    if (!acl)
        return errno;
    const int error = acl_set_fd(to_fd, acl) == 0 ? 0 : errno;
    acl_free(acl);
    return error;
}

#else

static int copy_acl(int from_fd, int to_fd)
{
    (void)from_fd;
    (void)to_fd;
    return 0;
}

#endif

/* Only root may give a file away, and others only to a group of their own. */
static void copy_owner(const struct stat *old, int to_fd)
{
    int result;
    RETRY_AFTER_EINTR(result, fchown(to_fd, old->st_uid, old->st_gid));
    if (result != 0)
        RETRY_AFTER_EINTR(result, fchown(to_fd, (uid_t)-1, old->st_gid));
}

/*
 * An ACL may deny what the mode alone would grant. In another group, some users go from the group's
 * bits to the others', and some the opposite way.
 */
static mode_t safe_mode(mode_t mode, const struct permission_losses *losses)
{
    const mode_t for_owner = mode & 07700;
    const mode_t for_all = mode & mode >> 3 & S_IRWXO;
    if (losses->acl)
        return for_owner;
    return (mode_t)(losses->group ? for_owner | for_all << 3 | for_all : mode & 07777);
}

/* Some file systems accept a change and then ignore it, so the losses are found by looking. */
int permissions_copy(int from_fd, int to_fd, struct permission_losses *losses)
{
    struct stat old;
    struct stat now;
    if (fstat(from_fd, &old) != 0)
        return errno;
    copy_owner(&old, to_fd);
    int acl_error;
    do
        acl_error = copy_acl(from_fd, to_fd);
    while (acl_error == EINTR);
    if (fstat(to_fd, &now) != 0)
        return errno;
    *losses = (struct permission_losses){.group = now.st_gid != old.st_gid, .acl = acl_error};

    /* On a share, even a chmod that changes nothing would rewrite the ACL. */
    const mode_t mode = safe_mode(old.st_mode, losses);
    int result = 0;
    if (mode != (now.st_mode & 07777))
        RETRY_AFTER_EINTR(result, fchmod(to_fd, mode));
    if ((result != 0 && errno != EPERM && !is_unsupported(errno)) || fstat(to_fd, &now) != 0)
        return errno;
    losses->mode = now.st_mode != old.st_mode;
    return 0;
}
