/* Submits a job for each entry, and turns its result into a verdict and hints. */
#include "config.h"

#include "cli/modes/check_entry.h"

#include "base/error.h"
#include "base/utf8.h"
#include "cli/output/commands.h"
#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "verify/update/decide.h"

#include <unistd.h>

struct job_data {
    struct expected_crc expected;
    size_t base_size;
    bool any_case;
    bool lacks_name;
    bool is_vouched_for; /* see struct verdict */
    struct stamp stamp;
    struct location *location; /* if the list knows its home; otherwise NULL */
};

static int find_other_spelling(void *context, const struct job *job, char **path)
{
    struct entry_checker *checker = context;
    const struct job_data *data = job->data;
    return name_match(&checker->source->base.matcher, job->source.name, data->base_size,
                      data->any_case, path);
}

/* A kept list has only regular files, and opening a FIFO would wait for good. */
static bool is_safe_to_open(const struct job *job, const char *path, const struct input *input)
{
    const struct job_data *data = job->data;
    return (S_ISREG(input->status.st_mode) || S_ISDIR(input->status.st_mode)) &&
           (!data->location || location_allows(data->location, path, input->is_link));
}

/* Whether the file that was read may answer for this entry. */
static bool owns_its_file(struct entry_checker *checker, const struct job *job,
                          const struct result *result)
{
    const char *name = job->source.name;
    struct spellings *spellings = &checker->source->spellings;
    if (!result->found_path) {
        if (!list_can_rescan(checker->source) && !result->error &&
            !spellings_add_exact(spellings, name))
            run_file_error(checker->check->run, name,
                           "this file was taken for an earlier entry in another spelling, so that "
                           "entry's own file is missing");
        return true;
    }
    const int error = list_gather_names(checker->source);
    if (error)
        run_fail(checker->check->run, checker->title, error);
    return spellings_add_other(spellings, name, result->found_path);
}

static void note_missing(struct entry_checker *checker, const char *name)
{
    checker->missed_non_utf8 |= !utf8_is_valid(name, strlen(name));
    copies_take_missing(&checker->check->copies, name);
}

/* 7-Zip lists a directory as "00000000  name/", which says only that it is there. */
static bool is_listed_directory(const struct verdict *verdict)
{
    return verdict->error == EISDIR && verdict->expected.crc == 0 &&
           !verdict->path[path_directory_size(verdict->path)];
}

static struct name_rules rules_of(const struct job *job)
{
    const struct job_data *data = job->data;
    return (struct name_rules){
        .directory = span_at(job->source.name, data->base_size),
        .any_case = data->any_case,
    };
}

/* A kept list has no columns. */
static bool has_column(struct entry_checker *checker, const struct job *job)
{
    const struct name_rules rules = rules_of(job);
    return job->handler != &checker->kept_handler &&
           list_name_has_column(checker->source, job->source.name + rules.directory.size, rules);
}

/* For a missing file of another program's list. Returns whether there was a hint. */
static bool hint_at_name(struct entry_checker *checker, const struct job *job)
{
    const struct job_data *data = job->data;
    const char *name = job->source.name + data->base_size;
    if (has_column(checker, job)) {
        warning("%s: %s", quoted(name), error_text(ERROR_EXTRA_COLUMN));
        return true;
    }
    const char *base = list_find_base_name(checker->source, name, rules_of(job));
    if (!base)
        return false;
    struct buffer path = {0};
    list_base_path(base, rules_of(job), &path);
    warning("%s: a file here has that base name; to check it: %s", quoted(name),
            command_expect(checker->check->run->settings, &data->expected, buffer_string(&path)));
    buffer_free(&path);
    return true;
}

static void note_first_mismatch(struct entry_checker *checker, const struct job *job,
                                const char *path)
{
    const struct job_data *data = job->data;
    buffer_set(&checker->first_mismatch, span_of(path));
    if (data->expected.model == settings_chosen_model(checker->check->run->settings))
        checker->guessed = job->engines;
}

static void report(void *context, const struct job *job, const struct result *result)
{
    static const struct result no_file = {.error = ENOENT};
    static const struct result not_regular = {.error = ERROR_NOT_REGULAR};
    static const struct result extra_column = {.error = ERROR_EXTRA_COLUMN};
    struct entry_checker *checker = context;
    const struct job_data *data = job->data;
    const char *path = job_path(job, result);
    if (data->location && !result->was_read &&
        !location_allows(data->location, path, path_is_link(path))) {
        checker->out_of_bounds++; /* they all get one message */
        return;
    }
    const bool ignores_missing = checker->check->run->settings->verify.ignore_missing;
    if (path_is_absent(result->error) && ignores_missing && has_column(checker, job))
        result = &extra_column; /* or the file that is meant would pass unread */
    else if (!result->error && !result->was_read)
        result = &not_regular;
    else if (!owns_its_file(checker, job, result))
        result = &no_file;
    checker->respelled += result->found_path != NULL;
    const bool is_missing = path_is_absent(result->error);
    if (is_missing)
        note_missing(checker, job->source.name + data->base_size);
    const size_t hidden_size =
        checker->source->was_walked || list_is_bound(checker->source) ? 0 : data->base_size;
    if (checker->check->audit && is_missing) {
        audit_add_missing(checker->check->audit, job->source.name, hidden_size, &data->expected);
        return;
    }
    if (checker->check->audit)
        audit_add_listed(checker->check->audit, path);

    struct verdict verdict = candidates_judge(&checker->candidates, &data->expected, job, result);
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
    verdict.list = checker->title;
    run_verdict(checker->check->run, &verdict);
    if (verdict_kind_fails(verdict.kind) && path_is_stdin(job->source.name))
        hint_standard_input(checker->title, "it has failed");
    else if (verdict_kind_fails(verdict.kind) && is_missing && data->lacks_name)
        hint_expect(checker->title, &data->expected.value);
    else if (verdict_kind_fails(verdict.kind) && is_missing && !checker->has_hinted_at_name &&
             job->handler != &checker->kept_handler)
        checker->has_hinted_at_name = hint_at_name(checker, job);
    if (verdict_kind_is_mismatch(verdict.kind) &&
        path_leads_to(path, file_id_of(&checker->source->input->status))) {
        warning("%s: the list names itself, and no list can hold its own CRC; delete that line",
                quoted(checker->title));
        return;
    }
    if (verdict_kind_is_mismatch(verdict.kind) && !checker->first_mismatch.data)
        note_first_mismatch(checker, job, path);
    explain_verdict(&checker->check->explainer, &verdict, &checker->candidates, job, result);
}

static bool is_vouched_for(const struct entry_checker *checker, const struct list_line *line)
{
    const struct expected_crc *expected = &line->entry.expected;
    return stamp_is_good(&line->stamp) && checker->header_model && expected->model &&
           !expected->value.little_endian &&
           (line->entry.is_tagged || models_equal(expected->model, checker->header_model));
}

void entry_checker_take(struct entry_checker *checker, const struct list_line *line)
{
    const struct entry *entry = &line->entry;
    const struct name_rules rules = list_rules_for(checker->source, line->layout, entry);
    const struct job_data data = {
        .expected = entry->expected,
        .base_size = list_base_path(entry->name, rules, &checker->path),
        .any_case = rules.any_case,
        .lacks_name = entry->lacks_name,
        .is_vouched_for = is_vouched_for(checker, line),
        .stamp = line->stamp,
        .location = list_knows_home(checker->source) ? &checker->location : NULL,
    };
    const char *path = buffer_string(&checker->path);
    checker->entries.all++;
    if (!selection_has(&checker->check->selection, path, entry->name)) {
        if (checker->check->audit)
            audit_add_listed(checker->check->audit, path);
        return;
    }
    checker->entries.selected++;
    if (!data.location && list_name_may_leave(checker->source, entry->name) &&
        !location_allows(&checker->location, path, false)) {
        run_verdict(checker->check->run, &(struct verdict){.kind = VERDICT_UNREADABLE,
                                                           .path = path,
                                                           .list = checker->title,
                                                           .error = ERROR_OUTSIDE_DIRECTORY});
        return;
    }
    copies_take_entry(&checker->check->copies, path, entry->name);
    if (path_is_stdin(path) && isatty(STDIN_FILENO)) {
        pipeline_drain(checker->check->run->pipeline);
        hint_standard_input(checker->title, "it waits for the terminal");
    }
    const bool is_kept =
        (stamp_is_good(&line->stamp) || checker->source->record.directory) && !path_is_stdin(path);
    const struct job job = {
        .source = {.name = path},
        .engines = engines_or_exit(checker->check->run,
                                   candidates_engines(&checker->candidates, &entry->expected)),
        .parts = candidates_parts(&entry->expected, &checker->check->run->read),
        .handler = is_kept ? &checker->kept_handler : &checker->handler,
        .data = &data,
    };
    pipeline_submit(checker->check->run->pipeline, &job);
}

void entry_checker_init(struct entry_checker *checker, struct check *check,
                        struct list_source *source, const char *title)
{
    *checker = (struct entry_checker){
        .check = check,
        .source = source,
        .title = title,
        .candidates = {.config = &check->run->settings->verify, .cache = &check->run->engines},
        .handler = {.report = report,
                    .context = checker,
                    .data_size = sizeof(struct job_data),
                    .find = find_other_spelling},
    };
    checker->kept_handler = checker->handler;
    checker->kept_handler.needs_reading = is_safe_to_open;
}

void entry_checker_free(struct entry_checker *checker)
{
    location_free(&checker->location);
    buffer_free(&checker->path);
    buffer_free(&checker->first_mismatch);
}
