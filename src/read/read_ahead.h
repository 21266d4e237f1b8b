/*
 * Keeps one input's device busy: once its data turns out not to be cached, prefetches it a bounded
 * distance ahead of its use. With no_cache, it also empties the cache before and behind.
 */
#ifndef READ_READ_AHEAD_H
#define READ_READ_AHEAD_H

#include "read/input.h"

enum {
    READ_AHEAD_DISTANCE = 16 * 1024 * 1024
};

/* Call these before and after reading. If the first returns an error, just close the input. */
int read_ahead_start(struct input *input);
void read_ahead_finish(struct input *input);

/* Whether the input is cold: this byte is not cached, or one that was probed earlier was not. */
bool read_ahead_probe(struct input *input, uint64_t offset);

/* Prefetches from `start` to `end`, but no byte twice. The input then counts as cold. */
void read_ahead_prefetch(struct input *input, uint64_t start, uint64_t end);

/* For a reader that goes in order: call it before each read. It prefetches nothing past `end`. */
void read_ahead_follow(struct input *input, uint64_t end);

#endif
