/*
 * STORAGE calls no data cached. At exit, the file "seen" gets the figures.
 *
 *     slow      each open waits, and data comes at 400 MB/s
 *     fast      data comes in no time, since the clock almost stands still
 *     refusing  like slow, but every hint and probe is refused
 */
#include "config.h"

#include "faults.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    OPEN_MICROSECONDS = 2000,
    SLOW_BYTES_PER_MICROSECOND = 400,
    CLOCK_DIVISOR = 1000,
};

static atomic_llong opening[2], most_opening[2]; /* files, and directories */
static atomic_llong asked, asked_end;
static atomic_llong probes, called_random, called_sequential;
static _Thread_local long long asked_by_thread;

static bool storage_is(const char *kind)
{
    const char *storage = getenv("STORAGE");
    return storage && (!kind || strcmp(storage, kind) == 0);
}

static void raise_to(atomic_llong *most, long long value)
{
    for (long long seen = *most; seen < value && !atomic_compare_exchange_weak(most, &seen, value);)
        continue;
}

__attribute__((destructor)) static void write_figures(void)
{
    FILE *file = storage_is(NULL) ? fopen("seen", "w") : NULL;
    if (!file)
        return;
    fprintf(file, "opens=%lld listings=%lld asked=%lld asked_end=%lld\n",
            (long long)most_opening[0], (long long)most_opening[1], (long long)asked,
            (long long)asked_end);
    fprintf(file, "probes=%lld random=%lld sequential=%lld\n", (long long)probes,
            (long long)called_random, (long long)called_sequential);
    fclose(file);
}

void storage_note_open(int flags)
{
    if (!storage_is(NULL) || storage_is("fast"))
        return;
    const bool is_directory = flags & O_DIRECTORY;
    raise_to(&most_opening[is_directory], ++opening[is_directory]);
    usleep(OPEN_MICROSECONDS);
    opening[is_directory]--;
}

void storage_adjust_clock(struct timespec *time)
{
    static atomic_llong first;
    if (!storage_is("fast"))
        return;
    const long long second = 1000 * 1000 * 1000;
    const long long now = time->tv_sec * second + time->tv_nsec;
    atomic_compare_exchange_strong(&first, &(long long){0}, now);
    const long long slowed = first + (now - first) / CLOCK_DIVISOR;
    *time = (struct timespec){.tv_sec = slowed / second, .tv_nsec = slowed % second};
}

static void wait_for_device(off_t size)
{
    static pthread_mutex_t device = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&device);
    usleep((useconds_t)(size / SLOW_BYTES_PER_MICROSECOND));
    pthread_mutex_unlock(&device);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */

#if HAVE_DECL_PREADV2 && _FILE_OFFSET_BITS != 64
ssize_t preadv2(int fd, const struct iovec *vectors, int count, off_t offset, int flags)
{
    if (!storage_is(NULL))
        return REAL(preadv2, "")(fd, vectors, count, offset, flags);
    probes++;
    errno = storage_is("refusing") ? EPERM : EAGAIN;
    return -1;
}
#endif

int posix_fadvise(int fd, off_t offset, off_t size, int advice)
{
    if (storage_is("refusing"))
        return EPERM;
    called_random += advice == POSIX_FADV_RANDOM;
    called_sequential += advice == POSIX_FADV_SEQUENTIAL;
    if (advice == POSIX_FADV_WILLNEED) {
        asked += size;
        asked_by_thread += size;
        if (storage_is("slow") && size >= SLOW_BYTES_PER_MICROSECOND)
            wait_for_device(size);
        raise_to(&asked_end, offset + size);
    }
    return REAL(posix_fadvise, WIDE)(fd, offset, size, advice);
}

#if __GLIBC__
int getrusage(__rusage_who_t who, struct rusage *usage)
{
    const int result = REAL(getrusage, "")(who, usage);
    if (storage_is(NULL))
        usage->ru_inblock = (long)(asked_by_thread / 512);
    return result;
}
#endif

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
