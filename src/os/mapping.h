/* Bytes of a file through a memory mapping, without dying of SIGBUS. */
#ifndef OS_MAPPING_H
#define OS_MAPPING_H

#include "read/accumulator.h"

/*
 * False, with the stretch unchanged, if the bytes cannot be mapped, or if the file shrinks or the
 * disk fails under the mapping. Reading them instead will tell which.
 */
bool mapping_add(struct stretch *stretch, const struct job *job, int fd, uint64_t offset,
                 size_t size);

#endif
