/* --update: locks and reads a list, makes sure that it may be updated, and brings it up to date. */
#include "config.h"

#include "base/error.h"
#include "cli/interrupt.h"
#include "cli/modes/modes.h"
#include "cli/modes/saver.h"
#include "cli/output/advice.h"
#include "cli/output/hints.h"
#include "cli/output/report.h"
#include "cli/output/update_report.h"
#include "cli/sources/inputs.h"
#include "verify/home.h"
#include "verify/update/observe.h"
#include "verify/update/probe.h"

#include <signal.h>
#include <stdlib.h>

struct updating {
    struct run *run;
    const char *name;
    struct replacement file;
    struct input input;
    struct list_source source;
    struct kept_list list;
    struct string_list paths; /* as they were given, in the list's arena */
    struct table names;       /* of the entries; it is filled when it is first needed */
    struct plan *plan;
    struct update update;
    struct saver saver;
    atomic_bool *is_cancelled;
};

static bool is_list(void *context, const char *path)
{
    return replacement_owns(&((struct updating *)context)->file, path);
}

static size_t count_paths_to_list(struct updating *updating)
{
    size_t count = 0;
    for (size_t i = 0; i < updating->paths.count; i++)
        count += is_list(updating, updating->paths.each[i]);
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
    const bool is_empty = updating->file.exists && list->version == 0 && list->old.count == 0;
    if (list->seal == SEAL_FITS && !is_empty)
        return true;
    if (settings->verify.accepts && count_paths_to_list(updating) > 0)
        return true;
    run_count_failure(updating->run);
    advise_on_damaged_list(settings, &updating->source, list->seal, "it is left as it is");
    return false;
}

static bool knows_its_files(struct updating *updating)
{
    struct run *run = updating->run;
    const struct list_source *source = &updating->source;
    const struct record *record = &source->record;
    const bool is_lost = (list_is_bound(source) && source->directory_error) ||
                         (!source->options.names_start_here && home_is_elsewhere(source));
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
        report_path_outside(updating->run->settings, updating->plan->scope.directory, path);
}

/* Until the entries have their roots, each one's subpath is its name. */
static bool has_entry(void *context, const char *name)
{
    struct updating *updating = context;
    const struct entry_array *old = &updating->list.old;
    const bool is_filled = updating->names.count > 0;
    for (size_t i = 0; !is_filled && i < old->count; i++) {
        const char *listed =
            path_without_dots(buffer_set(&updating->list.name, old->each[i]->subpath));
        table_add(&updating->names, listed, strlen(listed), 0);
    }
    return table_find(&updating->names, name, strlen(name));
}

static bool make_plan(struct updating *updating)
{
    struct kept_list *list = &updating->list;
    const struct update_request request = {
        .list_directory = updating->file.directory.data,
        .paths = updating->paths,
        .walk = &updating->run->settings->walk,
        .policy = &updating->run->settings->verify,
        .is_sfv = list->format.layout == LAYOUT_SFV,
        .is_new_list = list->old.count == 0 && !updating->source.record.directory,
        .has_paths = settings_name_inputs(updating->run->settings),
        .is_list = is_list,
        .has_entry = has_entry,
        .refuse = refuse_path,
        .context = updating,
    };
    const int error = plan_make(updating->plan, &updating->source, &request);
    table_free(&updating->names);
    if (error) {
        run_fail(updating->run, updating->name, error);
        return false;
    }
    kept_list_assign_roots(list, &updating->source);
    plan_take_spellings(updating->plan);
    if (list->far_name)
        plan_take_far_entry(updating->plan, list->far_name);
    if (request.is_new_list)
        report_absolute_names(updating->name, list->roots);
    return true;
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
    if (!list->model && (chosen || list->old.count == 0))
        list->model = run->settings->model;
    if (!list->model)
        list->model = list->format.layout == LAYOUT_TAGGED ? list->old.each[0]->model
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

/* A run that fails may be in the wrong place, so it does not change where the list's files are. */
static void save_record(struct updating *updating, bool had_record)
{
    const bool has_failed = verdicts_failures(&updating->run->counts) > 0;
    if (updating->run->settings->verify.dry_run || (has_failed && !had_record))
        return;
    if (!has_failed && had_record)
        plan_record_directory(updating->plan);
    if (saver_save_notes(&updating->saver) && had_record)
        report_new_record(updating->name, updating->plan);
}

static void update_list(struct updating *updating)
{
    struct run *run = updating->run;
    struct saver *saver = &updating->saver;
    const struct verify_config *policy = &run->settings->verify;
    const bool had_record = updating->plan->scope.record.directory;
    report_stray_stamps(updating->name, updating->list.stray_stamps);
    saver_start(saver);
    /* The few files that --accept names would make a poor record for a list that has others. */
    if (!had_record && !(policy->accepts && updating->list.has_outsiders))
        plan_record_directory(updating->plan);

    const struct observer_config config = {
        .pipeline = run->pipeline,
        .plan = updating->plan,
        .is_cancelled = updating->is_cancelled,
        .list_file = &updating->file,
        .after_file = saver_save_if_due,
        .context = saver,
    };
    run->skipped_links = update_observe(&updating->update, &config);
    const bool was_cancelled = *updating->is_cancelled;
    saver_save(saver, was_cancelled ? UPDATE_UNFINISHED : UPDATE_FINISHED);
    if (saver->has_failed)
        return;
    if (was_cancelled) {
        run_file_error(run, updating->name, "interrupted%s",
                       policy->dry_run ? "" : "; the next update goes on from here");
        return;
    }
    run->counts.of[VERDICT_ERROR] +=
        advise_on_emptied_places(run->settings, &updating->source, &updating->list);
    save_record(updating, had_record);
    hint_column(&updating->list);
    if (verdicts_failures(&run->counts) > 0)
        advise_after_update(run->settings, &updating->source, &updating->update);
    report_update(&updating->update, &run->counts);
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
        .plan = &plan,
        .is_cancelled = interrupt_catch(),
    };
    updating.update = (struct update){
        .list = &updating.list,
        .title = updating.name,
        .policy = &settings->verify,
        .sink = {.take = run_verdict, .context = run},
    };
    updating.saver = (struct saver){
        .run = run,
        .update = &updating.update,
        .plan = &plan,
        .file = &updating.file,
        .is_cancelled = updating.is_cancelled,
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
        run_start_progress(run, &plan);
        if (settle_model(&updating))
            update_list(&updating);
    }
    replacement_free(&updating.file);
    saver_free(&updating.saver);
    free(updating.paths.each);
    list_source_free(&updating.source);
    kept_list_free(&updating.list);
    interrupt_obey();
}
