/* Reading past the page cache, by Linux's O_DIRECT. Other systems refuse it here. */
#ifndef OS_DIRECT_H
#define OS_DIRECT_H

#include "base/buffer.h"

#include <stdint.h>

enum {
    DIRECT_ALIGNMENT = 4096, /* of addresses, offsets and sizes: the largest usual sector */
    DIRECT_BLOCK_SIZE = 2 * 1024 * 1024, /* a huge page, which the kernel pins in one step */
};

/* These return a descriptor that reads directly, or -1: the same one, or a new one for its file. */
int direct_start(int fd);
int direct_reopen(int fd);

/* It takes -1 too. */
void direct_stop(int fd);

/*
 * Reads whole sectors into an aligned block, and sets `bytes` to those of them that were asked for.
 * Returns an error or 0.
 */
int direct_read(int fd, char *block, size_t room, uint64_t offset, uint64_t size,
                struct span *bytes);

/* Whether the error is about the way of reading, so that a plain read may still work. */
bool direct_is_refusal(int error);

/* One of a few blocks that all threads share, or NULL. They are made when they are first wanted. */
char *direct_take_block(void);
void direct_give_block(char *block);

#endif
