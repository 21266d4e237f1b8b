/* Looks for a list's files in the places where another copy of them may lie. */
#include "config.h"

#include "cli/modes/copies.h"

#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "cli/output/update_report.h"

#include <stdlib.h>

enum {
    MOST_SOUGHT = 32 /* for a mere warning, so that it costs a long list nothing */
};

static bool find_below(const char *directory, const char *name, struct file_id *id)
{
    struct buffer path = {0};
    path_append(&path, directory);
    path_append(&path, name);
    struct stat status;
    const bool exists = path_stat(AT_FDCWD, buffer_string(&path), &status, 0) == 0;
    if (exists)
        *id = file_id_of(&status);
    buffer_free(&path);
    return exists;
}

/* A name up to the end of its first component that is neither "." nor "..". */
static struct span top_of(const char *name)
{
    size_t end = 0;
    for (bool is_dots = true; is_dots && name[end];) {
        end += strspn(name + end, "/");
        const size_t size = strcspn(name + end, "/");
        is_dots = size <= 2 && strspn(name + end, ".") == size;
        end += size;
    }
    return span_at(name, end);
}

/* Looks whether the other directory holds the top of a name, as another file than is being read. */
static void seek_top(struct copies *copies, const char *path, const char *name)
{
    const struct span top = top_of(name);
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

/*
 * `crcsum -c backup/KEPT` and `cd backup; crcsum -c ../KEPT` both occur, and mean opposite things.
 */
static bool is_unambiguous(struct copies *copies)
{
    const struct settings *settings = copies->run->settings;
    const struct list_base *base = &copies->source->base;
    const int error = list_scan_paths(copies->source, seek_any_top, copies);
    if (error) {
        run_fail(copies->run, base->list_name, error);
    } else if (is_in_other(copies)) {
        run_file_error(
            copies->run, base->list_name,
            "the list's files are in %s, but there is a %s here too, so say which to check",
            quoted(base->recorded_directory), always_quoted(copies->last_top.data));
        message("to check the list's own: %s",
                hint_check_in(settings, base->recorded_directory, base->list_name));
        message("to check those here: %s", hint_check_in(settings, copies->other, base->list_name));
    }
    return !error && !is_in_other(copies);
}

static bool starts_elsewhere(const struct list_source *source)
{
    return list_rules_for(source, source->layout, NULL).directory.size > 0;
}

/* From malloc, or NULL. */
static char *find_other_directory(const struct list_source *source)
{
    const struct list_base *base = &source->base;
    if (source->was_walked)
        return NULL;
    if (starts_elsewhere(source))
        return path_resolve(".");
    if (base->recorded_directory)
        return base->way.size > 0 ? xstrdup(base->recorded_directory) : NULL;
    return base->own_directory.size > 0 ? path_resolve_directory(base->list_name) : NULL;
}

bool copies_start_list(struct copies *copies, struct list_source *source)
{
    if (list_is_bound(source) && source->directory_error && source->layout != LAYOUT_SFV) {
        run_count_failure(copies->run);
        report_lost_directory(source->base.list_name, source);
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

static bool lies_outside(struct copies *copies, const char *path)
{
    const struct span directory = span_at(path, path_directory_size(path));
    if (spans_equal(buffer_span(&copies->last_directory), directory))
        return copies->was_outside;
    buffer_set(&copies->last_directory, directory);
    char *here = path_resolve(".");
    char *parent = path_resolve_directory(path);
    copies->was_outside = !here || !parent || !path_is_within(span_of(parent), span_of(here));
    free(here);
    free(parent);
    return copies->was_outside;
}

/* A name may start with the end of the audit's directory, as t/a does with backup/t. */
static void seek_audit_base(struct copies *copies, const char *name)
{
    const char *directory = copies->run->settings->verify.audit_roots.each[0];
    const struct span whole = path_trimmed(directory);
    const struct span rest = span_of(path_without_dots(name));
    for (size_t size = 1; size < whole.size; size++)
        if (directory[size - 1] == '/' && path_is_within(rest, span_after(whole, size)))
            copies->audit_base = span_at(directory, size);
    struct file_id id;
    if (copies->audit_base.data || copies->sought_in_audit++ >= MOST_SOUGHT)
        return;
    const char *slash = strchr(rest.data, '/');
    if (find_below(directory, name, &id))
        copies->audit_base = whole;
    else if (slash && find_below(directory, slash + 1, &id))
        copies->audit_is_renamed = true;
}

/* Neither an absolute name nor an SFV's own directory would follow -C to a copy. */
bool copies_take_entry(struct copies *copies, const char *path, const char *name)
{
    const struct settings *settings = copies->run->settings;
    const struct list_source *source = copies->source;
    copies->has_absolute_name |= *name == '/';
    if (*name != '/' && settings->verify.audit_roots.count > 0 && !copies->audit_base.data)
        seek_audit_base(copies, name);
    if (settings->directories.count > 0) {
        const bool ignores_directory =
            *name == '/' || (starts_elsewhere(source) && !source->was_walked);
        return !ignores_directory || !lies_outside(copies, path);
    }
    if (copies->other && !starts_elsewhere(source) && copies->sought < MOST_SOUGHT / 2)
        seek_top(copies, path, name);
    return true;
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
    const char *command = starts_elsewhere(copies->source)
                              ? hint_check_from_input(settings, list)
                              : hint_check_in(settings, copies->other, list);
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

void copies_explain_audit(const struct copies *copies)
{
    const struct settings *settings = copies->run->settings;
    const struct string_list *roots = &settings->verify.audit_roots;
    struct buffer text = {0};
    buffer_printf(&text, "audit: no entry lies under %s%s, so no file there was verified",
                  quoted(roots->each[0]), roots->count > 1 ? " or the other directories" : "");
    if (copies->has_absolute_name)
        message("%s. Absolute names always lead to the originals; a copy needs a list without "
                "them, as from: crcsum -C ORIGINAL -r .",
                text.data);
    else if (!copies->audit_base.data && copies->audit_is_renamed)
        message("%s; it has the files, but a copy must keep the name of their top folder",
                text.data);
    else
        message("%s; to check a copy that lies there: %s", text.data,
                hint_audit_from(settings, copies->audit_base.data ? copies->audit_base
                                                                  : span_of(roots->each[0])));
    buffer_free(&text);
}

void copies_free(struct copies *copies)
{
    free(copies->other);
    buffer_free(&copies->last_top);
    buffer_free(&copies->last_directory);
}
