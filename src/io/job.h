/* A job is one input to read; its result is the CRC, or why there is none. */
#ifndef IO_JOB_H
#define IO_JOB_H

#include "crc/crc.h"
#include "io/finder.h"

enum {
    JOB_MAX_ENGINES = 2 /* a pipe is read only once, so all candidates ride along */
};

enum job_origin {
    JOB_NAMED,       /* may be anything; "-" is standard input */
    JOB_WALKED,      /* a regular file when its directory was read */
    JOB_WALKED_LINK, /* the same, or a symbolic link to one */
};

struct engines {
    const struct crc_engine *each[JOB_MAX_ENGINES];
    size_t count;
    const struct crc_engine *pair; /* does the work of two; may be NULL */
};

struct job {
    const char *name;
    enum job_origin origin;
    struct engines engines;
    struct search search;
};

/* Beside errno's values. */
enum job_error {
    JOB_SHRANK = -1,
    JOB_LOOP = -2,
    JOB_LEFT_OUT = -3, /* no failure: a walk met our own output, or what is no longer a file */
    JOB_DEFERRED = -4, /* never reported: it must be run again, in its turn */
    JOB_AMBIGUOUS = -5,
};

struct result {
    int error;
    uint64_t values[JOB_MAX_ENGINES];
    uint64_t size;
    const char *method; /* how the bytes were fetched, in words */
    char *respelled;    /* the path that the search found in place of the name, or NULL */
};

void result_free(struct result *result);

static inline const char *job_path(const struct job *job, const struct result *result)
{
    return result->respelled ? result->respelled : job->name;
}

const char *job_error_text(int error);

struct worker;
void job_run(const struct job *job, struct worker *worker, struct result *result);

#endif
