/* --lines and --keyslot: a value for every line of the input. */
#include "config.h"

#include "base/sizes.h"
#include "cli/modes.h"
#include "cli/output.h"
#include "cli/quote.h"
#include "cli/sources.h"
#include "cli/sum.h"
#include "list/number.h"
#include "list/records.h"

#include <inttypes.h>

enum {
    LONGEST_KEY = 512 * MEBIBYTE, /* Valkey's limit */
    SLOT_COUNT = 16384,
};

struct lines {
    struct run run;
    struct format format;
    bool are_keys;
    struct records records;
    uint64_t count; /* in this input */
};

/* The text between the first '{' and the next '}', unless there is none. */
static struct span hashed_part(struct span key)
{
    const char *open = memchr(key.data, '{', key.size);
    const char *close = open ? memchr(open, '}', (size_t)(key.data + key.size - open)) : NULL;
    return close && close > open + 1 ? (struct span){open + 1, (size_t)(close - open - 1)} : key;
}

static bool print_line(struct lines *lines, struct span line)
{
    if (line.size > LONGEST_KEY)
        return false;
    const struct format *format = &lines->format;
    const struct span hashed = lines->are_keys ? hashed_part(line) : line;
    const uint64_t crc = crc_compute(format->engine, hashed.data, hashed.size);
    struct buffer *out = output_begin();
    if (lines->are_keys) {
        number_add_decimal(out, crc % SLOT_COUNT);
        format_name(out, format, line);
    } else {
        format_line(out, format, crc, 0, line.size, line);
    }
    output_end();
    lines->count++;
    return true;
}

static bool take_block(void *context, struct span block)
{
    struct lines *lines = context;
    struct span line;
    enum record_status status;
    while ((status = records_next(&lines->records, &block, &line)) == RECORD_FOUND)
        if (!print_line(lines, records_without_cr(&lines->records, line)))
            return false;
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
    struct lines lines = {.format = format_for(options),
                          .are_keys = given(options, OPTION_KEYSLOT)};
    lines.records = (struct records){lines.format.line_end, LONGEST_KEY + 1}; /* with a CR */
    const struct sink sink = {take_block, &lines};
    run_start(&lines.run, options, (struct reporter){end_input, .context = &lines});
    lines.run.sink = &sink;
    submit_inputs(&lines.run, (struct engines){0});
    return run_finish(&lines.run);
}
