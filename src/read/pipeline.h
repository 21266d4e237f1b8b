/*
 * Jobs in, results out in the same order, on the calling thread. The first few jobs run there
 * too, so that a small run starts no thread.
 */
#ifndef READ_PIPELINE_H
#define READ_PIPELINE_H

#include "read/job.h"
#include "read/pool.h"

struct reporter {
    /* The note is a copy of the one submitted with the job. */
    void (*report)(void *context, const struct job *job, const struct result *result,
                   const void *note);
    /* Called before anything that may take long, so that nothing reported is held back. */
    void (*pause)(void);
    void *context;
    size_t note_size;
};

struct pipeline;

/* NULL without memory. */
struct pipeline *pipeline_create(const struct reading *reading, const struct reporter *reporter);

/* Copies the job with its name, and may report earlier ones. A reporter must not call it. */
void pipeline_submit(struct pipeline *pipeline, const struct job *job, const void *note);

/* For a reporter that has a further question. The result is not reported; free it. */
void pipeline_run_now(struct pipeline *pipeline, const struct job *job, struct result *result);

/* pool_share, for a sink. */
void pipeline_share(struct pipeline *pipeline, struct task *task, size_t threads);

/* Reports every job submitted so far. */
void pipeline_drain(struct pipeline *pipeline);

/* Drains, then frees. */
void pipeline_close(struct pipeline *pipeline);

#endif
