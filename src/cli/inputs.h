/* Where a mode's inputs come from: operands, --files0-from, -r, --string and --hex. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "cli/run.h"

/* Gets a job that has only its input and sink filled in. */
typedef void input_fn(void *context, struct job *job);

void for_each_input(struct run *run, input_fn *take, void *context);

/* Submits a job for each input, without a note. */
void submit_inputs(struct run *run, struct engines engines);

/* A file of names or entries, which is read between the jobs that it gives rise to. */
struct source {
    struct run *run;
    const char *title; /* for messages */
    int fd;
};

/* It reports its own error. "-" is standard input. */
bool source_open(struct source *source, struct run *run, const char *name);

/* Gets an empty block at the end. Returns whether to go on. */
typedef bool block_fn(void *context, struct span block);

/* False after a read error, which it reports. */
bool source_feed(const struct source *source, block_fn *take, void *context);

/* Reports a fault in the source, after the jobs before it. */
void source_refuse(const struct source *source, uint64_t record, const char *problem);

void source_close(const struct source *source);

#endif
