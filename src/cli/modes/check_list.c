/* Verifies the entries of one list, and then judges the list as a whole. */
#include "config.h"

#include "cli/modes/check_list.h"

#include "base/error.h"
#include "base/utf8.h"
#include "cli/output/advice.h"
#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/output/report.h"
#include "cli/output/update_report.h"
#include "cli/sources/inputs.h"
#include "verify/home.h"
#include "verify/update/decide.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

struct bad_line {
    uint64_t number; /* 0 if there is none */
    struct buffer text;
};

/* It belongs to the main thread, but for the matcher of the source's base. */
struct list {
    struct run *run;
    struct check *check;
    struct list_file file;
    struct list_source source;
    struct bounds bounds;
    struct candidates candidates;
    struct job_handler handler, kept_handler;
    struct buffer path;
    const struct crc_model *header_model; /* or NULL */

    /* For the closing messages. */
    struct list_summary summary;
    struct entry_counts entries;
    uint64_t respelled, out_of_bounds;
    struct bad_line first_malformed, first_fatal; /* the second is no aside */
    struct buffer first_mismatch;                 /* its path */
    bool missed_non_utf8;
};

struct job_data {
    struct expected_crc expected;
    size_t base_size;
    bool any_case;
    bool lacks_name;
    bool is_vouched_for; /* see struct verdict */
    struct stamp stamp;
};

static int find_other_spelling(void *context, const struct job *job, char **path)
{
    struct list *list = context;
    const struct job_data *data = job->data;
    return name_match(&list->source.base.matcher, job->source.name, data->base_size, data->any_case,
                      path);
}

/* A kept list has only regular files, and opening a FIFO would wait for good. */
static bool is_safe_to_open(const struct job *job, const struct stat *status)
{
    (void)job;
    return S_ISREG(status->st_mode) || S_ISDIR(status->st_mode);
}

/* Whether the file that was read may answer for this entry. */
static bool owns_its_file(struct list *list, const struct job *job, const struct result *result)
{
    const char *name = job->source.name;
    struct spellings *spellings = &list->source.spellings;
    if (!result->found_path) {
        if (!list_can_rescan(&list->source) && !result->error &&
            !spellings_add_exact(spellings, name))
            run_file_error(list->run, name,
                           "this file was taken for an earlier entry in another spelling, so that "
                           "entry's own file is missing");
        return true;
    }
    const int error = list_gather_names(&list->source);
    if (error)
        run_fail(list->run, list->file.title, error);
    return spellings_add_other(spellings, name, result->found_path);
}

static void note_missing(struct list *list, const char *name)
{
    list->missed_non_utf8 |= !utf8_is_valid(name, strlen(name));
    copies_take_missing(&list->check->copies, name);
}

/* 7-Zip lists a directory as "00000000  name/", which says only that it is there. */
static bool is_listed_directory(const struct verdict *verdict)
{
    return verdict->error == EISDIR && verdict->expected.crc == 0 &&
           !verdict->path[path_directory_size(verdict->path)];
}

/* A kept list has no columns. */
static bool has_column(struct list *list, const struct job *job)
{
    const struct job_data *data = job->data;
    const struct name_rules rules = {
        .directory = span_at(job->source.name, data->base_size),
        .any_case = data->any_case,
    };
    return job->handler != &list->kept_handler &&
           list_name_has_column(&list->source, job->source.name + data->base_size, rules);
}

static bool is_the_list(const struct list *list, const char *path)
{
    struct stat status;
    return path_stat(AT_FDCWD, path, &status, 0) == 0 &&
           file_id_equal(file_id_of(&status), file_id_of(&list->file.input.status));
}

static void report(void *context, const struct job *job, const struct result *result)
{
    static const struct result no_file = {.error = ENOENT};
    static const struct result not_regular = {.error = ERROR_NOT_REGULAR};
    static const struct result extra_column = {.error = ERROR_EXTRA_COLUMN};
    struct list *list = context;
    const struct job_data *data = job->data;
    if (path_is_absent(result->error) && has_column(list, job))
        result = &extra_column;
    else if (!result->error && !result->was_read)
        result = &not_regular;
    else if (!owns_its_file(list, job, result))
        result = &no_file;
    list->respelled += result->found_path != NULL;
    const bool is_missing = path_is_absent(result->error);
    if (is_missing)
        note_missing(list, job->source.name + data->base_size);
    const size_t hidden_size =
        list->source.was_walked || list_is_bound(&list->source) ? 0 : data->base_size;
    if (list->check->audit && is_missing) {
        audit_add_missing(list->check->audit, job->source.name, hidden_size, &data->expected);
        return;
    }
    if (list->check->audit)
        audit_add_listed(list->check->audit, job_path(job, result));

    struct verdict verdict = candidates_judge(&list->candidates, &data->expected, job, result);
    if (is_listed_directory(&verdict))
        verdict = (struct verdict){.kind = VERDICT_OK, .path = verdict.path};
    if (verdict.kind == VERDICT_FAILED) {
        const struct stamp file = stamp_of(result->stated_size, result->mtime);
        const struct decision blame = decide_blame(&data->stamp, &file);
        verdict.kind = blame.verdict;
        verdict.reason = blame.reason;
        verdict.stamp = data->stamp;
        verdict.is_vouched_for = data->is_vouched_for;
    }
    verdict.base_size = hidden_size;
    verdict.list = list->file.title;
    run_verdict(list->run, &verdict);
    if (verdict_kind_fails(verdict.kind) && path_is_stdin(job->source.name))
        hint_standard_input(list->file.title, "it has failed");
    else if (verdict_kind_fails(verdict.kind) && is_missing && data->lacks_name)
        hint_expect(list->file.title, &data->expected.value);
    if (verdict_kind_is_mismatch(verdict.kind) && is_the_list(list, job_path(job, result))) {
        warning("%s: the list names itself, and no list can hold its own CRC; delete that line",
                quoted(list->file.title));
        return;
    }
    if (verdict_kind_is_mismatch(verdict.kind) && !list->first_mismatch.data)
        buffer_set(&list->first_mismatch, span_of(job_path(job, result)));
    explain_verdict(&list->check->explainer, &verdict, &list->candidates, job, result);
}

static void remember_if_first(struct bad_line *first, uint64_t number, const char *text)
{
    if (first->number == 0 || number < first->number) {
        first->number = number;
        buffer_set(&first->text, span_of(text));
    }
}

static void take_malformed(struct list *list, uint64_t number, enum line_kind kind,
                           const char *text)
{
    remember_if_first(&list->first_malformed, number, text);
    if (kind != LINE_ASIDE)
        remember_if_first(&list->first_fatal, number, text);
    list->run->counts.of[VERDICT_MALFORMED]++;
    if (output_shows(VERBOSITY_WARN)) {
        pipeline_drain(list->run->pipeline);
        message("%s: %" PRIu64 ": improperly formatted CRC checksum line", quoted(list->file.title),
                number);
    }
}

static bool is_vouched_for(const struct list *list, const struct list_line *line)
{
    const struct expected_crc *expected = &line->entry.expected;
    return stamp_is_good(&line->stamp) && list->header_model && expected->model &&
           !expected->value.little_endian &&
           (line->entry.is_tagged || models_equal(expected->model, list->header_model));
}

/* A list that knows its home gets one message for all such entries. */
static void refuse_entry(struct list *list, const char *path)
{
    if (list_knows_home(&list->source))
        list->out_of_bounds++;
    else
        run_verdict(list->run, &(struct verdict){.kind = VERDICT_UNREADABLE,
                                                 .path = path,
                                                 .list = list->file.title,
                                                 .error = ERROR_OUTSIDE_DIRECTORY});
}

static void take_entry(struct list *list, const struct list_line *line)
{
    const struct entry *entry = &line->entry;
    const struct name_rules rules = list_rules_for(&list->source, line->layout, entry);
    const struct job_data data = {
        .expected = entry->expected,
        .base_size = list_base_path(entry->name, rules, &list->path),
        .any_case = rules.any_case,
        .lacks_name = entry->lacks_name,
        .is_vouched_for = is_vouched_for(list, line),
        .stamp = line->stamp,
    };
    const char *path = buffer_string(&list->path);
    list->entries.all++;
    if (!selection_has(&list->check->selection, path, entry->name))
        return;
    list->entries.selected++;
    if (bounds_exclude(&list->bounds, path, entry->name)) {
        refuse_entry(list, path);
        return;
    }
    copies_take_entry(&list->check->copies, path, entry->name);
    if (path_is_stdin(path) && isatty(STDIN_FILENO)) {
        pipeline_drain(list->run->pipeline);
        hint_standard_input(list->file.title, "it waits for the terminal");
    }
    const bool is_kept =
        (stamp_is_good(&line->stamp) || list->source.records_directory) && !path_is_stdin(path);
    const struct job job = {
        .source = {.name = path},
        .engines =
            engines_or_exit(list->run, candidates_engines(&list->candidates, &entry->expected)),
        .parts = candidates_parts(&entry->expected, &list->run->read),
        .handler = is_kept ? &list->kept_handler : &list->handler,
        .data = &data,
    };
    pipeline_submit(list->run->pipeline, &job);
}

static bool take_line(void *context, const struct list_line *line)
{
    struct list *list = context;
    /* A list on standard input cannot have standard input as an entry. */
    const bool names_the_list = line->kind == LINE_ENTRY && source_is_stdin(&list->file.source) &&
                                path_is_stdin(line->entry.name);
    if (line_is_malformed(line->kind) || names_the_list)
        take_malformed(list, line->number, line->kind, line->text);
    else if (line->kind == LINE_ENTRY)
        take_entry(list, line);
    else if (line->kind == LINE_HEADER || line->kind == LINE_NOTE)
        list_take_header_or_note(&list->source, line);
    if (line->kind == LINE_HEADER)
        list->header_model = line->header.model;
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
    if (list->summary.is_binary && list->source.was_walked) {
        hint_exclude_binary(title);
        return;
    }
    if (list->summary.is_stamped && counts->of[VERDICT_MALFORMED] == 0) {
        message("%s: this kept list has no entries", quoted(title));
        return;
    }
    message("%s: no properly formatted checksum lines found", quoted(title));
    const struct parser parser = {.model = settings_chosen_model(list->run->settings)};
    struct expected_crc lone;
    if (list->summary.is_binary)
        message("%s: it is not text", quoted(title));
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
    if (list->respelled > 0)
        warning("%s: %" PRIu64 " listed %s found under another spelling", quoted(title),
                list->respelled, list->respelled == 1 ? "file was" : "files were");
    if (list->missed_non_utf8)
        hint_encoding(title, list->source.base.list_name);
    if (list->summary.foreign)
        warning("%s: it has lines with %s, which crcsum cannot check", quoted(title),
                list->summary.foreign);
    const struct bad_line *line = fatal_line(list);
    if (line)
        warning("%s: line %" PRIu64 " is not an entry that can be verified, so the list fails%s%s",
                quoted(title), line->number, line->text.size > 0 ? ": " : "",
                line->text.size > 0 ? hint_excerpt(line->text.data) : "");
}

static void conclude(const struct list *list, const struct verdict_counts *counts)
{
    const enum list_fault fault =
        verdicts_list_fault(counts, list->entries, &list->run->settings->verify, fatal_line(list));
    if (fault != LIST_SOUND)
        run_count_failure(list->run);
    if (fault == LIST_HAS_NO_ENTRY) {
        explain_no_entry(list, counts);
        return;
    }
    remark_on_lines(list);
    report_stray_stamps(list->file.title, list->summary.stray_stamps);
    report_list_warnings(counts);
    if (list->summary.is_stamped && list->summary.seal == SEAL_FITS && list->first_mismatch.data)
        advise_after_check(list->run->settings, &list->source, list->first_mismatch.data);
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
        take_malformed(list, list->summary.overlooked_entry, LINE_MALFORMED, "");
    const struct problem problem = result.problem;
    pipeline_drain(run->pipeline);
    if (is_problem(problem)) {
        run_line_error(run, list->file.title, problem.line, "%s",
                       problem.text ? problem.text : error_text(problem.error));
        return false;
    }
    const struct verdict_counts counts = verdicts_since(&run->counts, &before);
    conclude(list, &counts);
    if (list->out_of_bounds > 0) {
        run_count_failure(run);
        report_entries_outside(list->file.title, list->out_of_bounds,
                               list->bounds.own_directory ? "its own directory"
                                                          : "the directory of -C");
    }
    if (list->summary.seal != SEAL_FITS) {
        run_count_failure(run);
        advise_on_damaged_list(run->settings, &list->source, list->summary.seal,
                               "entries may be lost");
    }
    return list->summary.seal == SEAL_FITS &&
           (list->entries.all > 0 || list->first_malformed.number == 0);
}

void check_list(struct check *check, const struct source *source)
{
    struct run *run = check->run;
    struct list list = {
        .run = run,
        .check = check,
        .candidates = {.config = &run->settings->verify, .cache = &run->engines},
        .handler = {.report = report,
                    .context = &list,
                    .data_size = sizeof(struct job_data),
                    .find = find_other_spelling},
    };
    list.kept_handler = list.handler;
    list.kept_handler.needs_reading = is_safe_to_open;
    if (!list_file_open(&list.file, run, source->name)) {
        check->lists_are_whole = false;
        return;
    }
    list_source_init(&list.source, source, &list.file.input, settings_list_options(run->settings));
    int error = list_survey(&list.source);
    if (!error)
        error = bounds_start(&list.bounds, &list.source, run->settings->directories.count > 0);
    const bool is_whole =
        !error && copies_start_list(&check->copies, &list.source) && check_entries(&list);
    if (check->audit) {
        audit_ignore(check->audit, &list.file.input.status);
        audit_end_list(check->audit, &list.candidates);
        error = is_whole ? audit_obey_record(check->audit, &list.source) : error;
    }
    if (error)
        run_file_error(run, list.file.title, "%s", error_text(error));
    check->entries.all += list.entries.all;
    check->entries.selected += list.entries.selected;
    check->lists_are_whole &= is_whole && !error;

    bounds_free(&list.bounds);
    list_source_free(&list.source);
    buffer_free(&list.path);
    buffer_free(&list.first_mismatch);
    buffer_free(&list.first_malformed.text);
    buffer_free(&list.first_fatal.text);
    input_close(&list.file.input);
}
