#include "config.h"

#include "cli/inputs.h"

#include "base/sizes.h"
#include "cli/options/arguments.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "list/records.h"
#include "os/descriptor.h"
#include "os/path.h"
#include "tree/walk.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum {
    SOURCE_BLOCK_SIZE = 64 * 1024,
    LONGEST_LISTED_NAME = MEBIBYTE /* only against a list that has no NULs at all */
};

bool source_open(struct source *source, struct run *run, const char *name)
{
    output_flush();
    if (path_is_stdin(name))
        *source = (struct source){run, "standard input", STDIN_FILENO};
    else
        *source = (struct source){run, name, path_open(AT_FDCWD, name, 0)};
    if (source->fd < 0)
        run_fail(run, name, errno);
    return source->fd >= 0;
}

bool source_feed(const struct source *source, block_fn *take, void *context)
{
    char block[SOURCE_BLOCK_SIZE];
    for (;;) {
        if (!descriptor_is_ready(source->fd)) {
            pipeline_drain(source->run->pipeline);
            output_flush();
        }
        const ssize_t count = descriptor_read(source->fd, block, sizeof block);
        if (count < 0) {
            run_fail(source->run, source->title, errno);
            return false;
        }
        if (!take(context, (struct span){block, (size_t)count}) || count == 0)
            return true;
    }
}

void source_refuse(const struct source *source, uint64_t record, const char *problem)
{
    pipeline_drain(source->run->pipeline);
    message("%s:%" PRIu64 ": %s", quoted(source->title), record, problem);
    source->run->ok = false;
}

void source_close(const struct source *source)
{
    if (source->fd != STDIN_FILENO)
        close(source->fd);
}

struct inputs {
    struct run *run;
    input_fn *take;
    void *context;
};

static void give(const struct inputs *inputs, struct job job)
{
    job.sink = inputs->run->sink;
    inputs->take(inputs->context, &job);
}

static void take_literals(const struct inputs *inputs)
{
    struct buffer bytes = {0};
    for (const struct argument *argument = NULL;
         next_argument(inputs->run->options, LITERAL_OPTIONS, &argument);) {
        bytes.size = 0;
        if (argument->option == OPTION_HEX)
            argument_hex(argument->text, &bytes);
        else
            buffer_add_string(&bytes, argument->text);
        give(inputs, (struct job){argument->text,
                                  JOB_LITERAL,
                                  {allocated(buffer_string(&bytes)), bytes.size}});
    }
    buffer_free(&bytes);
}

static void take_walked(void *context, const struct walk_file *file)
{
    give(context, (struct job){file->path, file->origin});
}

static void fail_walk(void *context, const char *path, int error)
{
    run_fail(((struct inputs *)context)->run, path, error);
}

static void take_named(struct inputs *inputs, const char *name)
{
    const struct options *options = inputs->run->options;
    struct stat status;
    if (given(options, OPTION_RECURSIVE) && !path_is_stdin(name) &&
        path_stat(AT_FDCWD, name, &status, 0) == 0 && S_ISDIR(status.st_mode))
        walk(&(struct walker){given(options, OPTION_DEREFERENCE), take_walked, fail_walk, inputs},
             name);
    else
        give(inputs, (struct job){name});
}

struct name_list {
    struct inputs *inputs;
    struct source source;
    struct records records;
    struct buffer name;
    uint64_t count;
};

static void take_listed(struct name_list *list, struct span record)
{
    list->count++;
    const char *name = allocated(buffer_set(&list->name, record));
    if (!*name)
        source_refuse(&list->source, list->count, "invalid zero-length file name");
    else if (list->source.fd == STDIN_FILENO && path_is_stdin(name))
        source_refuse(&list->source, list->count,
                      "when the names come from standard input, none may be '-'");
    else
        take_named(list->inputs, name);
}

static bool take_listed_block(void *context, struct span block)
{
    struct name_list *list = context;
    struct span record;
    if (block.size == 0 && records_last(&list->records, &record))
        take_listed(list, record);
    enum record_status status;
    while ((status = records_next(&list->records, &block, &record)) == RECORD_FOUND)
        take_listed(list, record);
    if (status == RECORD_NO_MEMORY)
        out_of_memory();
    if (status == RECORD_TOO_LONG)
        source_refuse(&list->source, list->count + 1,
                      "a name is longer than 1 MiB; each must end in NUL");
    return status == RECORD_NEEDS_MORE;
}

void for_each_input(struct run *run, input_fn *take, void *context)
{
    const struct options *options = run->options;
    struct inputs inputs = {run, take, context};
    take_literals(&inputs);
    for (size_t i = 0; i < options->operand_count; i++)
        take_named(&inputs, options->operands[i]);

    struct name_list list = {&inputs, .records = {'\0', LONGEST_LISTED_NAME}};
    if (options->names_from && source_open(&list.source, run, options->names_from)) {
        source_feed(&list.source, take_listed_block, &list);
        records_free(&list.records);
        buffer_free(&list.name);
        source_close(&list.source);
    }
}

struct submission {
    struct pipeline *pipeline;
    struct engines engines;
};

static void submit(void *context, struct job *job)
{
    const struct submission *submission = context;
    job->engines = submission->engines;
    pipeline_submit(submission->pipeline, job, NULL);
}

void submit_inputs(struct run *run, struct engines engines)
{
    for_each_input(run, submit, &(struct submission){run->pipeline, engines});
}
