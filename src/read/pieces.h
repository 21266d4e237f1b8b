/* A large file in pieces: any thread computes a piece, and the file's own thread joins them. */
#ifndef READ_PIECES_H
#define READ_PIECES_H

#include "read/input.h"
#include "read/pool.h"
#include "read/stages/accumulator.h"

/* Whether the input is large, and no stage needs to see its bytes in order. */
bool pieces_can_read(const struct input *input);

/*
 * Advances the input to where its data is known to end, skipping holes; stream_read must follow. If
 * the file turns out shorter it stops early, without an error.
 */
int pieces_read(struct input *input, struct accumulator *accumulator, struct worker *worker);

#endif
