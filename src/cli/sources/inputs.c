#include "config.h"

#include "cli/sources/inputs.h"

#include "base/error.h"
#include "base/sizes.h"
#include "cli/output/output.h"
#include "list/records.h"
#include "os/descriptor.h"
#include "read/read_ahead.h"
#include "read/stream.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    LIST_BLOCK_SIZE = 64 * 1024,
    STREAM_BLOCK_SIZE = 2 * MEBIBYTE, /* enough work for a sink to share among threads */
    LONGEST_LISTED_NAME = MEBIBYTE,   /* only against a list that has no NULs at all */
};

void stream_source(struct run *run, const struct read_config *config, const struct source *source,
                   struct stage sink)
{
    static char *block;
    if (!block)
        block = allocated(aligned_alloc(BLOCK_ALIGNMENT, STREAM_BLOCK_SIZE));
    output_flush();
    struct input input;
    int error = input_open(&input, config, source, AT_FDCWD, source->name, NULL);
    if (!input_is_skipped(&input) && !(error == ENOENT && run->settings->verify.ignore_missing)) {
        if (!error && read_config_writes_to(config, &input.status))
            error = ERROR_IS_OUTPUT;
        if (!error)
            error = read_ahead_start(&input);
        if (!error) {
            error = stream_read(&input, sink, block, STREAM_BLOCK_SIZE);
            read_ahead_finish(&input);
        }
        run_note_result(run, &(struct job){*source},
                        &(struct result){error, .was_read = true,
                                         .method = input.fd < 0 ? "given" : "read",
                                         .bypass = input.bypass});
        if (error && error != ERROR_STOPPED)
            run_fail(run, source->name, error);
    }
    input_close(&input);
}

bool list_file_open(struct list_file *file, struct run *run, const char *name)
{
    static const struct read_config whole;
    output_flush();
    *file = (struct list_file){run, path_is_stdin(name) ? "standard input" : name, {name}};
    const int error = input_open(&file->input, &whole, &file->source, AT_FDCWD, name, NULL);
    if (error) {
        input_close(&file->input);
        run_error(run, file->title, 0, "%s", error_text(error));
    }
    return !error;
}

/* Whoever writes the list may be waiting for the answers to its earlier lines. */
static void report_before_waiting(const struct list_file *file)
{
    if (!file->input.is_seekable && !descriptor_is_ready(file->input.fd)) {
        pipeline_drain(file->run->pipeline);
        output_flush();
    }
}

static int pass_list_block(void *context, struct span block)
{
    const struct list_file *file = context;
    const int error = file->sink.write(file->sink.context, block);
    report_before_waiting(file);
    return error;
}

bool list_file_read(struct list_file *file, struct stage sink)
{
    file->sink = sink;
    report_before_waiting(file);
    char *block = allocated(malloc(LIST_BLOCK_SIZE));
    const int error =
        stream_read(&file->input, (struct stage){pass_list_block, file}, block, LIST_BLOCK_SIZE);
    free(block);
    if (error && error != ERROR_STOPPED)
        run_error(file->run, file->title, 0, "%s", error_text(error));
    return !error;
}

struct enumeration {
    struct run *run;
    source_fn *take;
    void *context;
    bool walks;
    uint64_t walked; /* in this directory */

    /* For --files0-from. */
    struct list_file file;
    struct records records;
    struct buffer name;
    uint64_t count;
};

static void take_walked(void *context, const struct source *file, struct file_id directory)
{
    (void)directory;
    struct enumeration *all = context;
    if (settings_take_walked(all->run->settings, file->name)) {
        all->walked++;
        all->take(all->context, file);
    }
}

static void fail_walk(void *context, const char *path, int error)
{
    run_fail(((const struct enumeration *)context)->run, path, error);
}

static void take_or_walk(struct enumeration *all, const struct source *source)
{
    const struct settings *settings = all->run->settings;
    if (!all->walks || !source_is_directory(source)) {
        all->take(all->context, source);
        return;
    }
    all->walked = 0;
    walk(&settings->walk, pipeline_main_worker(all->run->pipeline)->pool, source->name,
         (struct walk_visitor){take_walked, fail_walk, all});
    if (settings->mode == MODE_CHECK && all->walked == 0)
        run_error(all->run, source->name, 0,
                  "no list lies below it: no .sfv, .crc, .crc32, .crc32c or .cksum");
}

static void take_listed(struct enumeration *all, struct span record)
{
    all->count++;
    const char *name = allocated(buffer_set(&all->name, record));
    if (!*name)
        run_error(all->run, all->file.title, all->count, "invalid zero-length file name");
    else if (all->file.input.fd == STDIN_FILENO && path_is_stdin(name))
        run_error(all->run, all->file.title, all->count,
                  "when the names come from standard input, none may be '-'");
    else
        take_or_walk(all, &(struct source){name});
}

static int take_listed_block(void *context, struct span block)
{
    struct enumeration *all = context;
    struct span record;
    if (block.size == 0 && records_last(&all->records, &record))
        take_listed(all, record);
    enum record_status status;
    while ((status = records_next(&all->records, &block, &record)) == RECORD_FOUND)
        take_listed(all, record);
    if (status == RECORD_NO_MEMORY)
        return ENOMEM;
    if (status == RECORD_TOO_LONG)
        run_error(all->run, all->file.title, all->count + 1,
                  "a name is longer than 1 MiB; each must end in NUL");
    return status == RECORD_NEEDS_MORE ? 0 : ERROR_STOPPED;
}

static void enumerate(struct run *run, source_fn *take, void *context, bool walks)
{
    const struct settings *settings = run->settings;
    struct enumeration all = {run, take, context, walks, .records = {'\0', LONGEST_LISTED_NAME}};
    for (size_t i = 0; i < settings->source_count; i++)
        take_or_walk(&all, &settings->sources[i]);
    if (settings->names_from && list_file_open(&all.file, run, settings->names_from)) {
        list_file_read(&all.file, (struct stage){take_listed_block, &all});
        input_close(&all.file.input);
        records_free(&all.records);
        buffer_free(&all.name);
    }
}

void for_each_source(struct run *run, source_fn *take, void *context)
{
    enumerate(run, take, context, run->settings->recursive);
}

void for_each_operand(struct run *run, source_fn *take, void *context)
{
    enumerate(run, take, context, false);
}

struct submission {
    struct pipeline *pipeline;
    struct job job;
};

static void submit(void *context, const struct source *source)
{
    struct submission *submission = context;
    submission->job.source = *source;
    pipeline_submit(submission->pipeline, &submission->job);
}

void submit_sources(struct run *run, const struct engine_list *engines,
                    const struct job_handler *handler)
{
    for_each_source(run, submit, &(struct submission){run->pipeline, {{0}, engines, handler}});
    pipeline_drain(run->pipeline);
}
