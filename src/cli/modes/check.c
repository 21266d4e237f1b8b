/* --check: verifies the entries of lists. */
#include "config.h"

#include "base/error.h"
#include "cli/modes/inputs.h"
#include "cli/modes/modes.h"
#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/output/report.h"
#include "list/reader.h"
#include "tree/list_base.h"
#include "verify/audit.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    MOST_SOUGHT_ELSEWHERE = 32
};

struct check {
    struct run *run;
    struct audit *audit; /* NULL without --audit */
    bool lists_are_whole;
};

/* It belongs to the main thread, but for the base's matcher. */
struct list {
    struct run *run;
    struct audit *audit;
    struct list_file file;
    struct list_base base;
    struct reader reader;
    struct candidates candidates;
    struct job_handler handler;
    struct buffer path;
    uint64_t entries, first_malformed, respelled;
    unsigned sought_elsewhere;
    bool found_elsewhere; /* a missing file lies where the other rule for names would put it */
};

struct job_data {
    struct expected_crc expected;
    size_t base_size;
    struct name_rules rules;
};

static struct name_rules rules_of(enum layout layout)
{
    return (struct name_rules){layout == LAYOUT_SFV, layout == LAYOUT_SFV};
}

static int find_other_spelling(void *context, const struct job *job, char **path)
{
    struct list *list = context;
    const struct job_data *data = job->data;
    return name_match(&list->base.matcher, job->source.name, data->base_size, data->rules.any_case,
                      path);
}

static void seek_elsewhere(struct list *list, const char *name, struct name_rules rules)
{
    rules.beside_list = !rules.beside_list;
    if (list->base.directory_size > 0 && !list->found_elsewhere &&
        list->sought_elsewhere++ < MOST_SOUGHT_ELSEWHERE)
        list->found_elsewhere = list_base_has(&list->base, name, rules);
}

static void report(void *context, const struct job *job, const struct result *result)
{
    struct list *list = context;
    const struct job_data *data = job->data;
    const char *name = job->source.name + data->base_size;
    const bool is_missing = path_is_absent(result->error);
    list->respelled += result->found_path != NULL;
    if (is_missing)
        seek_elsewhere(list, name, data->rules);
    if (list->audit && is_missing) {
        audit_add_missing(list->audit, name, &data->expected);
        return;
    }
    if (list->audit)
        audit_add_listed(list->audit, job_path(job, result));

    struct verdict verdict = candidates_judge(&list->candidates, &data->expected, job, result);
    verdict.base_size = data->base_size;
    verdict.list = list->file.title;
    run_verdict(list->run, &verdict);
    if (verdict.kind == VERDICT_FAILED && verdict.expected.parts > 0 && verdict.found.parts == 0)
        warning("%s: its value is a composite of parts, which needs --part-size",
                quoted(verdict.path + verdict.base_size));
}

static void take_malformed(struct list *list, uint64_t number)
{
    if (list->first_malformed == 0 || number < list->first_malformed)
        list->first_malformed = number;
    list->run->counts.of[VERDICT_MALFORMED]++;
    if (output_shows(VERBOSITY_WARN)) {
        pipeline_drain(list->run->pipeline);
        message("%s: %" PRIu64 ": improperly formatted CRC checksum line", quoted(list->file.title),
                number);
    }
}

static void take_entry(struct list *list, const struct entry *entry)
{
    list->entries++;
    struct job_data data = {entry->expected, .rules = rules_of(list->reader.layout)};
    data.base_size = list_base_path(&list->base, entry->name, data.rules, &list->path);
    const struct engine_list *engines =
        run_require(list->run, candidates_engines(&list->candidates, &entry->expected));
    pipeline_submit(list->run->pipeline,
                    &(struct job){{output_string(&list->path)}, engines, &list->handler, &data});
}

static void take_line(void *context, const struct list_line *line)
{
    struct list *list = context;
    if (line->kind == LINE_COMMENT)
        return;
    /* A list on standard input cannot have standard input as an entry. */
    if (line->kind == LINE_MALFORMED ||
        (list->file.input.fd == STDIN_FILENO && path_is_stdin(line->entry.name)))
        take_malformed(list, line->number);
    else
        take_entry(list, &line->entry);
}

static bool exists(void *context, const char *name, enum layout layout)
{
    return list_base_has(&((struct list *)context)->base, name, rules_of(layout));
}

static int feed(void *context, struct span block)
{
    struct list *list = context;
    const enum text_status status = reader_feed(&list->reader, block);
    if (status != TEXT_OK)
        run_error(list->run, list->file.title, list->reader.text.count + 1, "%s",
                  text_status_text(status));
    return status == TEXT_OK ? 0 : ERROR_STOPPED;
}

static int feed_until_decided(void *context, struct span block)
{
    struct reader *reader = context;
    const bool goes_on =
        reader_feed(reader, block) == TEXT_OK && reader->layout == LAYOUT_UNDECIDED;
    return goes_on ? 0 : ERROR_STOPPED;
}

/* Returns whether it got to the end. */
static bool read_list(struct list *list)
{
    const struct settings *settings = list->run->settings;
    const struct crc_model *model = settings_chosen_model(settings);
    const bool ends_in_nul = settings->format.line_end == '\0';
    struct reader *reader = &list->reader;

    /* Where it can, it learns the layout first: in an SFV, tagged lines too are relative to it. */
    enum layout layout = LAYOUT_UNDECIDED;
    if (S_ISREG(list->file.input.status.st_mode)) {
        const uint64_t errors = list->run->counts.of[VERDICT_ERROR];
        reader_start(reader, (struct listener){NULL, exists, list}, list->file.title, model,
                     ends_in_nul);
        list_file_read(&list->file, (struct stage){feed_until_decided, reader});
        layout = reader->layout;
        reader_free(reader);
        input_rewind(&list->file.input);
        if (list->run->counts.of[VERDICT_ERROR] > errors)
            return false;
    }
    reader_start(reader, (struct listener){take_line, exists, list}, list->file.title, model,
                 ends_in_nul);
    reader->layout = layout;
    const bool is_whole = list_file_read(&list->file, (struct stage){feed, list});
    pipeline_drain(list->run->pipeline);
    reader_free(reader);
    return is_whole;
}

/* These layouts have no free text, so a malformed line is a damaged entry. */
static const char *name_if_strict(enum layout layout)
{
    if (layout == LAYOUT_SFV)
        return "an SFV";
    return layout == LAYOUT_DECIMAL ? "a cksum list" : NULL;
}

static void conclude(const struct list *list, const struct verdict_counts *counts)
{
    const struct settings *settings = list->run->settings;
    const char *title = list->file.title;
    const char *strict_kind = name_if_strict(list->reader.layout);
    const enum list_fault fault =
        verdicts_list_fault(counts, list->entries, &settings->verify, strict_kind);
    list->run->counts.of[VERDICT_ERROR] += fault != LIST_SOUND;

    if (fault == LIST_HAS_NO_ENTRY)
        message("%s: no properly formatted checksum lines found", quoted(title));
    if (list->respelled > 0)
        warning("%s: %" PRIu64 " listed %s found under another spelling", quoted(title),
                list->respelled, list->respelled == 1 ? "file was" : "files were");
    if (list->reader.foreign)
        message_at(fault == LIST_HAS_NO_ENTRY ? VERBOSITY_STATUS : VERBOSITY_QUIET,
                   "%s: it has lines with %s, which crcsum cannot check", quoted(title),
                   list->reader.foreign);
    if (fault == LIST_HAS_NO_ENTRY)
        return;
    if (list->first_malformed > 0 && strict_kind)
        warning("%s:%" PRIu64 ": a malformed line fails %s", quoted(title), list->first_malformed,
                strict_kind);
    report_warnings(counts, title);
    if (fault == LIST_VERIFIED_NOTHING)
        warning("%s: no file was verified", quoted(title));
    if (list->found_elsewhere && (fault != LIST_SOUND || verdicts_failures(counts) || list->audit))
        hint_other_base(settings, list->base.list_name, list->reader.layout == LAYOUT_SFV);
}

static void check_list(void *context, const struct source *source)
{
    struct check *check = context;
    struct run *run = check->run;
    struct list list = {
        run,
        check->audit,
        .candidates = {&run->settings->verify, &run->engines},
        .handler = {report, &list, sizeof(struct job_data), find_other_spelling},
    };
    if (!list_file_open(&list.file, run, source->name)) {
        check->lists_are_whole = false;
        return;
    }
    list_base_start(&list.base, source->name, S_ISREG(list.file.input.status.st_mode));

    const struct verdict_counts before = run->counts;
    const bool is_whole = read_list(&list);
    const struct verdict_counts counts = verdicts_since(&run->counts, &before);
    if (is_whole)
        conclude(&list, &counts);
    check->lists_are_whole &= is_whole && (list.entries > 0 || list.first_malformed == 0);
    if (check->audit) {
        audit_ignore(check->audit, list.file.input.fd);
        audit_end_list(check->audit, &list.candidates);
    }
    list_base_free(&list.base);
    buffer_free(&list.path);
    input_close(&list.file.input);
}

static void finish_audit(const struct check *check)
{
    const struct settings *settings = check->run->settings;
    audit_ignore(check->audit, STDOUT_FILENO);
    audit_ignore(check->audit, STDERR_FILENO);
    for (size_t i = 0; check->lists_are_whole && i < settings->verify.audit_roots.count; i++)
        audit_walk(check->audit, &settings->walk, settings->verify.audit_roots.each[i]);
    audit_finish(check->audit);
    if (check->lists_are_whole)
        report_audit(&check->run->counts);
    else
        warning("audit: called off, since a list could not be read");
}

void run_check(struct run *run)
{
    struct check check = {run, .lists_are_whole = true};
    if (run->settings->verify.audit_roots.count > 0)
        check.audit =
            allocated(audit_create(run->pipeline, (struct verdict_sink){run_verdict, run}));
    for_each_source(run, check_list, &check);
    if (check.audit)
        finish_audit(&check);
}
