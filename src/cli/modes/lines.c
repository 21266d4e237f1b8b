/* --lines and --keyslot: a value for every line of the input. */
#include "config.h"

#include "base/error.h"
#include "base/sizes.h"
#include "cli/modes/modes.h"
#include "cli/output/output.h"
#include "cli/sources/inputs.h"
#include "list/decoder.h"
#include "list/keys.h"
#include "list/records.h"

#include <stdatomic.h>

enum {
    LONGEST_KEY = 512 * MEBIBYTE, /* Valkey's limit */
    /* A round of slices wakes the threads once, so it must hold a millisecond of work. */
    SLICE_SIZE = 64 * 1024,
    MOST_SLICES = 32,
    /* Short lines grow tenfold and more. The main thread formats what does not fit. */
    SLICE_OUTPUT = 2 * SLICE_SIZE,
};

struct slice {
    struct span text; /* whole lines */
    struct buffer out;
    uint64_t count;
};

/* Helpers run only inside pool_share. They change nothing but `claimed` and their own slices. */
struct lines {
    struct task task; /* first, so that a helper finds the slices from it */
    struct slice slices[MOST_SLICES];
    size_t slice_count;
    atomic_size_t claimed;

    struct run *run;
    const char *name;
    struct keys keys;
    struct decoder decoder;
    struct records records; /* for a line that straddles two blocks */
    uint64_t count;         /* in this input */
};

/* It works on a copy, to avoid false sharing with the threads of the neighbouring slices. */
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
        pool_share(pipeline_main_worker(lines->run->pipeline), &lines->task, lines->slice_count);
        for (size_t i = 0; i < lines->slice_count; i++)
            print_slice(lines, &lines->slices[i]);
    }
}

static int refuse_long_line(struct lines *lines)
{
    run_error(lines->run, lines->name, lines->count + 1,
              "the line is longer than the limit of 512 MiB");
    return ERROR_STOPPED;
}

static int print_line(struct lines *lines, struct span line)
{
    if (line.size > LONGEST_KEY)
        return refuse_long_line(lines);
    keys_add(output_begin(), &lines->keys, lines->keys.drops_marks ? without_mark(line) : line);
    output_end();
    lines->count++;
    return 0;
}

static int take_text(struct lines *lines, struct span block)
{
    struct span line;
    enum record_status status = records_next(&lines->records, &block, &line);
    if (status == RECORD_FOUND) {
        const int error = print_line(lines, records_without_cr(line, lines->records.end));
        if (error)
            return error;
        print_whole_lines(lines, records_all_whole(&lines->records, &block));
        status = records_next(&lines->records, &block, &line);
    }
    output_flush(); /* the next key may wait for this answer */
    if (status == RECORD_TOO_LONG)
        return refuse_long_line(lines);
    return status == RECORD_NO_MEMORY ? ENOMEM : 0;
}

static int take_last_line(struct lines *lines)
{
    struct span line;
    const bool has_line = records_last(&lines->records, &line) &&
                          (!lines->keys.drops_marks || without_mark(line).size > 0);
    return has_line ? print_line(lines, line) : 0;
}

static int take_block(void *context, struct span block)
{
    struct lines *lines = context;
    const bool is_end = block.size == 0;
    const enum text_status status =
        lines->keys.drops_marks ? decoder_feed(&lines->decoder, &block) : TEXT_OK;
    const int error = take_text(lines, block);
    if (error || status == TEXT_OK)
        return error || !is_end ? error : take_last_line(lines);
    run_error(lines->run, lines->name, lines->count + 1, "%s", text_status_text(status));
    return ERROR_STOPPED;
}

static int take_as_one_key(void *context, struct span block)
{
    struct lines *lines = context;
    struct buffer *key = &lines->records.partial;
    buffer_add(key, block.data, block.size);
    return block.size > 0 ? 0 : print_line(lines, (struct span){output_string(key), key->size});
}

static void take_source(void *context, const struct source *source)
{
    struct lines *lines = context;
    const bool is_literal = source->origin == ORIGIN_LITERAL;
    const bool is_one_key =
        lines->keys.format.slot && is_literal && (source->is_binary || source->literal.size == 0);
    lines->name = source->name;
    lines->count = 0;
    lines->keys.drops_marks = lines->records.end == '\n' && !source->is_binary;
    stream_source(lines->run, source,
                  (struct stage){is_one_key ? take_as_one_key : take_block, lines});
    records_free(&lines->records);
    decoder_free(&lines->decoder);
}

void run_lines(struct run *run)
{
    static struct lines lines;
    lines.task.run = format_slices;
    lines.run = run;
    keys_init(&lines.keys, run_format(run));
    lines.records = (struct records){lines.keys.format.line_end, LONGEST_KEY + 1}; /* with a CR */
    for_each_source(run, take_source, &lines);
}
