/* Switches a descriptor to direct reads, aligns them, and lends the blocks for large ones. */
#include "config.h"

#include "os/direct.h"

#include "base/sizes.h"
#include "os/descriptor.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    MOST_BLOCKS = 12
};

#if defined(__linux__)

/* This also ends O_NONBLOCK, which a regular file needs only while it is opened. */
int direct_start(int fd)
{
    return fcntl(fd, F_SETFL, O_DIRECT) == 0 ? fd : -1;
}

int direct_reopen(int fd)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    return open(path, O_RDONLY | O_NOCTTY | O_DIRECT);
}

#else

int direct_start(int fd)
{
    (void)fd;
    return -1;
}

int direct_reopen(int fd)
{
    return direct_start(fd);
}

#endif

void direct_stop(int fd)
{
    if (fd >= 0)
        fcntl(fd, F_SETFL, 0);
}

int direct_read(int fd, char *block, size_t room, uint64_t offset, uint64_t size,
                struct span *bytes)
{
    const size_t lead = (size_t)(offset % DIRECT_ALIGNMENT);
    const size_t wanted = (size_t)smaller(size, room - lead);
    const size_t sectors = (lead + wanted + DIRECT_ALIGNMENT - 1) / DIRECT_ALIGNMENT;
    const ssize_t count = descriptor_read_at(fd, block, sectors * DIRECT_ALIGNMENT, offset - lead);
    if (count < 0)
        return errno;
    *bytes = span_at(block + lead,
                     (size_t)count > lead ? (size_t)smaller((size_t)count - lead, wanted) : 0);
    return 0;
}

bool direct_is_refusal(int error)
{
    return error == EINVAL || error == ENOTSUP || error == ENOSYS || error == EPERM ||
           error == ENOMEM || error == EFAULT || error == ESPIPE || error == EAGAIN;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards these three */
static char *free_blocks[MOST_BLOCKS];
static size_t free_count, made_count;

char *direct_take_block(void)
{
    pthread_mutex_lock(&mutex);
    char *block = free_count > 0 ? free_blocks[--free_count] : NULL;
    const bool may_make = !block && made_count < MOST_BLOCKS;
    made_count += may_make;
    pthread_mutex_unlock(&mutex);
    if (!may_make)
        return block;
    block = aligned_alloc(DIRECT_BLOCK_SIZE, DIRECT_BLOCK_SIZE);
#if defined(MADV_HUGEPAGE)
    if (block)
        madvise(block, DIRECT_BLOCK_SIZE, MADV_HUGEPAGE);
#endif
    return block;
}

void direct_give_block(char *block)
{
    pthread_mutex_lock(&mutex);
    free_blocks[free_count++] = block;
    pthread_mutex_unlock(&mutex);
}
