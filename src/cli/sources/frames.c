#include "config.h"

#include "cli/sources/frames.h"

#include "base/error.h"
#include "base/sizes.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/output/slices.h"
#include "list/hex.h"
#include "list/text.h"

#include <stdatomic.h>

enum {
    LONGEST_LINE = 64 * MEBIBYTE
};

/* One thread's room for a frame at a time. */
struct frame {
    struct buffer name, bytes;
    size_t number_at; /* in the name */
    struct source source;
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
    struct frame frame;
    bool had_line;
};

static struct frame frame_start(const char *file_name)
{
    struct frame frame = {0};
    buffer_printf(&frame.name, "%s:", file_name);
    frame.number_at = frame.name.size;
    buffer_reserve(&frame.name, LONGEST_DECIMAL + 1);
    return frame;
}

static void frame_free(struct frame *frame)
{
    buffer_free(&frame->name);
    buffer_free(&frame->bytes);
}

/* Returns what hex_read does. */
static const char *frame_read(struct frame *frame, uint64_t number, struct span text,
                              struct span *group)
{
    frame->bytes.size = 0;
    const char *problem = hex_read(text, &frame->bytes, group);
    if (frame->name.failed || frame->bytes.failed) {
        *group = (struct span){text.data, 0};
        return "cannot be read, as memory is exhausted";
    }
    *number_put_decimal(frame->name.data + frame->number_at, number) = '\0';
    frame->source = (struct source){
        frame->name.data, ORIGIN_LITERAL, {frame->bytes.data, frame->bytes.size}, true};
    return problem;
}

static void take_line(void *context, struct text_line line)
{
    struct frames *frames = context;
    const struct span text = {line.text, strcspn(line.text, "#")};
    const bool has_other_end = line.is_damaged || strchr(line.text, '\r');
    if (!has_other_end && strspn(line.text, BLANKS) == text.size)
        return;
    if (!frames->had_line && hex_starts_with_offset(line.text))
        warning(
            "%s: its lines start with what looks like a dump's offset column, which counts as data",
            quoted(frames->name));
    frames->had_line = true;

    struct span group;
    const char *problem = frame_read(&frames->frame, line.number, text, &group);
    if (has_other_end)
        run_error(frames->run, frames->name, line.number,
                  "the line holds a NUL, or another kind of line end than the first");
    else if (problem)
        run_error(frames->run, frames->name, line.number, "%s %s", span_quoted(group), problem);
    else
        frames->take(frames->context, &frames->frame.source);
}

static bool take_shortcut(const struct frames *frames, struct frame *frame, struct slice *slice,
                          struct span line)
{
    struct span group;
    if (memchr(line.data, '\r', line.size) ||
        (frames->formatter.input_end != '\n' && memchr(line.data, '\n', line.size)) ||
        frame_read(frame, slice->count + 1, line, &group) || frame->bytes.size == 0)
        return false;
    struct job job = frames->job;
    job.source = frame->source;
    struct result result;
    job_read_literal(&job, &frames->run->read, &result);
    const bool is_done =
        !result.error && frames->shortcut(job.handler->context, &slice->out, &job, &result);
    result_free(&result);
    return is_done;
}

static void format_slice(void *context, struct slice *slice)
{
    struct frames *frames = context;
    const char end = frames->formatter.input_end;
    struct frame frame = frame_start(frames->name);
    uint64_t printed = 0;
    for (; slice->text.size > 0 && slice->out.size < SLICE_OUTPUT; slice->count++) {
        const char *stop = memchr(slice->text.data, end, slice->text.size);
        const struct span record = {slice->text.data, (size_t)(stop - slice->text.data)};
        const struct span line = records_without_cr(record, end);
        if (line.size > 0 && !take_shortcut(frames, &frame, slice, line))
            break;
        printed += line.size > 0;
        slice->text = span_after(slice->text, record.size + 1);
    }
    frames->printed += printed;
    frame_free(&frame);
}

static void take_left_line(void *context, uint64_t number, struct span line)
{
    struct frames *frames = context;
    frames->text.count = number - 1;
    const enum text_status status = text_give_line(&frames->text, line, false);
    if (status != TEXT_OK)
        run_error(frames->run, frames->name, number, "%s", text_status_text(status));
}

static void take_many_lines(void *context, struct span lines)
{
    struct frames *frames = context;
    frames->formatter.input_end = frames->text.records.end;
    frames->text.count = slices_print(
        &frames->formatter, pipeline_main_worker(frames->run->pipeline), lines, frames->text.count);
    const uint64_t printed = atomic_exchange(&frames->printed, 0);
    frames->run->counts.of[VERDICT_OK] += printed;
    frames->had_line |= printed > 0;
}

static int take_block(void *context, struct span block)
{
    struct frames *frames = context;
    const enum text_status status = text_feed(&frames->text, block);
    output_flush(); /* the next frame may wait for this answer */
    if (status != TEXT_OK) {
        run_error(frames->run, frames->name, frames->text.count + 1, "%s",
                  status == TEXT_LINE_TOO_LONG ? "the line is longer than the limit of 64 MiB"
                                               : text_status_text(status));
        return ERROR_STOPPED;
    }
    if (block.size == 0 && !frames->had_line && frames->run->settings->mode != MODE_SUM)
        run_error(frames->run, frames->name, 0, "no frame was found in it");
    return 0;
}

/* A range is one of each frame, so the text is read whole. */
static void take_source(void *context, const struct source *source)
{
    struct frames *frames = context;
    struct read_config whole = frames->run->read;
    whole.range = (struct range){0};
    frames->name = source->name;
    frames->had_line = false;
    frames->frame = frame_start(source->name);
    frames->text = text_start(take_line, frames, frames->run->settings->format.line_end == '\0');
    frames->text.limit = LONGEST_LINE;
    frames->text.take_many = frames->shortcut ? take_many_lines : NULL;
    stream_source(frames->run, &whole, source, (struct stage){take_block, frames});
    text_free(&frames->text);
    frame_free(&frames->frame);
}

void for_each_frame(struct run *run, source_fn *take, void *context)
{
    for_each_source(run, take_source, &(struct frames){run, take, context});
}

static void report_frame(void *context, const struct source *source)
{
    struct frames *frames = context;
    struct job job = frames->job;
    job.source = *source;
    struct result result;
    job_read_literal(&job, &frames->run->read, &result);
    job.handler->report(job.handler->context, &job, &result);
    result_free(&result);
}

void submit_frames(struct run *run, const struct engine_list *engines,
                   const struct job_handler *handler, frame_shortcut_fn *shortcut)
{
    struct format format = run->settings->format;
    format.engine = engines->each[0];
    struct frames frames = {run, report_frame, &frames, {{0}, engines, handler}, shortcut};
    frames.formatter = (struct slice_formatter){
        format_slice,
        take_left_line,
        &frames,
        .is_numbered = true,
        .output_end = (char)(run->settings->mode == MODE_SUM ? format.line_end : '\n'),
        .fixed_size = format_fixed_size(&format)};
    for_each_source(run, take_source, &frames);
}
