/* --hex-lines: reads a frame from each line. */
#include "config.h"

#include "cli/sources/frames.h"

#include "base/error.h"
#include "base/sizes.h"
#include "cli/output/commands.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/output/slices.h"
#include "list/hex.h"
#include "list/text.h"
#include "read/stages/word_swap.h"

#include <inttypes.h>
#include <stdatomic.h>

enum {
    LONGEST_LINE = 64 * MEBIBYTE
};

/* Helpers change nothing but `printed`. */
struct frames {
    struct run *run;
    source_fn *take;
    void *context;
    struct job job; /* for every frame, but for its source */
    frame_shortcut_fn *shortcut;
    struct slice_formatter formatter;
    atomic_uint_fast64_t printed; /* by the shortcut */

    /* Of the input that is being read. */
    const char *name;
    struct text text;
    struct buffer frame_name, bytes; /* the main thread's */
    bool had_line;
};

static char *name_frame(struct buffer *name, const char *file_name, uint64_t number)
{
    name->size = 0;
    buffer_printf(name, "%s:%" PRIu64, file_name, number);
    return buffer_string(name);
}

/* The same for the next number. Nine times in ten only the last digit changes. */
static void name_next_frame(struct buffer *name, const char *file_name, uint64_t number)
{
    char *digit = name->data + name->size - 1;
    for (; *digit == '9'; digit--)
        *digit = '0';
    if (*digit == ':')
        name_frame(name, file_name, number);
    else
        ++*digit;
}

static void take_line(void *context, struct text_line line)
{
    struct frames *frames = context;
    if (!line.is_damaged && hex_line_has_no_data(line.text) && !strchr(line.text, '\r'))
        return;
    if (!frames->had_line && hex_starts_with_offset(line.text))
        warning("%s: its lines start with what looks like a dump's offset column, which counts as "
                "data; "
                "to take a whole dump as one input: %s",
                quoted(frames->name),
                command_convert_dump(frames->run->settings, frames->name, line.text));
    frames->had_line = true;

    struct span group;
    frames->bytes.size = 0;
    const char *problem = hex_read_line(line.text, &frames->bytes, &group);
    const struct source frame = {
        .name = name_frame(&frames->frame_name, frames->name, line.number),
        .origin = ORIGIN_LITERAL,
        .literal = span_at(buffer_string(&frames->bytes), frames->bytes.size),
        .is_binary = true,
    };
    if (line.is_damaged || strchr(line.text, '\r'))
        run_line_error(frames->run, frames->name, line.number,
                       "the line holds a NUL, or another kind of line end than the first");
    else if (problem)
        run_line_error(frames->run, frames->name, line.number, "%s %s", span_quoted(group),
                       problem);
    else
        frames->take(frames->context, &frame);
}

/* The stages of the read path, for bytes that are all there. False where they would fail. */
static bool sum_frame(const struct read_config *config, struct buffer *bytes,
                      struct frame_sums *frame)
{
    const struct range *range = &config->range;
    if (range->offset > bytes->size || range->length + range->tail > bytes->size - range->offset)
        return false;
    char *data = bytes->data + range->offset;
    const size_t size =
        (size_t)(range->has_length ? range->length : bytes->size - range->offset - range->tail);
    frame->size = size - config->trailer_size;
    if (size < config->trailer_size ||
        (config->word_size > 0 && frame->size % config->word_size != 0))
        return false;
    frame->trailer = data + frame->size;
    if (config->word_size > 0)
        swap_words(data, span_at(data, frame->size), config->word_size);
    for (size_t i = 0; i < frame->engines->count; i++)
        frame->crcs[i] = crc_compute(frame->engines->each[i], data, frame->size);
    return true;
}

/* False if take_line must deal with the line. So it must with the first, which may get a remark. */
static bool take_shortcut(const struct frames *frames, struct span line, struct buffer *bytes,
                          struct frame_sums *frame, struct buffer *out)
{
    bytes->size = 0;
    return frames->had_line && hex_read_plain_line(line, bytes) && bytes->size > 0 &&
           sum_frame(&frames->run->read, bytes, frame) &&
           frames->shortcut(frames->job.handler->context, out, frame);
}

static void format_slice(void *context, struct slice *slice)
{
    struct frames *frames = context;
    const char end = frames->formatter.input_end;
    struct buffer name = {0};
    struct buffer bytes = {0};
    struct frame_sums frame;
    frame.engines = frames->job.engines;
    uint64_t printed = 0;
    name_frame(&name, frames->name, slice->count + 1);
    while (slice->text.size > 0 && slice->out.size < SLICE_OUTPUT) {
        const char *stop = memchr(slice->text.data, end, slice->text.size);
        const struct span record = span_at(slice->text.data, (size_t)(stop - slice->text.data));
        const struct span line = records_without_cr(record, end);
        frame.name = buffer_span(&name);
        const bool is_blank = line.size == 0 && end != '\0'; /* an empty NUL record is an error */
        if (!is_blank && !take_shortcut(frames, line, &bytes, &frame, &slice->out))
            break;
        printed += !is_blank;
        slice->text = span_after(slice->text, record.size + 1);
        name_next_frame(&name, frames->name, ++slice->count + 1);
    }
    frames->printed += printed;
    buffer_free(&name);
    buffer_free(&bytes);
}

static void take_left_line(void *context, uint64_t number, struct span line)
{
    struct frames *frames = context;
    frames->text.count = number - 1;
    const enum text_status status = text_give_line(&frames->text, line, LINE_TERMINATED);
    if (status != TEXT_OK)
        run_line_error(frames->run, frames->name, number, "%s", text_status_text(status));
}

static void take_many_lines(void *context, struct span lines)
{
    struct frames *frames = context;
    frames->formatter.input_end = frames->text.records.end;
    frames->text.count = slices_print(
        &frames->formatter, pipeline_main_worker(frames->run->pipeline), lines, frames->text.count);
    frames->run->counts.of[VERDICT_OK] += atomic_exchange(&frames->printed, 0);
}

static int take_block(void *context, struct span block)
{
    struct frames *frames = context;
    const enum text_status status = text_feed(&frames->text, block);
    output_flush(); /* the next frame may wait for this answer */
    if (status != TEXT_OK) {
        run_line_error(frames->run, frames->name, frames->text.count + 1, "%s",
                       status == TEXT_LINE_TOO_LONG ? "the line is longer than the limit of 64 MiB"
                                                    : text_status_text(status));
        return ERROR_STOPPED;
    }
    if (block.size == 0 && !frames->had_line && frames->run->settings->mode != MODE_SUM)
        run_file_error(frames->run, frames->name, "no frame was found in it");
    return 0;
}

/* A range applies to each frame, so the text is read whole. */
static void take_source(void *context, const struct source *source)
{
    struct frames *frames = context;
    struct read_config whole = frames->run->read;
    whole.range = (struct range){0};
    frames->name = source->name;
    frames->had_line = false;
    frames->text = text_start(take_line, frames, frames->run->settings->format.line_end == '\0');
    frames->text.limit = LONGEST_LINE;
    if (frames->shortcut && !escape_changes(span_of(source->name), ESCAPE_CONTROLS))
        frames->text.take_many = take_many_lines;
    stream_source(frames->run, &whole, source, stage_of(take_block, frames));
    text_free(&frames->text);
    buffer_free(&frames->frame_name);
    buffer_free(&frames->bytes);
}

void for_each_frame(struct run *run, source_fn *take, void *context)
{
    for_each_source(run, take_source,
                    &(struct frames){.run = run, .take = take, .context = context});
}

static void report_frame(void *context, const struct source *source)
{
    struct frames *frames = context;
    struct job job = frames->job;
    job.source = *source;
    struct result result;
    struct input input;
    if (job_open(&job, &frames->run->read, JOB_IS_NEXT, NULL, &input, &result) == JOB_OPEN)
        job_read(&job, &input, pipeline_main_worker(frames->run->pipeline), &result);
    job.handler->report(job.handler->context, &job, &result);
    result_free(&result);
}

void submit_frames(struct run *run, const struct engine_list *engines,
                   const struct job_handler *handler, frame_shortcut_fn *shortcut)
{
    struct format format = run->settings->format;
    format.engine = engines->each[0];
    struct frames frames = {
        .run = run,
        .take = report_frame,
        .context = &frames,
        .job = {.engines = engines, .handler = handler},
        .shortcut = shortcut,
    };
    frames.formatter = (struct slice_formatter){
        .format = format_slice,
        .take_line = take_left_line,
        .context = &frames,
        .is_numbered = true,
        .output_end = (char)(run->settings->mode == MODE_SUM ? format.line_end : '\n'),
        .fixed_size = format_fixed_size(&format),
    };
    for_each_source(run, take_source, &frames);
}
