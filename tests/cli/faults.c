/*
 * Preloaded into crcsum by files.sh. FAULT=CALL:ACTION makes the first such call fail with an
 * error, or first does something to the file named "big". KILL_AT=N kills the process at its Nth
 * write, sync or rename. With FAST_CLOCK set, a minute passes at every look at the clock.
 */
#include "config.h"

#include "preload.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

__attribute__((constructor)) static void greet(void)
{
    const char *fault = getenv("FAULT");
    if (fault && strcmp(fault, "hello") == 0)
        fputs("faults loaded\n", stderr);
}

/* The action, or "" if this call is not the first of those aimed at. */
static const char *action_for(const char *call)
{
    static atomic_flag struck;
    const char *fault = getenv("FAULT");
    const size_t length = strlen(call);
    if (!fault || strncmp(fault, call, length) != 0 || fault[length] != ':' ||
        atomic_flag_test_and_set(&struck))
        return "";
    return fault + length + 1;
}

static off_t size_of_big(void)
{
    struct stat status;
    return stat("big", &status) == 0 ? status.st_size : -1;
}

static void resize_big(off_t size)
{
    if (truncate("big", size) != 0)
        abort();
}

/* Returns whether the call is to fail. */
static bool act(const char *action)
{
    if (strcmp(action, "cut") == 0)
        resize_big(10);
    if (strcmp(action, "trim") == 0)
        resize_big(size_of_big() - 1);
    if (strcmp(action, "grow") == 0) {
        const int fd = open("big", O_WRONLY | O_APPEND);
        if (write(fd, "more\n", 5) != 5 || close(fd) != 0)
            abort();
    }
    if (strcmp(action, "TERM") == 0)
        kill(getpid(), SIGTERM);
    if (*action == 'E')
        errno = strcmp(action, "EINTR") == 0 ? EINTR : EIO;
    return *action == 'E';
}

static void kill_if_due(void)
{
    static atomic_long calls;
    const char *due = getenv("KILL_AT");
    if (due && ++calls == strtol(due, NULL, 10))
        raise(SIGKILL);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */

ssize_t read(int fd, void *data, size_t size)
{
    return act(action_for("read")) ? -1 : REAL(read, "")(fd, data, size);
}

ssize_t pread(int fd, void *data, size_t size, off_t offset)
{
    /* Without preadv2, one byte is read as a probe, and may fail unnoticed. */
    const char *action = size > 1 ? action_for("pread") : "";
    if (strcmp(action, "blink") != 0)
        return act(action) ? -1 : REAL(pread, WIDE)(fd, data, size, offset);
    const off_t before = size_of_big();
    usleep(20 * 1000); /* past the granularity of time stamps */
    resize_big(0);
    const ssize_t count = REAL(pread, WIDE)(fd, data, size, offset);
    resize_big(before);
    return count;
}

ssize_t write(int fd, const void *data, size_t size)
{
    kill_if_due();
    return REAL(write, "")(fd, data, size);
}

int fsync(int fd)
{
    kill_if_due();
    return act(action_for("fsync")) ? -1 : REAL(fsync, "")(fd);
}

int rename(const char *from, const char *to)
{
    kill_if_due();
    return act(action_for("rename")) ? -1 : REAL(rename, "")(from, to);
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    static atomic_long minutes;
    const int result = REAL(clock_gettime, "")(clock, time);
    if (clock == CLOCK_MONOTONIC && getenv("FAST_CLOCK"))
        time->tv_sec += 60 * ++minutes;
    return result;
}

off_t lseek(int fd, off_t offset, int whence)
{
    return act(action_for("lseek")) ? -1 : REAL(lseek, WIDE)(fd, offset, whence);
}

/* A mapping far past the end of the file faults as a failing disk would. */
void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    const char *action = fd >= 0 ? action_for("mmap") : "";
    act(action);
    return REAL(mmap, WIDE)(address, size, protection, flags, fd,
                            strcmp(action, "fault") == 0 ? (off_t)1 << 32 : offset);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument)
{
    const char *action = action_for("pthread_create");
    if (strcmp(action, "abort") == 0)
        abort();
    return *action ? EAGAIN : REAL(pthread_create, "")(thread, attributes, start, argument);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
