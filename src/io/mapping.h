/* Bytes of a file through a memory mapping, without dying of SIGBUS. */
#ifndef IO_MAPPING_H
#define IO_MAPPING_H

#include "io/tally.h"

/*
 * False, with the stretch unchanged, if the bytes cannot be mapped, or if the file shrinks or the
 * disk fails under the mapping. Reading them instead will tell which.
 */
bool mapping_add(struct stretch *stretch, const struct job *job, int fd, uint64_t offset,
                 size_t size);

#endif
