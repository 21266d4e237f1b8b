/* Reads one list, has its entries verified, and then judges the list as a whole. */
#include "config.h"

#include "cli/modes/check_list.h"

#include "base/error.h"
#include "cli/output/advice.h"
#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/progress.h"
#include "cli/output/quote.h"
#include "cli/output/report.h"
#include "cli/output/update_report.h"
#include "cli/sources/inputs.h"

#include <inttypes.h>
#include <unistd.h>

struct bad_line {
    uint64_t number; /* 0 if there is none */
    struct buffer text;
    bool has_nul;
};

struct list {
    struct run *run;
    struct check *check;
    struct list_file file;
    struct list_source source;
    struct entry_checker checker;

    /* For the closing messages. */
    struct list_summary summary;
    bool has_lines;
    struct bad_line first_malformed;
    struct bad_line first_fatal; /* the first that may be a damaged entry, as a heading cannot */
};

static void remember_if_first(struct bad_line *first, const struct list_line *line)
{
    if (first->number == 0 || line->number < first->number) {
        first->number = line->number;
        first->has_nul = line->has_nul;
        buffer_set(&first->text, span_of(line->text));
    }
}

static void take_malformed(struct list *list, const struct list_line *line)
{
    remember_if_first(&list->first_malformed, line);
    if (line->kind != LINE_ASIDE)
        remember_if_first(&list->first_fatal, line);
    list->run->counts.of[VERDICT_MALFORMED]++;
    if (output_shows(VERBOSITY_WARN)) {
        pipeline_drain(list->run->pipeline);
        message("%s: %" PRIu64 ": improperly formatted CRC checksum line", quoted(list->file.title),
                line->number);
    }
}

static bool take_line(void *context, const struct list_line *line)
{
    struct list *list = context;
    list->has_lines = true;
    /* A list on standard input cannot have standard input as an entry. */
    const bool names_the_list = line->kind == LINE_ENTRY && source_is_stdin(&list->file.source) &&
                                path_is_stdin(line->entry.name);
    if (line_is_malformed(line->kind) || names_the_list)
        take_malformed(list, line);
    else if (line->kind == LINE_ENTRY)
        entry_checker_take(&list->checker, line);
    else if (line->kind == LINE_HEADER || line->kind == LINE_NOTE)
        list_take_header_or_note(&list->source, line);
    if (line->kind == LINE_HEADER)
        list->checker.header_model = line->header.model;
    return true;
}

/* The first line that fails the list, or NULL. Some kinds of list have no room for an aside. */
static const struct bad_line *fatal_line(const struct list *list)
{
    const struct list_summary *summary = &list->summary;
    const bool is_strict = summary->layout == LAYOUT_SFV || summary->layout == LAYOUT_DECIMAL ||
                           summary->is_stamped || list->run->settings->verify.strict;
    const struct bad_line *line = is_strict ? &list->first_malformed : &list->first_fatal;
    return line->number > 0 ? line : NULL;
}

static void explain_no_entry(const struct list *list, const struct verdict_counts *counts)
{
    const char *title = list->file.title;
    if (list->summary.is_stamped && counts->of[VERDICT_MALFORMED] == 0) {
        message("%s: this kept list has no entries", quoted(title));
        return;
    }
    message("%s: no properly formatted checksum lines found", quoted(title));
    const struct parser parser = {.model = settings_chosen_model(list->run->settings)};
    struct expected_crc lone;
    if (!list->has_lines)
        message("%s: it is empty", quoted(title));
    else if (list->summary.foreign)
        message("%s: it has lines with %s, which crcsum cannot check", quoted(title),
                list->summary.foreign);
    else if (counts->of[VERDICT_MALFORMED] == 1 &&
             parse_lone_value(&parser, list->first_malformed.text.data, &lone) &&
             lone.value.dropped_zeros == 0)
        hint_expect(title, &lone.value);
    else if (list->first_malformed.number > 0)
        hint_layouts(title, list->first_malformed.text.data);
}

static void remark_on_lines(const struct list *list)
{
    const char *title = list->file.title;
    if (list->checker.respelled > 0)
        warning("%s: %" PRIu64 " listed %s found under another spelling", quoted(title),
                list->checker.respelled, list->checker.respelled == 1 ? "file was" : "files were");
    if (list->checker.missed_non_utf8)
        hint_encoding(title, list->source.base.list_name);
    if (list->summary.foreign)
        warning("%s: it has lines with %s, which crcsum cannot check", quoted(title),
                list->summary.foreign);
    const struct bad_line *line = fatal_line(list);
    if (line && line->has_nul)
        warning("%s: line %" PRIu64 " has NUL bytes, so the list fails; it is damaged, or a list "
                "in UTF-16 was joined to it",
                quoted(title), line->number);
    else if (line)
        warning("%s: line %" PRIu64 " is not an entry that can be verified, so the list fails%s%s",
                quoted(title), line->number, line->text.size > 0 ? ": " : "",
                line->text.size > 0 ? hint_excerpt(line->text.data) : "");
}

bool check_shows_total(const struct check *check)
{
    return check->entries.selected > 1 && output_shows(VERBOSITY_QUIET) &&
           (output_shows(VERBOSITY_NORMAL) || progress_has_appeared()) && isatty(STDERR_FILENO);
}

/* One failure is more likely damage, and a cause that was found says more. */
static void remark_if_nothing_matches(const struct list *list, const struct verdict_counts *counts)
{
    if (counts->of[VERDICT_OK] == 0 && counts->of[VERDICT_FAILED] > 1 && list->checker.guessed &&
        !list->summary.is_stamped && !list->check->explainer.has_found_cause)
        hint_other_algorithm(list->file.title, list->checker.guessed);
}

static void conclude(const struct list *list, const struct verdict_counts *counts)
{
    const enum list_fault fault = verdicts_list_fault(
        counts, list->checker.entries, &list->run->settings->verify, fatal_line(list));
    if (fault != LIST_SOUND)
        run_count_failure(list->run);
    if (fault == LIST_HAS_NO_ENTRY) {
        explain_no_entry(list, counts);
        return;
    }
    remark_on_lines(list);
    report_stray_stamps(list->file.title, list->summary.stray_stamps);
    remark_if_nothing_matches(list, counts);
    report_malformed(counts);
    if (!check_has_one_list(list->check) || !check_shows_total(list->check)) {
        report_unreadable(counts);
        report_mismatches(counts);
    }
    if (list->summary.is_stamped && list->summary.seal == SEAL_FITS &&
        list->checker.first_mismatch.data && list->checker.location.is_updatable)
        advise_after_check(list->run->settings, &list->source, list->checker.first_mismatch.data);
    if (fault == LIST_VERIFIED_NOTHING)
        warning("%s: no file was verified", quoted(list->file.title));
    const bool has_failed =
        fault != LIST_SOUND || verdicts_failures(counts) > 0 || list->check->audit;
    copies_end_list(&list->check->copies, has_failed);
}

/* Returns whether every entry is known to have been read. */
static bool check_entries(struct list *list)
{
    struct run *run = list->run;
    explainer_start_list(&list->check->explainer);
    const struct verdict_counts before = run->counts;
    const struct list_result result = list_read(&list->source, take_line, list);
    list->summary = result.summary;
    if (list->summary.overlooked_entry > 0)
        take_malformed(list, &(struct list_line){.number = list->summary.overlooked_entry,
                                                 .kind = LINE_MALFORMED,
                                                 .text = ""});
    const struct problem problem = result.problem;
    pipeline_drain(run->pipeline);
    list->check->entries.all += list->checker.entries.all;
    list->check->entries.selected += list->checker.entries.selected;
    if (list->summary.is_binary && list->source.was_walked) {
        run_count_failure(run);
        hint_exclude_binary(list->file.title);
        return false;
    }
    if (list->summary.container) {
        run_file_error(run, list->file.title, "it is %s, so it is no list; %s",
                       list->summary.container->kind, list->summary.container->tools);
        return false;
    }
    if (is_problem(problem)) {
        run_line_error(run, list->file.title, problem.line, "%s",
                       problem.text ? problem.text : error_text(problem.error));
        return false;
    }
    const struct verdict_counts counts = verdicts_since(&run->counts, &before);
    conclude(list, &counts);
    if (list->checker.out_of_bounds > 0) {
        run_count_failure(run);
        report_entries_outside(list->file.title, list->checker.out_of_bounds,
                               &list->checker.location);
    }
    if (list->summary.seal != SEAL_FITS) {
        run_count_failure(run);
        advise_on_damaged_list(run->settings, &list->source, &list->checker.location,
                               list->summary.seal, "entries may be lost");
    }
    return list->summary.seal == SEAL_FITS &&
           (list->checker.entries.all > 0 || list->first_malformed.number == 0);
}

void check_list(struct check *check, const struct source *source)
{
    struct run *run = check->run;
    struct list list = {.run = run, .check = check};
    if (!list_file_open(&list.file, run, source->name)) {
        hint_list_beside_shell(run->settings, source->name);
        check->lists_are_whole = false;
        return;
    }
    list_source_init(&list.source, source, &list.file.input, settings_list_options(run->settings));
    entry_checker_init(&list.checker, check, &list.source, list.file.title);
    int error = list_survey(&list.source);
    if (!error)
        error = location_find(&list.checker.location, &list.source,
                              run->settings->directories.count > 0);
    const bool is_whole = !error &&
                          copies_start_list(&check->copies, &list.source, &list.checker.location) &&
                          check_entries(&list);
    if (check->audit) {
        audit_ignore(check->audit, &list.file.input.status);
        audit_end_list(check->audit, &list.checker.candidates);
        error = is_whole ? audit_obey_record(check->audit, &list.source) : error;
    }
    if (error)
        run_file_error(run, list.file.title, "%s", error_text(error));
    if (check_has_one_list(check))
        buffer_set(&check->directory,
                   list_rules_for(&list.source, list.summary.layout, NULL).directory);
    check->lists_are_whole &= is_whole && !error;

    entry_checker_free(&list.checker);
    list_source_free(&list.source);
    buffer_free(&list.first_malformed.text);
    buffer_free(&list.first_fatal.text);
    input_close(&list.file.input);
}
