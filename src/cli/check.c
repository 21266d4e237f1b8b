/* --check: verifies the entries of lists. */
#include "config.h"

#include "cli/engines.h"
#include "cli/modes.h"
#include "cli/output.h"
#include "cli/quote.h"
#include "cli/sources.h"
#include "list/escape.h"
#include "list/parse.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

enum {
    LINE_LIMIT = 65536
};

struct check {
    struct run *run;
    const struct options *options;
    struct source list;
    struct buffer line;
    uint64_t line_number, entries, malformed, unreadable, mismatched, matched;
};

static void print_verdict(const struct check *check, const char *name, const char *verdict)
{
    if (given(check->options, OPTION_STATUS))
        return;
    struct buffer *out = output_begin();
    const enum escaping escaping =
        output_escaping(strpbrk(name, "\n\r") ? ESCAPE_LINE_ENDS : ESCAPE_NOTHING);
    buffer_add_string(out, escape_changes(name, strlen(name), escaping) ? "\\" : "");
    escape_add(out, name, strlen(name), escaping);
    output_printf(": %s\n", verdict);
}

static void report(void *context, const struct job *job, const struct result *result,
                   const void *note)
{
    struct check *check = context;
    check->entries++;
    if (result->error == ENOENT && given(check->options, OPTION_IGNORE_MISSING))
        return;
    if (result->error) {
        check->unreadable++;
        run_fail_job(check->run, job->name, result->error);
        print_verdict(check, job->name, "FAILED open or read");
    } else if (result->values[0] != *(const uint64_t *)note) {
        check->mismatched++;
        print_verdict(check, job->name, "FAILED");
    } else {
        check->matched++;
        if (!given(check->options, OPTION_QUIET))
            print_verdict(check, job->name, "OK");
    }
}

static void check_line(struct check *check, struct span record)
{
    check->line_number++;
    check->line.size = 0;
    buffer_add(&check->line, record.data,
               record.size - (record.size > 0 && record.data[record.size - 1] == '\r'));
    char *line = allocated(buffer_string(&check->line));
    if (check->line.size == 0 || *line == '#')
        return;
    struct entry entry;
    if (strlen(line) == check->line.size && parse_line(line, check->options->model, &entry) &&
        !(check->list.fd == STDIN_FILENO && strcmp(entry.name, "-") == 0)) {
        const struct job job = {entry.name, .engines = {engine_for(check->options, entry.model)},
                                .engine_count = 1};
        pipeline_submit(check->run->pipeline, &job, &entry.crc);
        return;
    }
    check->malformed++;
    if (given(check->options, OPTION_WARN)) {
        pipeline_drain(check->run->pipeline);
        message("%s: %" PRIu64 ": improperly formatted CRC checksum line",
                quoted(check->list.title), check->line_number);
    }
}

static bool check_lines(struct check *check, struct records *lines)
{
    for (struct span block; source_read(&check->list, check->run, &block);) {
        struct span line;
        if (block.size == 0) {
            if (records_last(lines, &line))
                check_line(check, line);
            return true;
        }
        enum record_status status;
        while ((status = records_next(lines, &block, &line)) == RECORD_FOUND)
            check_line(check, line);
        if (status != RECORD_NEEDS_MORE) {
            run_fail(check->run, check->list.title, status == RECORD_TOO_LONG ? EMSGSIZE : ENOMEM);
            break;
        }
    }
    return false;
}

static void warn_of(uint64_t count, const char *one, const char *many, const char *rest)
{
    if (count > 0)
        message("WARNING: %" PRIu64 " %s %s", count, count == 1 ? one : many, rest);
}

static bool conclude(const struct check *check)
{
    const struct options *options = check->options;
    if (check->entries == 0) {
        message("%s: no properly formatted checksum lines found", quoted(check->list.title));
        return false;
    }
    if (!given(options, OPTION_STATUS)) {
        warn_of(check->malformed, "line is", "lines are", "improperly formatted");
        warn_of(check->unreadable, "listed file", "listed files", "could not be read");
        warn_of(check->mismatched, "computed checksum", "computed checksums", "did NOT match");
        if (given(options, OPTION_IGNORE_MISSING) && check->matched == 0)
            message("%s: no file was verified", quoted(check->list.title));
    }
    return check->matched > 0 && check->unreadable == 0 && check->mismatched == 0 &&
           !(check->malformed > 0 && given(options, OPTION_STRICT));
}

static void check_list(void *context, struct job *list)
{
    struct check *check = context;
    *check = (struct check){check->run, check->options};
    if (!source_open(&check->list, check->run, list->name))
        return;
    struct records lines = {'\n', LINE_LIMIT};
    const bool whole = check_lines(check, &lines);
    pipeline_drain(check->run->pipeline);
    check->run->ok &= whole && conclude(check);
    records_free(&lines);
    buffer_free(&check->line);
    source_close(&check->list);
}

bool run_check(const struct options *options)
{
    struct run run;
    struct check check = {&run, options};
    run_start(&run, options, (struct reporter){report, NULL, &check, sizeof(uint64_t)});
    for_each_input(&run, check_list, &check);
    return run_finish(&run);
}
