/*
 * Keeps one input's device busy: once its data turns out not to be cached, asks for it a bounded
 * distance ahead of its use. With no_cache, it also empties the cache before and behind.
 */
#ifndef READ_READ_AHEAD_H
#define READ_READ_AHEAD_H

#include "read/input.h"

enum {
    READ_AHEAD_DISTANCE = 16 * 1024 * 1024
};

/* Around all reading of an open input. The error is that of a flush; nothing follows it. */
int read_ahead_start(struct input *input);
void read_ahead_finish(struct input *input);

/* Whether the input has been found cold, there or earlier. */
bool read_ahead_probe(struct input *input, uint64_t offset);

/* Asks for the bytes from `start` to `end` that have not been asked for. The input is then cold. */
void read_ahead_prefetch(struct input *input, uint64_t start, uint64_t end);

/* For a reader that goes in order: call it before each read. It asks for nothing past `end`. */
void read_ahead_follow(struct input *input, uint64_t end);

/* With no_cache, drops what lies before the position. */
void read_ahead_drop_behind(struct input *input);

#endif
