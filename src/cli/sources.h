/* Where a mode's inputs come from: operands, --files0-from and -r. */
#ifndef CLI_SOURCES_H
#define CLI_SOURCES_H

#include "cli/run.h"
#include "list/records.h"

/* Gets a job that has only its input filled in. */
typedef void input_fn(void *context, struct job *job);

void for_each_input(struct run *run, input_fn *take, void *context);

/* A file of names or entries, which is read between the jobs that it gives rise to. */
struct source {
    const char *title; /* for messages */
    int fd;
    char block[64 * 1024];
};

/* Both report their own errors. "-" is standard input. */
bool source_open(struct source *source, struct run *run, const char *name);
bool source_read(struct source *source, struct run *run, struct span *block); /* empty at the end */

void source_close(struct source *source);

#endif
