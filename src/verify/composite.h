/* Amazon S3's composite value: the CRC of the parts' CRCs, each as big-endian bytes. */
#ifndef VERIFY_COMPOSITE_H
#define VERIFY_COMPOSITE_H

#include "read/job.h"

static inline uint64_t composite_add(const struct crc_engine *engine, uint64_t state, uint64_t part)
{
    uint8_t bytes[sizeof part];
    return crc_update(engine, state, bytes, crc_to_bytes(bytes, part, engine->model.width));
}

/*
 * For a result that has kept its prefixes: the least multiple of their part size which gives that
 * many parts and that composite by one of the job's engines. 0 if there is none.
 */
uint64_t composite_find_part_size(const struct job *job, const struct result *result, size_t engine,
                                  uint64_t unit, uint64_t parts, uint64_t composite);

#endif
