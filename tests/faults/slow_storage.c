/*
 * STORAGE=slow makes each open wait and calls no data cached; STORAGE=refusing also refuses every
 * hint and probe. At exit, the file "seen" gets the figures.
 */
#include "config.h"

#include "faults.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    OPEN_MICROSECONDS = 2000
};

static atomic_llong opening[2], most_opening[2]; /* files, and directories */
static atomic_llong asked, asked_end;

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
    fclose(file);
}

void storage_note_open(int flags)
{
    if (!storage_is(NULL))
        return;
    const bool is_directory = flags & O_DIRECTORY;
    raise_to(&most_opening[is_directory], ++opening[is_directory]);
    usleep(OPEN_MICROSECONDS);
    opening[is_directory]--;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */

#if HAVE_DECL_PREADV2 && _FILE_OFFSET_BITS != 64
ssize_t preadv2(int fd, const struct iovec *vectors, int count, off_t offset, int flags)
{
    if (!storage_is(NULL))
        return REAL(preadv2, "")(fd, vectors, count, offset, flags);
    errno = storage_is("refusing") ? EPERM : EAGAIN;
    return -1;
}
#endif

int posix_fadvise(int fd, off_t offset, off_t size, int advice)
{
    if (storage_is("refusing"))
        return EPERM;
    if (advice == POSIX_FADV_WILLNEED) {
        asked += size;
        raise_to(&asked_end, offset + size);
    }
    return REAL(posix_fadvise, WIDE)(fd, offset, size, advice);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
