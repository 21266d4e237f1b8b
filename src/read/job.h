/* A job is one input to read; its result is the CRCs, or why there are none. */
#ifndef READ_JOB_H
#define READ_JOB_H

#include "read/input.h"
#include "read/pool.h"
#include "read/stages/accumulator.h"

struct result {
    int error;
    struct sums sums;
    char trailer[8];   /* the config's trailer_size bytes */
    bool may_be_zeros; /* with a trailer: no other byte was seen, though pieces are not looked at */
    bool is_output;    /* it is the file that standard output goes to */
    bool was_read;     /* false if the handler's `needs_reading` said no */
    uint64_t stated_size; /* these two are from before the reading */
    struct timespec mtime;
    bool has_grown;           /* while it was read */
    enum fetch_method method; /* the last that was used */
    char *found_path;         /* what the handler's `find` gave in place of the name, or NULL */
    enum cache_bypass bypass; /* with the config's no_cache */
    bool is_rereadable;
    uint64_t start; /* the offset at which the input was found */
};

struct job;

/* What the submitter of a job wants done with it. It must last until the job is reported. */
struct job_handler {
    /* Called on the main thread, in the order of submission. It must not submit jobs. */
    void (*report)(void *context, const struct job *job, const struct result *result);
    void *context;
    size_t data_size; /* of each job's data */
    /*
     * Optional; called on any thread if no file has the job's name. Returns 0 and another path to
     * try, from malloc, or an error.
     */
    int (*find)(void *context, const struct job *job, char **path);
    /* Optional; called on any thread, with the input's status. If false, the file is not opened. */
    bool (*needs_reading)(const struct job *job, const char *path, const struct input *input);
};

struct job {
    struct source source;
    const struct engine_list *engines;
    const struct parts_config *parts; /* in place of the read_config's; may be NULL */
    const struct job_handler *handler;
    const void *data; /* for the handler */
};

enum job_outcome {
    JOB_OPEN, /* job_read must follow */
    JOB_DONE,
    JOB_SKIPPED,           /* a walk met our own output, or what is no longer a regular file */
    JOB_NEEDS_MAIN_THREAD, /* nothing was read; run it again after all earlier jobs */
};

enum job_turn {
    JOB_IS_NEXT, /* all earlier jobs have been reported */
    JOB_IS_AHEAD,
};

/* The cache may be NULL. Free the result whatever the outcome. */
enum job_outcome job_open(const struct job *job, const struct read_config *config,
                          enum job_turn turn, struct dirfd_cache *cache, struct input *input,
                          struct result *result);

/* Reads and closes the input, after job_open has returned JOB_OPEN and set the result. */
void job_read(const struct job *job, struct input *input, struct worker *worker,
              struct result *result);

void result_free(struct result *result);

/* The path that was read. */
static inline const char *job_path(const struct job *job, const struct result *result)
{
    return result->found_path ? result->found_path : job->source.name;
}

/* Lets the job read the same bytes again. False if they are gone, as a pipe's are. */
bool job_rewind(const struct job *job, const struct result *result);

#endif
