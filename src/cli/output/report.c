#include "config.h"

#include "cli/output/report.h"

#include "base/error.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"

#include <inttypes.h>

/* A kind without words has no line. */
static const struct {
    const char *words;
    enum verbosity level;
} kinds[VERDICT_KIND_COUNT] = {
    [VERDICT_OK] = {"OK", VERBOSITY_NORMAL},
    [VERDICT_FAILED] = {"FAILED", VERBOSITY_QUIET},
    [VERDICT_UNREADABLE] = {"FAILED open or read", VERBOSITY_QUIET},
    [VERDICT_MISSING] = {"MISSING", VERBOSITY_QUIET},
    [VERDICT_MOVED] = {"MOVED to ", VERBOSITY_QUIET},
    [VERDICT_NEW] = {"NEW", VERBOSITY_QUIET},
};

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
    buffer_add_string(out, ": ");
    buffer_add_string(out, kinds[verdict->kind].words);
    escape_add(out, to, escaping);
    buffer_add_char(out, '\n');
    output_end();
}

/* What an entry's line leaves out. */
static void explain_entry(const struct verdict *verdict)
{
    const struct value *expected = &verdict->expected;
    if (verdict->kind == VERDICT_MISSING && verdict->base_size > 0)
        warning("%s: missing", quoted(verdict->path));
    if (verdict->kind != VERDICT_FAILED)
        return;
    if (verdict->found.size != expected->size)
        warning("%s: it has %" PRIu64 " bytes, but %s says %" PRIu64, quoted(verdict->path),
                verdict->found.size, quoted(verdict->list), expected->size);
    else if (expected->parts > 0 && verdict->found.parts == 0)
        warning("%s: its value is a composite of parts, which needs --part-size",
                quoted(verdict->path));
    else if (verdict->base_size > 0)
        warning("%s: does not match its entry in %s", quoted(verdict->path), quoted(verdict->list));
}

void report_verdict(const struct settings *settings, const struct verdict *verdict)
{
    const bool could_recurse = settings->mode != MODE_CHECK && !settings->recursive;
    if (verdict->error)
        message("%s: %s%s", quoted(verdict->path), error_text(verdict->error),
                verdict->error == EISDIR && could_recurse ? "; -r reads the files in it" : "");
    if (verdict->settles_model && strcmp(verdict->model->name, "crc32") != 0)
        remark("%s: the algorithm is %s", quoted(verdict->list ? verdict->list : verdict->path),
               verdict->model->name);
    if (kinds[verdict->kind].words && output_shows(kinds[verdict->kind].level))
        print_line(verdict);
    if (verdict->list || verdict->kind == VERDICT_MISSING)
        explain_entry(verdict);
}

static void warn_of(uint64_t count, const char *one, const char *many, const char *rest)
{
    if (count > 0)
        warning("WARNING: %" PRIu64 " %s %s", count, count == 1 ? one : many, rest);
}

void report_audit(const struct verdict_counts *counts)
{
    const uint64_t *of = counts->of;
    const bool differs = verdicts_failures(counts) > of[VERDICT_ERROR];
    message_at(differs ? VERBOSITY_QUIET : VERBOSITY_NORMAL,
               "audit: %" PRIu64 " OK, %" PRIu64 " failed, %" PRIu64 " missing, %" PRIu64
               " moved, %" PRIu64 " new",
               of[VERDICT_OK], of[VERDICT_FAILED] + of[VERDICT_UNREADABLE], of[VERDICT_MISSING],
               of[VERDICT_MOVED], of[VERDICT_NEW]);
}

void report_warnings(const struct verdict_counts *counts, const char *list)
{
    warn_of(counts->of[VERDICT_MALFORMED], "line is", "lines are", "improperly formatted");
    if (list)
        warn_of(counts->of[VERDICT_UNREADABLE], "listed file", "listed files", "could not be read");
    warn_of(counts->of[VERDICT_FAILED], "computed checksum", "computed checksums", "did NOT match");
}
