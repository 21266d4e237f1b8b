/* A job is one input to read; its result is the CRC, or why there is none. */
#ifndef READ_JOB_H
#define READ_JOB_H

#include "crc/crc.h"
#include "tree/name_match.h"

enum {
    JOB_MAX_ENGINES = 2 /* a pipe is read only once, so all candidates ride along */
};

enum job_origin {
    JOB_NAMED,       /* may be anything; "-" is standard input */
    JOB_WALKED,      /* a regular file when its directory was read */
    JOB_WALKED_LINK, /* the same, or a symbolic link to one */
    JOB_LITERAL,     /* bytes in memory; the name is only a label */
};

struct engines {
    const struct crc_engine *each[JOB_MAX_ENGINES];
    size_t count;
    const struct crc_engine *pair; /* does the work of two; may be NULL */
};

/* Gets the bytes in order, on the calling thread, after all earlier jobs have been reported. */
struct sink {
    bool (*take)(void *context, struct span block); /* never empty; false ends the job */
    void *context;
    bool ignores_range;
    uint8_t *block; /* to read into, if it wants more at a time than is usual */
    size_t block_size;
};

struct job {
    const char *name;
    enum job_origin origin;
    struct span literal; /* need last only while the job is being submitted */
    struct engines engines;
    struct search search;
    const struct sink *sink; /* may be NULL */
};

/* Beside errno's values. */
enum job_error {
    JOB_SHRANK = -1,
    JOB_LOOP = -2,
    JOB_LEFT_OUT = -3, /* no failure: a walk met our own output, or what is no longer a file */
    JOB_DEFERRED = -4, /* never reported: it must be run again, in its turn */
    JOB_AMBIGUOUS = -5,
    JOB_PAST_END = -6,
    JOB_IS_OUTPUT = -7,
    JOB_ENDED_BY_SINK = -8,
};

struct result {
    int error;
    uint64_t values[JOB_MAX_ENGINES];
    uint64_t size;

    uint64_t parts; /* 0 without a part size */
    uint64_t composites[JOB_MAX_ENGINES];
    uint64_t (*prefixes)[JOB_MAX_ENGINES]; /* if they were kept: the values up to each part's end */

    const char *method; /* how the bytes were fetched, in words */
    char *respelled;    /* the path that the search found in place of the name, or NULL */
    bool is_rereadable;
    uint64_t start; /* the offset at which the input was found */
};

void result_free(struct result *result);

static inline const char *job_path(const struct job *job, const struct result *result)
{
    return result->respelled ? result->respelled : job->name;
}

const char *job_error_text(int error);

struct worker;
void job_run(const struct job *job, struct worker *worker, struct result *result);

/* Lets the job read the same bytes again. False if they are gone, as a pipe's are. */
bool job_rewind(const struct job *job, const struct result *result);

#endif
