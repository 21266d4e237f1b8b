/* A job is one input to read; its result is the CRC, or why there is none. */
#ifndef IO_JOB_H
#define IO_JOB_H

#include "crc/crc.h"

struct job {
    const char *name; /* "-" is standard input */
    const struct crc_engine *engine;
};

struct result {
    int error; /* 0 or an errno value */
    uint64_t value;
};

void job_run(const struct job *job, struct result *result);

#endif
