/* Reads a file through a memory mapping, and survives SIGBUS. */
#ifndef OS_MAPPING_H
#define OS_MAPPING_H

#include "base/buffer.h"

#include <stdint.h>

/* A fault jumps out of it, so it must hold no lock and allocate nothing. */
typedef void mapping_fn(void *context, struct span bytes);

/*
 * Maps the bytes and calls `use` on them. False if they cannot be mapped, or if the file shrinks
 * or the disk fails meanwhile. Reading them instead will tell which.
 */
bool mapping_use(int fd, uint64_t offset, size_t size, mapping_fn *use, void *context);

#endif
