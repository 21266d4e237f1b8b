/* Formats many short lines on all threads. */
#include "config.h"

#include "cli/output/slices.h"

#include "base/sizes.h"
#include "cli/output/output.h"

#include <stdatomic.h>

enum {
    /* A round of slices wakes the threads once, so it must hold a millisecond of work. */
    SLICE_SIZE = 64 * 1024,
    MOST_SLICES = 32,
};

/* Helpers run only inside pool_share. They change nothing but `claimed` and their own slices. */
struct round {
    struct task task; /* first, so that a helper finds the rest from it */
    const struct slice_formatter *formatter;
    struct slice slices[MOST_SLICES];
    size_t count;
    atomic_size_t claimed;
};

/* It works on a copy, to avoid false sharing with the threads of the neighbouring slices. */
static void format_slice(const struct slice_formatter *formatter, struct slice *slice)
{
    struct slice own = *slice;
    own.out.size = 0;
    formatter->format(formatter->context, &own);
    *slice = own;
}

static void format_round(struct task *task, struct worker *worker)
{
    (void)worker;
    struct round *round = (struct round *)task;
    for (size_t i; (i = round->claimed++) < round->count;)
        format_slice(round->formatter, &round->slices[i]);
}

static void print_slice(const struct slice_formatter *formatter, struct slice *slice)
{
    for (;; format_slice(formatter, slice)) {
        output_many(&slice->out, formatter->output_end, formatter->fixed_size);
        if (slice->text.size == 0)
            return;
        if (slice->out.size >= SLICE_OUTPUT)
            continue;
        const char *end = memchr(slice->text.data, formatter->input_end, slice->text.size);
        const struct span line = span_at(slice->text.data, (size_t)(end - slice->text.data));
        formatter->take_line(formatter->context, ++slice->count, line);
        slice->text = span_after(slice->text, line.size + 1);
    }
}

/* The inner loop has a constant length and a narrow sum, so that compilers use vectors for it. */
static uint64_t count_bytes(struct span text, char wanted)
{
    uint64_t count = 0;
    for (; text.size >= 240; text = span_after(text, 240)) {
        uint8_t found = 0;
        for (size_t i = 0; i < 240; i++)
            found = (uint8_t)(found + (text.data[i] == wanted));
        count += found;
    }
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == wanted;
    return count;
}

static void cut_slices(struct round *round, struct span *text, uint64_t count)
{
    const struct slice_formatter *formatter = round->formatter;
    for (round->count = 0; round->count < MOST_SLICES && text->size > 0;) {
        const size_t least = (size_t)smaller(SLICE_SIZE, text->size) - 1;
        const char *last = memchr(text->data + least, formatter->input_end, text->size - least);
        struct slice *slice = &round->slices[round->count++];
        slice->text = span_at(text->data, (size_t)(last + 1 - text->data));
        slice->count = formatter->is_numbered ? count : 0;
        count += formatter->is_numbered ? count_bytes(slice->text, formatter->input_end) : 0;
        *text = span_after(*text, slice->text.size);
    }
    round->claimed = 0;
}

uint64_t slices_print(const struct slice_formatter *formatter, struct worker *worker,
                      struct span text, uint64_t count)
{
    static struct round round = {.task = {.run = format_round}}; /* its buffers serve every call */
    round.formatter = formatter;
    while (text.size > 0) {
        cut_slices(&round, &text, count);
        pool_share(worker, &round.task,
                   round.count > 1 ? (size_t)smaller(round.count, pool_width(worker->pool)) : 1);
        for (size_t i = 0; i < round.count; i++) {
            print_slice(formatter, &round.slices[i]);
            count = round.slices[i].count + (formatter->is_numbered ? 0 : count);
        }
    }
    return count;
}
