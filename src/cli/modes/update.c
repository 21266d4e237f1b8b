/* --update: locks a list, brings it up to date, and saves it on the way and at the end. */
#include "config.h"

#include "verify/update/update.h"

#include "base/clock.h"
#include "base/error.h"
#include "cli/modes/modes.h"
#include "cli/output/output.h"
#include "cli/output/progress.h"
#include "cli/output/quote.h"
#include "cli/output/report.h"
#include "cli/sources/inputs.h"
#include "os/replacement.h"
#include "verify/update/renames.h"

#include <signal.h>
#include <stdlib.h>

enum {
    SECONDS_BETWEEN_SAVES = 60
};

struct updating {
    struct run *run;
    const char *name;
    struct replacement file;
    struct kept_list list;
    struct update update;
    uint64_t last_save;
    bool cannot_save;
};

static atomic_bool is_cancelled;
static volatile sig_atomic_t cancelling_signal;

static void cancel(int signal_number)
{
    cancelling_signal = signal_number;
    is_cancelled = true;
}

/* A second signal ends the run at once. One that is ignored stays so. */
static void cancel_on(int signal_number)
{
    struct sigaction action;
    if (sigaction(signal_number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = cancel, .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    sigaction(signal_number, &action, NULL);
}

static int write_list(struct updating *updating, struct kept_entry *const *ordered, bool is_final)
{
    int error = replacement_begin(&updating->file);
    if (!error)
        error = kept_list_write(&updating->list, ordered, is_final, updating->file.temporary_fd);
    return error ? error : replacement_commit(&updating->file);
}

/* Changes are reported only once they are saved. If they cannot be, there is no point in going on.
 */
static void save(struct updating *updating, enum save_kind kind)
{
    struct kept_list *list = &updating->list;
    if (updating->cannot_save)
        return;
    const bool is_settled = kind == SAVE_FINAL || renames_withhold_suspects(list);
    struct kept_entry **ordered = is_settled ? kept_list_ordered(list) : NULL;
    int error = ordered ? 0 : ENOMEM;
    if (!error && list->has_changed)
        error = write_list(updating, ordered, kind == SAVE_FINAL);
    if (error) {
        run_error(updating->run, updating->name, 0, "cannot write the new list: %s",
                  error_text(error));
        updating->cannot_save = true;
        is_cancelled = true;
    } else {
        update_give_verdicts(&updating->update, ordered, kind);
    }
    list->has_changed = false;
    updating->last_save = clock_nanoseconds();
    free(ordered);
}

static void save_if_due(void *context)
{
    struct updating *updating = context;
    if ((clock_nanoseconds() - updating->last_save) / NANOSECONDS_PER_SECOND >=
        SECONDS_BETWEEN_SAVES)
        save(updating, SAVE_WHILE_WALKING);
}

static void take_verdict(void *context, const struct verdict *verdict)
{
    run_verdict(((struct updating *)context)->run, verdict);
}

static void add_root(void *context, const struct source *source)
{
    struct updating *updating = context;
    const int error = roots_add(&updating->list.roots, source->name);
    if (error)
        run_fail(updating->run, source->name, error);
}

/* The layout decides where the names start from, so it is needed before the roots are. */
static bool read_list(struct updating *updating, struct list_source *source, struct input *input)
{
    struct run *run = updating->run;
    struct kept_list *list = &updating->list;
    list->format = run->settings->format;
    const enum layout found = source ? list_scan_layout(source) : LAYOUT_UNDECIDED;
    const bool is_sfv = (found == LAYOUT_UNDECIDED ? list->format.layout : found) == LAYOUT_SFV;
    struct buffer base = {0};
    buffer_printf(&base, "%.*s.", is_sfv ? (int)path_directory_size(updating->name) : 0,
                  updating->name);
    struct list_problem problem = {roots_start(&list->roots, output_string(&base), is_sfv)};
    buffer_free(&base);
    if (!problem.error) {
        for_each_operand(run, add_root, updating);
        problem = kept_list_read(list, source, input);
    }
    if (problem.error)
        run_fail(run, updating->name, problem.error);
    else if (problem.text)
        run_error(run, updating->name, problem.line, "%s, so this file is left as it is",
                  problem.text);
    return !problem.error && !problem.text;
}

static bool open_list(struct updating *updating)
{
    const struct settings *settings = updating->run->settings;
    const int error = replacement_lock(&updating->file, updating->name);
    if (error) {
        run_fail(updating->run, updating->name, error);
        return false;
    }
    if (updating->file.fd < 0)
        return read_list(updating, NULL, NULL);
    struct list_file file;
    if (!list_file_open(&file, updating->run, updating->name))
        return false;
    struct list_source source = {&file.input, settings_chosen_model(settings),
                                 settings->format.line_end == '\0'};
    list_base_start(&source.base, updating->name, true);
    const bool ok = read_list(updating, &source, &file.input);
    list_base_free(&source.base);
    input_close(&file.input);
    return ok;
}

/* By the header, else by the tags, else by -a, else by the files. */
static bool settle_model(struct updating *updating)
{
    struct run *run = updating->run;
    struct kept_list *list = &updating->list;
    const struct crc_model *chosen = settings_chosen_model(run->settings);
    if (!list->model && list->old.count > 0 && list->format.layout == LAYOUT_TAGGED && !chosen)
        list->model = list->old.each[0]->model;
    if (!list->model)
        list->model = chosen || list->old.count == 0
                          ? run->settings->model
                          : update_detect_model(&updating->update, &run->settings->verify);
    if (!list->model && list->format.layout == LAYOUT_SFV)
        list->model = crc_model_find("crc32");
    if (run->engines.refused)
        run_require(run, NULL);

    if (!list->model)
        run_error(
            run, updating->name, 0,
            "not one of its files can be read, so its algorithm is unknown and it is left as it "
            "is; if they are really gone or have moved, give -a");
    else if (chosen && !models_equal(chosen, list->model))
        run_error(run, updating->name, 0, "its algorithm is %s, but the --algorithm is %s",
                  model_title(list->model), model_title(chosen));
    else if (list->format.layout == LAYOUT_TAGGED && !list->model->name)
        run_error(run, updating->name, 0, "its lines are tagged, and a custom CRC has no tag");
    else
        return run_engines(run, list->model);
    return false;
}

static void finish(struct updating *updating)
{
    if (is_cancelled) {
        save(updating, SAVE_CANCELLED);
        if (!updating->cannot_save)
            run_error(updating->run, updating->name, 0,
                      "interrupted; the next update goes on from here");
        return;
    }
    if (!renames_find(&updating->list)) {
        run_fail(updating->run, updating->name, ENOMEM);
        return;
    }
    const struct root *emptied = update_emptied_root(&updating->update);
    if (emptied) {
        run_error(
            updating->run, emptied->path, 0,
            "every listed file here has vanished, as on a disk that is not mounted, so the list "
            "is left as it is; to remove their entries, update the directory above, or this one "
            "alone with --exclude='*'");
        return;
    }
    save(updating, SAVE_FINAL);
    if (!updating->cannot_save)
        report_update(&updating->run->counts, updating->update.unchanged);
}

void run_update(struct run *run)
{
    struct walk_config walk = run->settings->walk;
    walk.is_cancelled = run->read.is_cancelled = &is_cancelled;
    struct updating updating = {run, run->settings->verify.list_to_update,
                                .last_save = clock_nanoseconds()};
    signal(SIGXFSZ, SIG_IGN); /* a write then fails, and the temporary file is removed */
    cancel_on(SIGINT);
    cancel_on(SIGTERM);

    if (open_list(&updating)) {
        updating.update = (struct update){
            &updating.list, updating.name,
            run->pipeline,  &run->engines,
            &walk,          {take_verdict, &updating},
            save_if_due,    {updating.name, updating.file.path.data, updating.file.temporary.data}};
        if (settle_model(&updating) && !is_cancelled) {
            update_compare(&updating.update);
            /* A path that is mistyped must not make an empty list. */
            if (updating.list.added.count + updating.list.old.count > 0 ||
                verdicts_failures(&run->counts) == 0)
                finish(&updating);
        }
    }
    buffer_free(&updating.update.path);
    replacement_free(&updating.file);
    kept_list_free(&updating.list);
    if (cancelling_signal) {
        output_flush();
        progress_suspend();
        raise((int)cancelling_signal);
    }
}
