#include "config.h"

#include "cli/sources.h"

#include "cli/output.h"
#include "cli/quote.h"
#include "io/descriptor.h"
#include "io/path.h"
#include "io/walk.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum {
    LONGEST_LISTED_NAME = 1024 * 1024 /* only against a list that has no NULs at all */
};

bool source_open(struct source *source, struct run *run, const char *name)
{
    output_flush();
    const bool standard = strcmp(name, "-") == 0;
    source->title = standard ? "standard input" : name;
    source->fd = standard ? STDIN_FILENO : path_open(AT_FDCWD, name, 0);
    if (source->fd < 0)
        run_fail(run, name, errno);
    return source->fd >= 0;
}

bool source_read(struct source *source, struct run *run, struct span *block)
{
    if (!descriptor_is_ready(source->fd)) {
        pipeline_drain(run->pipeline);
        output_flush();
    }
    const ssize_t count = descriptor_read(source->fd, source->block, sizeof source->block);
    if (count < 0)
        run_fail(run, source->title, errno);
    *block = (struct span){source->block, count > 0 ? (size_t)count : 0};
    return count >= 0;
}

void source_close(struct source *source)
{
    if (source->fd != STDIN_FILENO)
        close(source->fd);
}

struct inputs {
    struct run *run;
    input_fn *take;
    void *context;
};

static void take_walked(void *context, const struct walk_file *file)
{
    const struct inputs *inputs = context;
    inputs->take(inputs->context, &(struct job){.name = file->path, .origin = file->origin});
}

static void fail_walk(void *context, const char *path, int error)
{
    run_fail(((struct inputs *)context)->run, path, error);
}

static void take_named(struct inputs *inputs, const char *name)
{
    const struct options *options = inputs->run->options;
    struct stat status;
    if (given(options, OPTION_RECURSIVE) && strcmp(name, "-") != 0 &&
        path_stat(AT_FDCWD, name, &status, 0) == 0 && S_ISDIR(status.st_mode))
        walk(&(struct walker){given(options, OPTION_DEREFERENCE), take_walked, fail_walk, inputs},
             name);
    else
        inputs->take(inputs->context, &(struct job){.name = name});
}

struct name_list {
    struct inputs *inputs;
    struct source source;
    struct buffer name;
    uint64_t count;
};

static void refuse_listed(struct name_list *list, const char *problem)
{
    struct run *run = list->inputs->run;
    pipeline_drain(run->pipeline);
    message("%s:%" PRIu64 ": %s", quoted(list->source.title), list->count, problem);
    run->ok = false;
}

static void take_listed(struct name_list *list, struct span record)
{
    list->count++;
    list->name.size = 0;
    buffer_add(&list->name, record.data, record.size);
    const char *name = allocated(buffer_string(&list->name));
    if (!*name)
        refuse_listed(list, "invalid zero-length file name");
    else if (list->source.fd == STDIN_FILENO && strcmp(name, "-") == 0)
        refuse_listed(list, "when the names come from standard input, none may be '-'");
    else
        take_named(list->inputs, name);
}

static void take_all_listed(struct name_list *list, struct records *records)
{
    for (struct span block; source_read(&list->source, list->inputs->run, &block);) {
        struct span record;
        if (block.size == 0) {
            if (records_last(records, &record))
                take_listed(list, record);
            return;
        }
        enum record_status status;
        while ((status = records_next(records, &block, &record)) == RECORD_FOUND)
            take_listed(list, record);
        if (status == RECORD_NO_MEMORY)
            out_of_memory();
        if (status == RECORD_TOO_LONG) {
            list->count++;
            refuse_listed(list, "a name is longer than 1 MiB; each must end in NUL");
            return;
        }
    }
}

void for_each_input(struct run *run, input_fn *take, void *context)
{
    const struct options *options = run->options;
    struct inputs inputs = {run, take, context};
    for (size_t i = 0; i < options->operand_count; i++)
        take_named(&inputs, options->operands[i]);

    static struct name_list list;
    if (options->names_from && source_open(&list.source, run, options->names_from)) {
        struct records records = {'\0', LONGEST_LISTED_NAME};
        list.inputs = &inputs;
        take_all_listed(&list, &records);
        list.inputs = NULL;
        records_free(&records);
        source_close(&list.source);
    }
}
