/* A pipeline set up as the options ask, with the reporting that every mode shares. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/options/options.h"
#include "read/pipeline.h"

struct run {
    const struct options *options;
    struct reading reading;
    struct pipeline *pipeline;
    struct reporter reporter;
    const struct sink *sink; /* for the jobs of for_each_input; --tee sets one */
    bool ok;
};

/* The reporter needs no `pause`. */
void run_start(struct run *run, const struct options *options, struct reporter reporter);

/* Reports what is pending first, so that the message stands in its place. */
void run_fail(struct run *run, const char *name, int error);

/* For a reporter: explains a job's error. */
void run_fail_job(struct run *run, const char *name, int error);

/* Returns run->ok. */
bool run_finish(struct run *run);

#endif
