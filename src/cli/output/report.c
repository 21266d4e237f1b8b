/* Prints verdicts as text or JSON, and the summaries. */
#include "config.h"

#include "cli/output/report.h"

#include "base/error.h"
#include "base/json.h"
#include "cli/output/output.h"
#include "cli/output/progress.h"
#include "cli/output/quote.h"

#include <inttypes.h>

/* A kind without words has no line. */
static const struct {
    const char *words, *json;
    enum verbosity level;
} kinds[VERDICT_KIND_COUNT] = {
    [VERDICT_OK] = {"OK", "ok", VERBOSITY_NORMAL},
    [VERDICT_ADDED] = {"ADDED", "added", VERBOSITY_NORMAL},
    [VERDICT_UPDATED] = {"UPDATED", "updated", VERBOSITY_NORMAL},
    [VERDICT_REMOVED] = {"REMOVED", "removed", VERBOSITY_NORMAL},
    [VERDICT_MOVE_RECORDED] = {"MOVED to ", "moved", VERBOSITY_NORMAL},
    [VERDICT_FAILED] = {"FAILED", "failed", VERBOSITY_QUIET},
    [VERDICT_MODIFIED] = {"MODIFIED", "modified", VERBOSITY_QUIET},
    [VERDICT_UNREADABLE] = {"FAILED open or read", "failed", VERBOSITY_QUIET},
    [VERDICT_MISSING] = {"MISSING", "missing", VERBOSITY_QUIET},
    [VERDICT_MOVE_FOUND] = {"MOVED to ", "moved", VERBOSITY_QUIET},
    [VERDICT_NEW] = {"NEW", "new", VERBOSITY_QUIET},
    [VERDICT_ERROR] = {NULL, "failed", VERBOSITY_QUIET},
};

/* For a mismatch, if its list has the size: in the value, or in a stamp. */
static void add_sizes(struct buffer *out, const struct verdict *verdict)
{
    const bool has_size = verdict->expected.has_size;
    if (!verdict_kind_is_mismatch(verdict->kind) || !verdict->list ||
        (!has_size && !stamp_is_good(&verdict->stamp)))
        return;
    json_add_number(out, "size", verdict->size);
    json_add_number(out, "expected_size", has_size ? verdict->expected.size : verdict->stamp.size);
}

static void print_object(const struct verdict *verdict)
{
    struct buffer *out = output_begin();
    buffer_add_char(out, '{');
    json_add_text(out, "name", span_of(verdict->path));
    json_add_text(out, "verdict", span_of(kinds[verdict->kind].json));
    if (verdict->list)
        json_add_text(out, "list", span_of(verdict->list));
    if (verdict->expected.width > 0)
        value_add_json(out, "expected", verdict->expected);
    if (verdict->found.width > 0)
        value_add_json(out, "found", verdict->found);
    add_sizes(out, verdict);
    if (verdict->moved_to)
        json_add_text(out, "to", span_of(verdict->moved_to));
    if (verdict->error)
        json_add_text(out, "error", span_of(error_text(verdict->error)));
    buffer_add_string(out, "}\n");
    output_end();
}

static void add_words(struct buffer *out, enum verdict_kind kind)
{
    static const char red[] = "\033[31m";
    static const char green[] = "\033[32m";
    static const char plain[] = "\033[m";
    buffer_add_string(out, ": ");
    if (output_has_colour() && (kind == VERDICT_OK || verdict_kind_fails(kind)))
        buffer_printf(out, "%s%s%s", kind == VERDICT_OK ? green : red, kinds[kind].words, plain);
    else
        buffer_add_string(out, kinds[kind].words);
}

/* As in sha256sum, a backslash alone in a name is no reason to escape it. */
static void print_line(const struct verdict *verdict)
{
    const struct span name = span_of(verdict->path + verdict->base_size);
    const struct span to = span_of(verdict->moved_to ? verdict->moved_to : "");
    const bool has_line_end = strpbrk(name.data, "\n\r") || strpbrk(to.data, "\n\r");
    const enum escaping escaping =
        output_escaping(has_line_end ? ESCAPE_LINE_ENDS : ESCAPE_NOTHING);

    struct buffer *out = output_begin();
    if (escape_changes(name, escaping) || escape_changes(to, escaping))
        buffer_add_char(out, '\\');
    escape_add(out, name, escaping);
    add_words(out, verdict->kind);
    escape_add(out, to, escaping);
    buffer_add_char(out, '\n');
    output_end();
}

void report_add_ok(struct buffer *out, struct span name)
{
    if (output_shows(kinds[VERDICT_OK].level)) {
        buffer_add(out, name.data, name.size);
        add_words(out, VERDICT_OK);
        buffer_add_char(out, '\n');
    }
}

static void explain_reason(const struct verdict *verdict)
{
    char crc[LONGEST_VALUE + 1];
    switch (verdict->reason) {
    case REASON_NONE:
        break;
    case REASON_SAME_TIME:
        warning("%s: its contents have changed and its time has not; this looks like corruption",
                quoted(verdict->path));
        break;
    case REASON_SHIFTED_TIME:
        warning("%s: its contents have changed, and its time differs only by a time zone; this "
                "looks like corruption",
                quoted(verdict->path));
        break;
    case REASON_LIKE_VANISHED:
        warning("%s: it has the size and time of the vanished %s, but another CRC; this looks "
                "like corruption",
                quoted(verdict->path), quoted(verdict->moved_from));
        break;
    case REASON_MAY_HAVE_MOVED:
        warning("%s: its entry stays, since it may have moved to a place that could not be read",
                quoted(verdict->path));
        break;
    case REASON_EMPTIED:
        warning("%s: it has become empty, as after a crash, so --may-change does not take it",
                quoted(verdict->path));
        break;
    case REASON_ACCEPTED_FAILURE:
        *value_put(crc, &verdict->expected) = '\0';
        warning("%s: it looks damaged, but you have named it, so it is accepted; its CRC was %s",
                quoted(verdict->path), crc);
        break;
    case REASON_EXCLUDED:
        warning("%s: the list excludes this path, so it is left out", quoted(verdict->path));
        break;
    case REASON_WENT_AWAY:
        warning("%s: this new file was gone before it could be read", quoted(verdict->path));
        break;
    case REASON_BEHIND_LINK:
        warning("%s: this directory is now a link, so new files there are not seen without -L",
                quoted(verdict->path));
        break;
    }
}

/* What an entry's line leaves out. */
static void explain_entry(const struct verdict *verdict)
{
    const struct value *expected = &verdict->expected;
    if (verdict->kind == VERDICT_MISSING && verdict->base_size > 0)
        warning("%s: missing", quoted(verdict->path));
    explain_reason(verdict);
    if (!verdict_kind_is_mismatch(verdict->kind))
        return;
    if (verdict->found.size != expected->size && !value_is_from_sum(expected, verdict->found.size))
        warning("%s: it has %" PRIu64 " bytes, but %s says %" PRIu64, quoted(verdict->path),
                verdict->found.size, quoted(verdict->list), expected->size);
    else if (verdict->base_size > 0)
        warning("%s: does not match its entry in %s", quoted(verdict->path), quoted(verdict->list));
}

/* Of a composite that was given without its part size. */
static void report_part_size(const struct verdict *verdict)
{
    const uint64_t size = verdict->part_mebibytes;
    if (size > 0)
        message_at(verdict->list ? VERBOSITY_NORMAL : VERBOSITY_QUIET,
                   "%s: the part size is %" PRIu64 " MiB%s (--part-size=%" PRIu64 "M)",
                   quoted(verdict->path), size, verdict->expected.parts == 1 ? " or more" : "",
                   size);
    else if (verdict->kind == VERDICT_FAILED && verdict->expected.parts > 0 &&
             verdict->found.parts == 0)
        warning("%s: no part size in whole MiB gives that composite; if you know the size, give "
                "--part-size",
                quoted(verdict->path));
}

static const char *remedy_for(const struct settings *settings, const struct verdict *verdict)
{
    const char *name = verdict->path + path_directory_size(verdict->path);
    if (verdict->error == EISDIR && settings->mode != MODE_CHECK && !settings->recursive)
        return "; -r reads the files in it";
    if (verdict->error == EACCES && strcmp(name, "lost+found") == 0)
        return "; this folder is the file system's own, so add --exclude=lost+found";
    return "";
}

void report_verdict(const struct settings *settings, const struct verdict *verdict)
{
    if (verdict->error == ERROR_PARTIAL_WORD)
        message("%s: %s: its size is %" PRIu64 ", and --swap needs a multiple of %zu",
                quoted(verdict->path), error_text(verdict->error), verdict->size,
                settings->read.word_size);
    else if (verdict->error)
        message("%s: %s%s", quoted(verdict->path), error_text(verdict->error),
                remedy_for(settings, verdict));
    report_part_size(verdict);
    if (verdict->settles_model && strcmp(verdict->model->name, "crc32") != 0)
        remark("%s: the algorithm is %s", quoted(verdict->list ? verdict->list : verdict->path),
               verdict->model->name);
    /* A reader of JSON may never see the messages, so what has only one gets an object too. */
    const bool gives_verdicts = settings->mode != MODE_SUM && settings->mode != MODE_LINES;
    const bool has_object = kinds[verdict->kind].words || (verdict->error && gives_verdicts);
    const bool is_shown = output_shows(kinds[verdict->kind].level);
    if (is_shown && settings->format.json && has_object)
        print_object(verdict);
    else if (is_shown && kinds[verdict->kind].words)
        print_line(verdict);
    if (verdict->list || verdict->kind == VERDICT_MISSING)
        explain_entry(verdict);
}

static void warn_of(uint64_t count, const char *one, const char *many, const char *rest)
{
    if (count > 0)
        warning("WARNING: %" PRIu64 " %s %s", count, count == 1 ? one : many, rest);
}

static uint64_t count_failed(const uint64_t *of)
{
    return of[VERDICT_FAILED] + of[VERDICT_MODIFIED] + of[VERDICT_UNREADABLE];
}

static void add_counts(struct buffer *line, const uint64_t *of, bool is_audit)
{
    buffer_printf(line, "%s%" PRIu64 " OK, %" PRIu64 " failed", is_audit ? "audit: " : "",
                  of[VERDICT_OK], count_failed(of));
    if (is_audit)
        buffer_printf(line, ", %" PRIu64 " missing, %" PRIu64 " moved, %" PRIu64 " new",
                      of[VERDICT_MISSING], of[VERDICT_MOVE_FOUND], of[VERDICT_NEW]);
}

void report_audit(const struct verdict_counts *counts)
{
    const bool differs = verdicts_failures(counts) > counts->of[VERDICT_ERROR];
    struct buffer line = {0};
    add_counts(&line, counts->of, true);
    message_at(differs ? VERBOSITY_QUIET : VERBOSITY_NORMAL, "%s", buffer_string(&line));
    buffer_free(&line);
}

void report_total(const struct verdict_counts *counts, const struct check_total *total)
{
    const uint64_t *of = counts->of;
    struct buffer line = {0};
    add_counts(&line, of, total->is_audit);
    if (of[VERDICT_UNREADABLE] > 0)
        buffer_printf(&line, " (%" PRIu64 " could not be read)", of[VERDICT_UNREADABLE]);
    if (of[VERDICT_IGNORED] > 0)
        buffer_printf(&line, ", %" PRIu64 " missing and ignored", of[VERDICT_IGNORED]);
    if (*total->directory)
        buffer_printf(&line, " in %s", quoted(total->directory));
    buffer_add_string(&line, "; ");
    progress_add_summary(&line, total->bytes, total->nanoseconds);
    /* "0 failed" must never be the last word of a run that fails. */
    if (of[VERDICT_ERROR] > 0)
        buffer_add_string(&line, "; the errors above fail this check");
    warning("%s", buffer_string(&line));
    buffer_free(&line);
}

void report_stray_stamps(const char *list, struct stray_stamps strays)
{
    if (strays.count > 0)
        warning("%s:%" PRIu64 ": this stamp fits no entry (%" PRIu64 " in all), so it is ignored",
                quoted(list), strays.first_line, strays.count);
}

void report_malformed(const struct verdict_counts *counts)
{
    warn_of(counts->of[VERDICT_MALFORMED], "line is", "lines are", "improperly formatted");
}

void report_unreadable(const struct verdict_counts *counts)
{
    warn_of(counts->of[VERDICT_UNREADABLE], "listed file", "listed files", "could not be read");
}

void report_mismatches(const struct verdict_counts *counts)
{
    warn_of(counts->of[VERDICT_FAILED] + counts->of[VERDICT_MODIFIED], "computed checksum",
            "computed checksums", "did NOT match");
}
