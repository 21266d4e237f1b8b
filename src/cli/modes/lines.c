/* --lines and --keyslot: a value for every line of the input. */
#include "config.h"

#include "base/sizes.h"
#include "cli/inputs.h"
#include "cli/modes/modes.h"
#include "cli/modes/sum.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "list/keys.h"
#include "list/records.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    LONGEST_KEY = 512 * MEBIBYTE, /* Valkey's limit */
    /* Each block wakes the threads once, so it must hold a millisecond of work. */
    SLICE_SIZE = 64 * 1024,
    MOST_SLICES = 32,
    LINES_BLOCK_SIZE = MOST_SLICES * SLICE_SIZE,
    /* Short lines swell tenfold and more. What does not fit is done later, in its turn. */
    SLICE_OUTPUT = 2 * SLICE_SIZE,
};

struct slice {
    struct span text; /* whole lines */
    struct buffer out;
    uint64_t count;
};

struct lines {
    struct task task; /* first, so that a helper finds the slices from it */
    struct slice slices[MOST_SLICES];
    size_t slice_count;
    atomic_size_t claimed;

    struct run run;
    struct keys keys;
    struct records records; /* for a line that straddles two blocks */
    uint64_t count;         /* in this input */
};

/* On a copy, since neighbouring slices share a cache line and not a thread. */
static void format_slice(const struct lines *lines, struct slice *slice)
{
    struct slice own = *slice;
    own.out.size = 0;
    own.count = keys_add_lines(&own.out, &lines->keys, &own.text, SLICE_OUTPUT);
    *slice = own;
}

static void format_slices(struct task *task, struct worker *worker)
{
    (void)worker;
    struct lines *lines = (struct lines *)task;
    for (size_t i; (i = lines->claimed++) < lines->slice_count;)
        format_slice(lines, &lines->slices[i]);
}

static void print_slice(struct lines *lines, struct slice *slice)
{
    const struct format *format = &lines->keys.format;
    for (;; format_slice(lines, slice)) {
        output_many(&slice->out, format->line_end,
                    format->raw ? crc_bytes(format->engine->model.width) : 0);
        lines->count += slice->count;
        if (slice->text.size == 0)
            return;
    }
}

static void cut_slices(struct lines *lines, struct span *text)
{
    for (lines->slice_count = 0; lines->slice_count < MOST_SLICES && text->size > 0;) {
        const size_t least = (size_t)smaller(SLICE_SIZE, text->size) - 1;
        const char *last = memchr(text->data + least, lines->records.end, text->size - least);
        const size_t size = (size_t)(last + 1 - text->data);
        lines->slices[lines->slice_count++].text = (struct span){text->data, size};
        *text = (struct span){last + 1, text->size - size};
    }
    lines->claimed = 0;
}

static void print_whole_lines(struct lines *lines, struct span text)
{
    while (text.size > 0) {
        cut_slices(lines, &text);
        pipeline_share(lines->run.pipeline, &lines->task, lines->slice_count);
        for (size_t i = 0; i < lines->slice_count; i++)
            print_slice(lines, &lines->slices[i]);
    }
}

static bool print_line(struct lines *lines, struct span line)
{
    if (line.size > LONGEST_KEY)
        return false;
    keys_add(output_begin(), &lines->keys, line);
    output_end();
    lines->count++;
    return true;
}

static bool take_block(void *context, struct span block)
{
    struct lines *lines = context;
    struct span line;
    enum record_status status = records_next(&lines->records, &block, &line);
    if (status == RECORD_FOUND) {
        if (!print_line(lines, records_without_cr(line, lines->records.end)))
            return false;
        print_whole_lines(lines, records_all_whole(&lines->records, &block));
        status = records_next(&lines->records, &block, &line);
    }
    if (status == RECORD_NO_MEMORY)
        out_of_memory();
    output_flush(); /* the next key may wait for this answer */
    return status == RECORD_NEEDS_MORE;
}

static void end_input(void *context, const struct job *job, const struct result *result,
                      const void *note)
{
    (void)note;
    struct lines *lines = context;
    struct span line;
    if (result->error == JOB_ENDED_BY_SINK ||
        (!result->error && records_last(&lines->records, &line) && !print_line(lines, line))) {
        message("%s:%" PRIu64 ": the line is longer than the limit of 512 MiB", quoted(job->name),
                lines->count + 1);
        lines->run.ok = false;
    } else if (result->error) {
        run_fail_job(&lines->run, job->name, result->error);
    }
    records_free(&lines->records);
    lines->count = 0;
}

bool run_lines(const struct options *options)
{
    static struct lines lines;
    lines.task.run = format_slices;
    keys_init(&lines.keys, format_for(options));
    lines.records = (struct records){lines.keys.format.line_end, LONGEST_KEY + 1}; /* with a CR */
    static struct sink sink = {take_block, &lines, .block_size = LINES_BLOCK_SIZE};
    sink.block = allocated(aligned_alloc(BLOCK_ALIGNMENT, LINES_BLOCK_SIZE));

    run_start(&lines.run, options, (struct reporter){end_input, .context = &lines});
    lines.run.sink = &sink;
    submit_inputs(&lines.run, (struct engines){0});
    return run_finish(&lines.run);
}
