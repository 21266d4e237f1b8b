/* The plain read loop, which works on any input. */
#ifndef READ_STREAM_H
#define READ_STREAM_H

#include "read/input.h"

/*
 * Reads from the input's position to the end of its range, into `block`. The bytes pass through
 * the config's stages to `sink`, which gets its end only if all went well.
 */
int stream_read(struct input *input, struct stage sink, char *block, size_t block_size);

/* The same, between method_start and method_finish. */
int stream_read_ahead(struct input *input, struct stage sink, char *block, size_t block_size);

/* stream_read with a small block of its own, for a sink that takes long over each byte. */
int stream_read_small(struct input *input, struct stage sink);

#endif
