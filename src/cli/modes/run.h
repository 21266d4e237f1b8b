/* What every mode works with: the pipeline, the engines, and the count of verdicts. */
#ifndef CLI_MODES_RUN_H
#define CLI_MODES_RUN_H

#include "cli/settings.h"
#include "read/engine_cache.h"
#include "read/pipeline.h"
#include "verify/scope.h"
#include "verify/verdict.h"

/* It belongs to the main thread. */
struct run {
    const struct settings *settings;
    struct read_config read; /* the settings', completed */
    struct pipeline *pipeline;
    struct engine_cache engines;
    struct verdict_counts counts;
    uint64_t bytes_read;
    unsigned explained_bypasses; /* a bit for each enum cache_bypass */
    uint64_t skipped_links;      /* by the walks */
    bool may_verify_nothing;     /* as an empty slice does */
};

void run_start(struct run *run, const struct settings *settings);

/* run_start calls it, except for an update, whose scope tells the total. */
void run_start_progress(struct run *run, const struct scope *scope);

/* run_finish calls it, but a mode may want the last word. */
void run_report_skipped_links(struct run *run);

/* Returns the exit status. */
int run_finish(struct run *run);

/* What every input that was read gets, before its own report. The context is the run. */
void run_note_result(void *context, const struct job *job, const struct result *result);

/* For when the run's cache has given no engine: says why the kernel refuses. */
_Noreturn void exit_without_engine(struct run *run);

const struct engine_list *engines_or_exit(struct run *run, const struct engine_list *engines);

const struct engine_list *run_engines(struct run *run, const struct crc_model *model);

/* The settings' format, completed. */
struct format run_format(struct run *run);

/* All of these count and print after the jobs that were submitted before. */

/* The context is the run, so that it can be a verdict_sink's. */
void run_verdict(void *context, const struct verdict *verdict);

/* Fails the run, and leaves the message to the caller. */
void run_count_failure(struct run *run);

void run_fail(struct run *run, const char *path, int error);

/* "name:line: text". The other two leave out the line, and the name too. */
void run_line_error(struct run *run, const char *name, uint64_t line, const char *format, ...)
    PRINTF_LIKE(4, 5);
#define run_file_error(run, name, ...) run_line_error(run, name, 0, __VA_ARGS__)
#define run_error(run, ...) run_line_error(run, NULL, 0, __VA_ARGS__)

#endif
