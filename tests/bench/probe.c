/*
 * Usage: load-probe THREADS PREFETCH_DISTANCE FILE
 *
 * Maps a file as crcsum does, loads from every cache line, and computes nothing. No CRC can be much
 * faster. The best distance depends on the CPU; 0 leaves prefetching to the hardware.
 */
#include "config.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum {
    PIECE_SIZE = 32 * 1024 * 1024,
    CACHE_LINE = 64,
    MOST_THREADS = 64,
};

static int fd;
static uint64_t file_size;
static size_t distance;
static _Atomic uint64_t claimed, total;

static void *load_pieces(void *unused)
{
    for (;;) {
        const uint64_t offset = atomic_fetch_add(&claimed, PIECE_SIZE);
        if (offset >= file_size)
            break;
        const size_t size =
            file_size - offset < PIECE_SIZE ? (size_t)(file_size - offset) : PIECE_SIZE;
        uint8_t *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, (off_t)offset);
        if (bytes == MAP_FAILED)
            abort();
        uint64_t sum = 0;
        for (size_t i = 0; i < size; i += CACHE_LINE) {
            if (distance > 0)
                __builtin_prefetch(bytes + i + distance);
            sum += bytes[i];
        }
        total += sum;
        munmap(bytes, size);
    }
    return unused;
}

int main(int argc, char **argv)
{
    struct stat status;
    const long count = argc == 4 ? strtol(argv[1], NULL, 10) : 0;
    fd = count >= 1 && count <= MOST_THREADS ? open(argv[3], O_RDONLY) : -1;
    if (fd < 0 || fstat(fd, &status) != 0) {
        fputs("usage: load-probe THREADS PREFETCH_DISTANCE FILE\n", stderr);
        return EXIT_FAILURE;
    }
    distance = strtoul(argv[2], NULL, 10);
    file_size = (uint64_t)status.st_size;
    pthread_t threads[MOST_THREADS];
    for (long i = 1; i < count; i++)
        if (pthread_create(&threads[i], NULL, load_pieces, NULL) != 0)
            abort();
    load_pieces(NULL);
    for (long i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("%016" PRIx64 "\n", (uint64_t)total);
    return EXIT_SUCCESS;
}
