/* The system calls that the library stands in for. */
#include "config.h"

#include "faults.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* With FILE_SYSTEM=wsl: the descriptors whose files have been renamed. */
static atomic_bool is_lost[MOST_DESCRIPTORS];

static bool is_named_by(const char *variable, const char *path)
{
    const char *slash = strrchr(path, '/');
    return variable_is(variable, slash ? slash + 1 : path);
}

static int refuse(int error)
{
    errno = error;
    return -1;
}

static const char *respell(int directory, const char *path, char lower[PATH_MAX])
{
    if (!getenv("ANY_CASE") || faccessat(directory, path, F_OK, 0) == 0)
        return path;
    snprintf(lower, PATH_MAX, "%s", path);
    /* The name of the scratch directory is in mixed case. */
    const char *work = strstr(lower, "/work/");
    for (char *c = lower + (work ? work - lower : 0); *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

static int open_with_faults(int directory, const char *path, int flags, va_list rest)
{
    const int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    if (is_named_by("UNREADABLE", path))
        return refuse(EIO);
    if (is_named_by("VANISHING", path))
        return refuse(ENOENT);
    if (plan_fails("open"))
        return -1;
    if (direct_refuses_open(&flags))
        return refuse(EINVAL);
    storage_note_open(flags);
    char lower[PATH_MAX];
    return REAL(openat, WIDE)(directory, respell(directory, path, lower), flags, mode);
}

/* Linux gives the major number 0 to a file system without a device. */
static void disguise_device(struct stat *status)
{
    const dev_t made_up = 77;
    if (variable_is("FILE_SYSTEM", "fuse"))
        status->st_dev = made_up;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */

int openat(int directory, const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    const int fd = open_with_faults(directory, path, flags, rest);
    va_end(rest);
    return fd;
}

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    const int fd = open_with_faults(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return fd;
}

int fstatat(int directory, const char *path, struct stat *status, int flags)
{
    char lower[PATH_MAX];
    const int result =
        REAL(fstatat, WIDE)(directory, respell(directory, path, lower), status, flags);
    disguise_device(status);
    return result;
}

static int fstat_with_faults(int fd, struct stat *status)
{
    if (fd >= 0 && fd < MOST_DESCRIPTORS && is_lost[fd])
        return refuse(ENOENT);
    const int result = REAL(fstat, WIDE)(fd, status);
    disguise_device(status);
    return result;
}

int fstat(int fd, struct stat *status)
{
    return fstat_with_faults(fd, status);
}

#if __GLIBC__ && __x86_64__
/* The fstat of clang 14's ThreadSanitizer calls this older form. */
int old_fstat(int version, int fd, struct stat *status) __asm__("__fxstat");

int old_fstat(int version, int fd, struct stat *status)
{
    (void)version;
    return fstat_with_faults(fd, status);
}
#endif

static bool is_file(int fd, const char *path)
{
    struct stat opened;
    struct stat named;
    return stat(path, &named) == 0 && fstat(fd, &opened) == 0 && opened.st_ino == named.st_ino;
}

ssize_t read(int fd, void *data, size_t size)
{
    if (share_refuses_read(fd))
        return refuse(EACCES);
    if (is_file(fd, "big"))
        plan_fails("read-big");
    return plan_fails("read") ? -1 : REAL(read, "")(fd, data, size);
}

/* The file is empty during the read, and has its size again afterwards. */
static ssize_t read_while_cut(int fd, void *data, size_t size, off_t offset)
{
    struct stat before;
    usleep(20 * 1000); /* past the granularity of time stamps */
    if (stat("big", &before) != 0 || truncate("big", 0) != 0)
        abort();
    const ssize_t count = REAL(pread, WIDE)(fd, data, size, offset);
    if (truncate("big", before.st_size) != 0)
        abort();
    return count;
}

ssize_t pread(int fd, void *data, size_t size, off_t offset)
{
    if (share_refuses_read(fd))
        return refuse(EACCES);
    if (direct_refuses_read(fd, size))
        return refuse(EINVAL);
    /* Without preadv2, one byte is read as a probe, and may fail unnoticed. */
    const char *action = size > 1 ? plan_action("pread") : "";
    if (strcmp(action, "blink") == 0)
        return read_while_cut(fd, data, size, offset);
    return plan_perform(action) ? -1 : REAL(pread, WIDE)(fd, data, size, offset);
}

/* Verdicts and messages are spared, so that a test can trust them. */
ssize_t write(int fd, const void *data, size_t size)
{
    return fd > STDERR_FILENO && plan_fails("write") ? -1 : REAL(write, "")(fd, data, size);
}

/* It never fails. It is the moment between a walk's listing of a name and its use. */
int closedir(DIR *stream)
{
    plan_fails("closedir");
    return REAL(closedir, "")(stream);
}

/* It never fails. A poll without a time limit is the call "wait". */
int poll(struct pollfd *fds, nfds_t count, int timeout)
{
    if (timeout < 0)
        plan_fails("wait");
    return REAL(poll, "")(fds, count, timeout);
}

/* Only a file that is being written can fail. Its descriptor is gone all the same. */
int close(int fd)
{
    const bool was_written = (fcntl(fd, F_GETFL) & O_ACCMODE) == O_WRONLY;
    if (fd >= 0 && fd < MOST_DESCRIPTORS)
        is_lost[fd] = false;
    const int result = REAL(close, "")(fd);
    return was_written && plan_fails("close") ? -1 : result;
}

int fsync(int fd)
{
    return plan_fails("fsync") ? -1 : REAL(fsync, "")(fd);
}

int fchown(int fd, uid_t owner, gid_t group)
{
    return variable_is("FAULT", "every-fchown") ? refuse(EPERM)
                                                : REAL(fchown, "")(fd, owner, group);
}

int fchmod(int fd, mode_t mode)
{
    return plan_fails("fchmod") ? -1 : REAL(fchmod, "")(fd, mode);
}

int flock(int fd, int operation)
{
    const int result = plan_fails("flock") ? -1 : REAL(flock, "")(fd, operation);
    if (result == 0)
        share_note_lock(fd, operation);
    else if (getenv("SHARE") && errno == EWOULDBLOCK)
        errno = EACCES;
    return result;
}

int rename(const char *from, const char *to)
{
    if (share_refuses_rename(to))
        return refuse(EACCES);
    for (int fd = 0; variable_is("FILE_SYSTEM", "wsl") && fd < MOST_DESCRIPTORS; fd++)
        is_lost[fd] = is_lost[fd] || is_file(fd, from);
    return plan_fails("rename") ? -1 : REAL(rename, "")(from, to);
}

#if defined(STATX_ATTR_MOUNT_ROOT)
int statx(int directory, const char *path, int flags, unsigned mask, struct statx *status)
{
    const int result = REAL(statx, "")(directory, path, flags, mask, status);
    char name[PATH_MAX];
    const size_t size = strlen(path);
    snprintf(name, sizeof name, "%.*s", (int)(size - (size > 0 && path[size - 1] == '/')), path);
    if (result == 0 && is_named_by("MOUNTED", name)) {
        status->stx_attributes_mask |= STATX_ATTR_MOUNT_ROOT;
        status->stx_attributes |= STATX_ATTR_MOUNT_ROOT;
    }
    return result;
}
#endif

/* AddressSanitizer calls this within its allocator, where dlsym could deadlock with a dlopen. */
int clock_gettime(clockid_t clock, struct timespec *time)
{
    static atomic_long looks;
    const char *every = getenv("MINUTE_EVERY");
    static __typeof__(clock_gettime) *_Atomic real;
    if (!real)
        real = REAL(clock_gettime, "");
    const int result = real(clock, time);
    if (clock == CLOCK_MONOTONIC)
        storage_adjust_clock(time);
    if (clock == CLOCK_MONOTONIC && every)
        time->tv_sec += 60 * (++looks / strtol(every, NULL, 10));
    return result;
}

#if __GLIBC__
/* With _FORTIFY_SOURCE, glibc's headers send some calls to these. */
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

int __openat_2(int directory, const char *path, int flags)
{
    return openat(directory, path, flags);
}

int __open_2(const char *path, int flags)
{
    return open(path, flags);
}

ssize_t __read_chk(int fd, void *data, size_t size, size_t room)
{
    return size <= room ? read(fd, data, size) : refuse(EFAULT);
}

ssize_t __pread_chk(int fd, void *data, size_t size, off_t offset, size_t room)
{
    return size <= room ? pread(fd, data, size, offset) : refuse(EFAULT);
}

#if _FILE_OFFSET_BITS == 64
__typeof__(__openat_2) __openat64_2 __attribute__((alias("__openat_2")));
__typeof__(__open_2) __open64_2 __attribute__((alias("__open_2")));
__typeof__(__pread_chk) __pread64_chk __attribute__((alias("__pread_chk")));
#endif

/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
#endif

off_t lseek(int fd, off_t offset, int whence)
{
    return plan_fails("lseek") ? -1 : REAL(lseek, WIDE)(fd, offset, whence);
}

/*
 * A mapping far past the end of the file faults as a failing disk would. The action "fault" puts
 * all of it there, and "late-fault" its last page.
 */
void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    const char *action = fd >= 0 ? plan_action("mmap") : "";
    if (plan_perform(action))
        return MAP_FAILED;
    const off_t far = (off_t)1 << 32;
    char *pages = REAL(mmap, WIDE)(address, size, protection, flags, fd,
                                   strcmp(action, "fault") == 0 ? far : offset);
    if (pages != MAP_FAILED && strcmp(action, "late-fault") == 0) {
        const size_t page = (size_t)sysconf(_SC_PAGESIZE);
        char *last = pages + (size - 1) / page * page;
        if (REAL(mmap, WIDE)(last, page, protection, flags | MAP_FIXED, fd, far) == MAP_FAILED)
            abort();
    }
    return pages;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument)
{
    if (plan_fails("pthread_create"))
        return errno;
    return REAL(pthread_create, "")(thread, attributes, start, argument);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
