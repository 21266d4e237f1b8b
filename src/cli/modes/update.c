/* --update: locks and reads a list, makes sure that it may be updated, and brings it up to date. */
#include "config.h"

#include "base/error.h"
#include "cli/interrupt.h"
#include "cli/modes/modes.h"
#include "cli/output/advice.h"
#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/output/report.h"
#include "cli/output/update_report.h"
#include "cli/sources/inputs.h"
#include "verify/update/observer.h"
#include "verify/update/probe.h"
#include "verify/update/store.h"

#include <signal.h>
#include <stdlib.h>

struct updating {
    struct run *run;
    const char *name;
    struct replacement file;
    struct input input;
    struct list_source source;
    struct location location;
    struct kept_list list;
    struct string_list paths; /* as they were given, in the list's arena */
    struct update update;
    const atomic_bool *is_cancelled;
};

static size_t count_paths_to_list(struct updating *updating)
{
    size_t count = 0;
    for (size_t i = 0; i < updating->paths.count; i++)
        count += replacement_owns(&updating->file, updating->paths.each[i]);
    return count;
}

static bool open_list(struct updating *updating, const struct source *list)
{
    static const struct read_config whole;
    struct run *run = updating->run;
    struct problem problem = {0};
    problem.error = run->settings->verify.dry_run
                        ? replacement_open_read_only(&updating->file, updating->name)
                        : replacement_lock(&updating->file, updating->name);
    if (!problem.error && updating->file.exists) {
        /* The list's own name only accepts an edit, and says nothing of where its files are. */
        if (count_paths_to_list(updating) == updating->paths.count)
            updating->source.options.names_start_here = false;
        problem.error = input_borrow(&updating->input, &whole, list, updating->file.fd);
        if (!problem.error)
            problem.error = list_survey(&updating->source);
        if (!problem.error)
            problem.error = location_find(&updating->location, &updating->source, false);
        if (!problem.error)
            problem = kept_list_read(&updating->list, &updating->source,
                                     updating->run->settings->verify.ignore_missing);
    }

    if (problem.error) {
        run_fail(run, updating->name, problem.error);
        hint_working_file(&updating->file, problem.error);
    } else if (problem.text) {
        run_line_error(run, updating->name, problem.line, "%s, so this file is left as it is",
                       problem.text);
    }
    return !is_problem(problem);
}

static void take_path(void *context, const struct source *source)
{
    struct updating *updating = context;
    string_list_add(&updating->paths, arena_copy(&updating->list.arena, span_of(source->name)));
}

/* Lost entries would be made again, from files that may have been damaged since. */
static bool is_whole_or_accepted(struct updating *updating)
{
    const struct settings *settings = updating->run->settings;
    const struct kept_list *list = &updating->list;
    const bool is_empty = updating->file.exists && list->version == 0 && list->entries.count == 0;
    if (list->seal == SEAL_FITS && !is_empty)
        return true;
    if (settings->verify.accepts && count_paths_to_list(updating) > 0)
        return true;
    run_count_failure(updating->run);
    advise_on_damaged_list(settings, &updating->source, &updating->location, list->seal,
                           "it is left as it is");
    return false;
}

static bool knows_its_files(struct updating *updating)
{
    struct run *run = updating->run;
    const struct list_source *source = &updating->source;
    const struct record *record = &source->record;
    const bool is_lost = updating->location.is_lost ||
                         (updating->location.is_away && !source->options.names_start_here);
    if (!is_lost &&
        (settings_name_inputs(run->settings) || (record->directory && record->paths.count > 0)))
        return true;
    run_count_failure(run);
    if (is_lost)
        advise_on_lost_files(run->settings, source);
    else
        report_lack_of_paths(updating->name, updating->file.exists ? record : NULL);
    return false;
}

/* From the wrong directory, every entry would seem gone, and every file new. */
static bool is_in_right_directory(struct updating *updating)
{
    struct list_base *base = &updating->source.base;
    const struct span place =
        base->recorded_directory ? buffer_span(&base->way) : base->own_directory;
    if (list_is_bound(&updating->source) || updating->list.format.layout == LAYOUT_SFV ||
        place.size == 0 || !probe_lies_in(&updating->list, base, place))
        return true;
    char *beside = path_resolve_directory(updating->name);
    const char *directory = base->recorded_directory ? base->recorded_directory
                            : beside                 ? beside
                                                     : "/";
    run_count_failure(updating->run);
    report_wrong_directory(updating->run->settings, directory, &updating->paths);
    free(beside);
    return false;
}

static void refuse_path(void *context, const char *path, int error)
{
    struct updating *updating = context;
    update_give_error(&updating->update, path, error);
    if (error == ERROR_OUTSIDE_RECORD)
        report_path_outside(updating->run->settings, updating->list.scope->directory, path);
}

static bool make_plan(struct updating *updating)
{
    const struct settings *settings = updating->run->settings;
    struct plan *plan = updating->update.plan;
    const struct update_request request = {
        .file = &updating->file,
        .paths = updating->paths,
        .walk = &settings->walk,
        .policy = &settings->verify,
        .has_paths = settings_name_inputs(settings),
        .refuse = refuse_path,
        .context = updating,
    };
    const int error =
        plan_make(plan, &updating->list, &updating->source, &updating->location, &request);
    if (error)
        run_fail(updating->run, updating->name, error);
    else if (plan->is_new_list)
        report_absolute_names(updating->name, &plan->scope.roots);
    return !error;
}

/* NULL, after the error, unless the files confirm one. */
static const struct crc_model *detect_model(struct updating *updating)
{
    struct run *run = updating->run;
    const struct model_probe probe = probe_model(&updating->list, run->pipeline);
    if (probe.lacked_engine)
        exit_without_engine(run);
    if (probe.model || *updating->is_cancelled)
        return probe.model;
    if (probe.files_read == 0 && updating->list.format.layout == LAYOUT_SFV)
        return crc_model_find("crc32");
    run_count_failure(run);
    report_unknown_model(updating->name, probe.files_read);
    return NULL;
}

/* By the header, else by -a, else by the tags, else by the files. */
static bool settle_model(struct updating *updating)
{
    struct run *run = updating->run;
    struct kept_list *list = &updating->list;
    const struct crc_model *chosen = settings_chosen_model(run->settings);
    if (!list->model && (chosen || list->entries.count == 0))
        list->model = run->settings->model;
    if (!list->model)
        list->model = list->format.layout == LAYOUT_TAGGED ? list->entries.each[0]->model
                                                           : detect_model(updating);
    if (!list->model)
        return false;

    const bool is_other = chosen && !models_equal(chosen, list->model);
    const bool has_its_width = list->width == 0 || list->width == list->model->width;
    if (!is_other && has_its_width && (list->model->name || list->format.layout != LAYOUT_TAGGED))
        return run_engines(run, list->model);
    run_count_failure(run);
    report_unfit_model(updating->name, list, is_other ? chosen : NULL);
    return false;
}

/* Returns 0 if the new list is in its place, else an error. */
static int replace_list(struct updating *updating, const struct row *rows)
{
    struct replacement *file = &updating->file;
    int error = store_list(&updating->list, rows, updating->update.policy, file);
    if (error)
        return error;
    report_lost_permissions(file);
    error = replacement_sync(file);
    if (error)
        run_file_error(
            updating->run, file->name,
            "the new list is in its place, but a power cut may bring back the old one: %s",
            error_text(error));
    return 0;
}

/*
 * A run that fails may be in the wrong directory, so it does not change where the list's files are.
 * The few files that --accept names would make a poor record for a list that has others.
 */
static bool settles_here(const struct updating *updating, bool has_failed)
{
    if (updating->list.scope->record.directory)
        return !has_failed;
    return !(updating->update.policy->accepts && updating->list.has_outsiders);
}

/*
 * Writes the list if it has changed, and only then tells of the changes. If only its notes have,
 * a disk that is read-only is no error. False if the entries could not be saved.
 */
static bool save_and_tell(struct updating *updating)
{
    struct update *update = &updating->update;
    struct kept_list *list = &updating->list;
    const bool had_record = list->scope->record.directory;
    const bool has_failed = update->has_failures || verdicts_failures(&updating->run->counts) > 0;
    guards_release(&update->guards, update->policy);
    plan_record(update->plan, settles_here(updating, has_failed));

    /* Paths without a file get a list too, but a path that is mistyped must not. */
    const bool is_new = list->version == 0 && list->entries.count == 0 && !has_failed;
    const bool must_write = update->changes_entries || list->had_duplicates || is_new ||
                            list->provisional.count > 0 || list->seal != SEAL_FITS;
    const bool writes =
        !update->policy->dry_run &&
        (must_write || ((had_record || !has_failed) && !store_has_same_notes(list)));
    if (!writes && !must_write && !update->has_failures)
        return true;
    struct row *rows = kept_list_rows(list);
    const int error = writes ? replace_list(updating, rows) : 0;
    const bool is_lost = error && (must_write || updating->file.survivor);
    if (is_lost) {
        run_count_failure(updating->run);
        report_failed_save(&updating->file, error);
        hint_working_file(&updating->file, error);
    } else if (error) {
        remark("%s: the entries are up to date, but the list could not be rewritten: %s",
               quoted(updating->name), error_text(error));
    }
    update_tell(update, rows, is_lost ? UPDATE_NOT_SAVED : UPDATE_SAVED);
    if (writes && !error && had_record)
        report_new_record(updating->name, update->plan, updating->location.is_away && !has_failed);
    free(rows);
    return !is_lost;
}

static void stop_early(struct updating *updating, const struct entry_array *cached)
{
    struct row *rows = kept_list_rows(&updating->list);
    update_tell(&updating->update, rows, UPDATE_INTERRUPTED);
    free(rows);
    const bool is_dry_run = updating->update.policy->dry_run;
    const int error = is_dry_run ? 0 : store_cache(&updating->list, cached, &updating->file);
    if (error)
        run_file_error(updating->run, updating->name,
                       "interrupted, and what has been read could not be saved: %s",
                       error_text(error));
    else
        run_file_error(updating->run, updating->name, "interrupted%s",
                       is_dry_run ? "" : "; the next update goes on from here");
}

static void update_list(struct updating *updating)
{
    struct run *run = updating->run;
    struct update *update = &updating->update;
    struct observer observer = {
        .update = update,
        .list = &updating->list,
        .file = &updating->file,
        .pipeline = run->pipeline,
        .is_cancelled = updating->is_cancelled,
    };
    report_stray_stamps(updating->name, updating->list.stray_stamps);
    guards_start(&update->guards, &updating->list, update->plan->list_directory);
    run->skipped_links = observe(&observer);
    const bool was_interrupted = *updating->is_cancelled;
    update_decide(update);
    if (was_interrupted)
        stop_early(updating, &observer.cache.lines.entries);
    cache_free(&observer.cache);
    if (was_interrupted || !save_and_tell(updating))
        return;
    if (!update->policy->dry_run)
        replacement_remove_cache(&updating->file);
    run->counts.of[VERDICT_ERROR] +=
        advise_on_guarded_sites(run->settings, &updating->source, update);
    hint_column(&updating->list);
    if (verdicts_failures(&run->counts) > 0)
        advise_after_update(run->settings, &updating->source, update);
    report_update(update, &run->counts);
}

void run_update(struct run *run)
{
    static struct plan plan; /* the thread that counts the total may outlast this function */
    const struct settings *settings = run->settings;
    struct updating updating = {
        .run = run,
        .name = settings->verify.list_to_update,
        .list = {.engines = &run->engines,
                 .scope = &plan.scope,
                 .roots = &plan.scope.roots,
                 .format = settings->format},
        .is_cancelled = interrupt_catch(),
    };
    updating.update = (struct update){
        .list = &updating.list,
        .plan = &plan,
        .title = updating.name,
        .policy = &settings->verify,
        .sink = {.take = run_verdict, .context = run},
    };
    const struct source list = {.name = updating.name};
    list_source_init(&updating.source, &list, &updating.input, settings_list_options(settings));
    run->read.is_cancelled = updating.is_cancelled;
    /* A write then fails, and the working files are removed. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);

    for_each_operand(run, take_path, &updating);
    if (open_list(&updating, &list) && is_whole_or_accepted(&updating) &&
        knows_its_files(&updating) && is_in_right_directory(&updating) && make_plan(&updating)) {
        run_start_progress(run, &plan.scope);
        if (settle_model(&updating))
            update_list(&updating);
    }
    replacement_free(&updating.file);
    guards_free(&updating.update.guards);
    location_free(&updating.location);
    free(updating.paths.each);
    list_source_free(&updating.source);
    kept_list_free(&updating.list);
    interrupt_obey();
}
