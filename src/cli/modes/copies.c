/* Looks for a list's files in the places where another copy of them may lie. */
#include "config.h"

#include "cli/modes/copies.h"

#include "cli/output/advice.h"
#include "cli/output/commands.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "os/directory.h"

#include <stdlib.h>

enum {
    MOST_SOUGHT = 32 /* for a mere warning, so that it costs a long list nothing */
};

static bool find_below(const char *directory, const char *name, struct file_id *id)
{
    struct buffer path = {0};
    path_append(&path, directory);
    path_append(&path, name);
    const bool exists = path_find_id(buffer_string(&path), id);
    buffer_free(&path);
    return exists;
}

/* Looks whether the other directory holds the top of a name, as another file than is being read. */
static void seek_top(struct copies *copies, const char *path, const char *name)
{
    const struct span top = path_top(name);
    if (*name == '/' || spans_equal(top, buffer_span(&copies->last_top)))
        return;
    copies->sought++;
    struct file_id theirs;
    if (!find_below(copies->other, buffer_set(&copies->last_top, top), &theirs))
        return;
    struct buffer own = {0};
    struct file_id ours;
    if (find_below(".", buffer_set(&own, span_at(path, strlen(path) - strlen(name) + top.size)),
                   &ours))
        copies->is_in_both |= !file_id_equal(ours, theirs);
    else
        copies->is_only_in_other = true;
    buffer_free(&own);
}

static bool is_in_other(const struct copies *copies)
{
    return copies->is_in_both || copies->is_only_in_other;
}

static bool seek_any_top(void *context, const char *path, const char *name)
{
    seek_top(context, path, name);
    return !is_in_other(context);
}

/* `crcsum -c backup/KEPT` and `cd backup; crcsum -c ../KEPT` both occur, and mean the opposite. */
static bool is_unambiguous(struct copies *copies)
{
    const struct settings *settings = copies->run->settings;
    const struct list_base *base = &copies->source->base;
    const bool is_empty = directory_is_empty("."); /* as a backup that was never made is */
    const int error = is_empty ? 0 : list_scan_paths(copies->source, seek_any_top, copies);
    if (error)
        run_fail(copies->run, base->list_name, error);
    if (error || (!is_empty && !is_in_other(copies)))
        return !error;
    run_file_error(
        copies->run, base->list_name,
        "the list's files are in %s, but %s%s%s, so say which to check",
        quoted(base->recorded_directory),
        is_empty ? "this empty directory may be the backup that you mean" : "there is a ",
        is_empty ? "" : always_quoted(copies->last_top.data), is_empty ? "" : " here too");
    message("to check the list's own: %s",
            command_check_in(settings, base->recorded_directory, base->list_name));
    message("to check those here: %s", command_check_in(settings, copies->other, base->list_name));
    return false;
}

/* From malloc, or NULL. */
static char *find_other_directory(const struct list_source *source)
{
    if (source->was_walked)
        return NULL;
    if (list_starts_elsewhere(source))
        return path_resolve(".");
    const bool may_lie_beside = !source->records_directory && source->base.own_directory.size > 0;
    return may_lie_beside ? path_resolve_directory(source->base.list_name) : NULL;
}

bool copies_start_list(struct copies *copies, struct list_source *source,
                       const struct location *location)
{
    if (location->is_lost && source->layout != LAYOUT_SFV) {
        run_count_failure(copies->run);
        advise_on_lost_files(copies->run->settings, source);
        return false;
    }
    free(copies->other);
    copies->other = find_other_directory(source);
    copies->source = source;
    copies->sought = 0;
    copies->last_top.size = 0;
    copies->is_in_both = copies->is_only_in_other = false;
    const bool may_be_either =
        copies->other && list_is_bound(source) && source->layout != LAYOUT_SFV;
    return !may_be_either || is_unambiguous(copies);
}

void copies_take_entry(struct copies *copies, const char *path, const char *name)
{
    if (copies->other && copies->sought < MOST_SOUGHT / 2 &&
        copies->run->settings->directories.count == 0 && !list_starts_elsewhere(copies->source))
        seek_top(copies, path, name);
}

void copies_take_missing(struct copies *copies, const char *name)
{
    struct file_id id;
    if (copies->other && *name != '/' && !copies->is_only_in_other &&
        copies->sought++ < MOST_SOUGHT)
        copies->is_only_in_other = find_below(copies->other, name, &id);
}

void copies_end_list(struct copies *copies, bool has_failed)
{
    const struct settings *settings = copies->run->settings;
    const char *list = copies->source->base.list_name;
    if (!is_in_other(copies))
        return;
    const char *command = list_starts_elsewhere(copies->source)
                              ? command_check_from_input(settings, list)
                              : command_check_in(settings, copies->other, list);
    if (copies->is_in_both && !copies->has_warned_of_other_copy) {
        copies->has_warned_of_other_copy = true;
        warning(
            "%s: this checks the files in the working directory, but the list has another copy of "
            "them; to check that: %s",
            quoted(list), command);
    } else if (!copies->is_in_both && has_failed) {
        warning("%s: the listed files are in %s, not here. They may be the originals, which say "
                "nothing of this copy; to check those: %s",
                quoted(list), quoted(copies->other), command);
    }
}

void copies_free(struct copies *copies)
{
    free(copies->other);
    buffer_free(&copies->last_top);
}
