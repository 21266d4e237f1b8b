/*
 * Jobs in, results out in the same order. Only the main thread calls these. It runs the first few
 * jobs itself, so that a small run starts no thread.
 */
#ifndef READ_PIPELINE_H
#define READ_PIPELINE_H

#include "read/job.h"

struct pipeline;

/* Both are called on the main thread. */
struct pipeline_hooks {
    void (*before_report)(void *context, const struct job *job, const struct result *result);
    void *context;
    void (*before_wait)(void); /* so that nothing that was reported stays in a buffer */
};

/* The config must outlast the pipeline. NULL without memory. */
struct pipeline *pipeline_create(const struct read_config *config, struct pipeline_hooks hooks);

/* Copies the job, with its name and data, and may report earlier ones. */
void pipeline_submit(struct pipeline *pipeline, const struct job *job);

/* Reports every job submitted so far. Called from within a report, it does nothing. */
void pipeline_drain(struct pipeline *pipeline);

/* The main thread's worker. It leads to the pool, and lets a report call job_read. */
struct worker *pipeline_main_worker(struct pipeline *pipeline);

/* Reports the jobs that are left, and frees the pipeline. */
void pipeline_close(struct pipeline *pipeline);

#endif
