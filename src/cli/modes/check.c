/* --check: verifies each list, and then audits the trees. */
#include "config.h"

#include "base/clock.h"
#include "cli/modes/check_list.h"
#include "cli/modes/modes.h"
#include "cli/output/commands.h"
#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/output/report.h"
#include "cli/sources/inputs.h"

#include <unistd.h>

static void take_list(void *context, const struct source *source)
{
    struct check *check = context;
    const uint64_t failures = verdicts_failures(&check->run->counts);
    check_list(check, source);
    if (check->run->settings->recursive && verdicts_failures(&check->run->counts) > failures)
        buffer_add(&check->failed_lists, source->name, strlen(source->name) + 1);
}

/* Among many lists, the warnings of those that have failed scroll away. */
static void name_failed_lists(const struct check *check)
{
    const struct buffer *names = &check->failed_lists;
    for (size_t at = 0; at < names->size; at += strlen(names->data + at) + 1)
        warning("%s: this list has failed", quoted(names->data + at));
}

static void finish_audit(struct check *check)
{
    struct run *run = check->run;
    struct stat output;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &output) == 0)
            audit_ignore(check->audit, &output);
    if (check->lists_are_whole)
        run->skipped_links += audit_walk(check->audit, &run->settings->walk);
    const bool covers_an_entry = audit_covers_an_entry(check->audit);
    audit_finish(check->audit);
    if (!check->lists_are_whole) {
        warning("audit: called off, since a list could not be read");
        return;
    }
    check->has_audited = true;
    if (!check_shows_total(check))
        report_audit(&run->counts);
    const struct string_list *roots = &run->settings->verify.audit_roots;
    if (!covers_an_entry)
        run_error(
            run,
            "audit: no entry lies under %s%s, so no file there was verified. To check a copy, "
            "give -C the directory that the list's names are to start from; absolute names "
            "never lead to a copy",
            quoted(roots->each[0]), roots->count > 1 ? " or the other directories" : "");
}

static void finish_selection(const struct check *check)
{
    const struct roots *paths = &check->selection.paths;
    for (size_t i = 0; i < paths->count; i++)
        if (selection_lacks_entries(&check->selection, &paths->each[i]))
            run_file_error(check->run, paths->each[i].path, "--only: no entry lies at or below it");
    check->run->may_verify_nothing = check->entries.all > 0 && check->entries.selected == 0;
}

static void show_total(struct check *check)
{
    const struct run *run = check->run;
    const struct check_total total = {
        .bytes = run->bytes_read,
        .nanoseconds = clock_nanoseconds() - check->start,
        .directory = command_directory(run->settings, buffer_string(&check->directory)),
        .is_audit = check->has_audited,
    };
    report_total(&run->counts, &total);
}

static void check_all(struct check *check)
{
    struct run *run = check->run;
    const struct string_list *roots = &run->settings->verify.audit_roots;
    if (roots->count > 0)
        check->audit = audit_create(roots, run->pipeline,
                                    (struct verdict_sink){.take = run_verdict, .context = run});
    for_each_source(run, take_list, check);
    if (check->audit)
        finish_audit(check);
    finish_selection(check);
    if (!check->lists_are_whole && !run->settings->recursive)
        hint_directories(run->settings);
    run_report_skipped_links(run);
    name_failed_lists(check);
    if (check_shows_total(check))
        show_total(check);
}

void run_check(struct run *run)
{
    struct check check = {
        .run = run,
        .copies.run = run,
        .explainer.run = run,
        .lists_are_whole = true,
        .start = clock_nanoseconds(),
    };
    const int error = selection_start(&check.selection, &run->settings->verify);
    if (error)
        run_file_error(run, ".", "--only: %s", error_text(error));
    else
        check_all(&check);
    selection_free(&check.selection);
    explainer_free(&check.explainer);
    buffer_free(&check.failed_lists);
    buffer_free(&check.directory);
    copies_free(&check.copies);
}
