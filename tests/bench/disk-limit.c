/*
 * The disk's limit: reads the files named, past the page cache and on many threads. It only loads
 * each cache line, as any program that computes must. Under a hypervisor that can double the time.
 *
 * Usage: disk-limit THREADS FILE...
 */
#include "config.h"

#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PIECE = 1 << 20,
    HUGE_PAGE = 2 << 20,
    MOST_THREADS = 64,
    CACHE_LINE = 64,
};

static char **names;
static int count;
static atomic_int next_file;
static _Atomic off_t next_offset;

static void read_pieces(const char *name, _Atomic off_t *next, char *block)
{
    struct stat status;
    const int fd = open(name, O_RDONLY | O_DIRECT);
    if (fd < 0 || fstat(fd, &status) != 0)
        err(1, "%s", name);
    for (off_t at; (at = atomic_fetch_add(next, PIECE)) < status.st_size;) {
        const ssize_t size = pread(fd, block, PIECE, at);
        if (size < 0)
            err(1, "%s", name);
        for (ssize_t i = 0; i < size; i += CACHE_LINE)
            (void)*(volatile char *)(block + i);
    }
    close(fd);
}

/* The threads share a single file by pieces, and several by files. */
static void *work(void *unused)
{
    char *block = aligned_alloc(HUGE_PAGE, HUGE_PAGE);
    if (!block)
        err(1, "a buffer");
    madvise(block, HUGE_PAGE, MADV_HUGEPAGE);
    if (count == 1)
        read_pieces(names[0], &next_offset, block);
    for (int i; count > 1 && (i = next_file++) < count;) {
        _Atomic off_t offset = 0;
        read_pieces(names[i], &offset, block);
    }
    return unused;
}

int main(int argc, char **argv)
{
    pthread_t threads[MOST_THREADS];
    const int width = argc > 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (width < 1 || width > MOST_THREADS)
        errx(2, "usage: disk-limit THREADS FILE...");
    names = argv + 2;
    count = argc - 2;
    for (int i = 0; i < width; i++)
        if (pthread_create(&threads[i], NULL, work, NULL) != 0)
            errx(1, "cannot start a thread");
    for (int i = 0; i < width; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
