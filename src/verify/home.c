/* Makes and follows the ways back to a kept list, and keeps a check of a copy within that copy. */
#include "config.h"

#include "verify/home.h"

#include <stdlib.h>

#define SEPARATOR "//"

/* The directory that a place really is, or lies in. From malloc, or NULL. */
static char *find_place(const char *recorded_directory, const char *place)
{
    struct buffer path = {0};
    path_append(&path, recorded_directory);
    path_append(&path, place);
    char *real = path_resolve(buffer_string(&path));
    buffer_free(&path);
    const bool is_file = real && !source_is_directory(&(struct source){.name = real});
    return is_file ? path_cut_name(real) : real;
}

/* A place may have two slashes in a row, but a way has none. A note without a way is all place. */
static struct span place_of(const char *note)
{
    size_t size = strlen(note);
    for (const char *at = note; (at = strstr(at, SEPARATOR)); at++)
        size = (size_t)(at - note);
    return span_at(note, size);
}

/* By the inode, since one directory may have several names. */
static bool leads_elsewhere(const struct list_base *base, const char *note)
{
    const struct span place = place_of(note);
    struct buffer path = {0};
    char *start = find_place(base->recorded_directory, buffer_set(&path, place));
    path.size = 0;
    buffer_printf(&path, "%s%s", start ? start : "", note + place.size);
    struct stat end;
    struct stat own;
    const bool is_elsewhere = start && (path_stat(AT_FDCWD, path.data, &end, 0) != 0 ||
                                        path_stat(AT_FDCWD, base->real_directory, &own, 0) != 0 ||
                                        !file_id_equal(file_id_of(&end), file_id_of(&own)));
    buffer_free(&path);
    free(start);
    return is_elsewhere;
}

bool home_is_elsewhere(const struct list_source *source)
{
    const struct string_list *notes = &source->record.homes;
    if (!source->records_directory || !source->base.real_directory)
        return false;
    for (size_t i = 0; i < notes->count; i++)
        if (source->directory_error || leads_elsewhere(&source->base, notes->each[i]))
            return true;
    return false;
}

static void keep_old_note(struct home_notes *notes, const char *place)
{
    const bool is_filled = notes->old_by_place.count > 0;
    for (size_t i = 0; !is_filled && i < notes->old->count; i++) {
        const struct span key = place_of(notes->old->each[i]);
        const char **note = table_add(&notes->old_by_place, key.data, key.size, sizeof *note);
        *note = notes->old->each[i];
    }
    const char *const *note = table_find(&notes->old_by_place, place, strlen(place));
    if (note)
        string_list_add(&notes->made, *note);
}

void home_add_note(struct home_notes *notes, const char *place)
{
    char *start = find_place(notes->recorded_directory, place);
    if (!start) {
        keep_old_note(notes, place);
        return;
    }
    struct buffer way = {0};
    struct buffer note = {0};
    buffer_printf(&note, "%s" SEPARATOR "%s", place,
                  path_relative(start, notes->own_directory, &way));
    string_list_add(&notes->made, arena_copy(notes->arena, buffer_span(&note)));
    buffer_free(&way);
    buffer_free(&note);
    free(start);
}

static bool records_a_link(const struct list_source *source)
{
    const struct string_list *paths = &source->record.paths;
    struct buffer path = {0};
    bool has_link = false;
    for (size_t i = 0; !has_link && i < paths->count; i++) {
        buffer_set(&path, list_is_bound(source) ? buffer_span(&source->base.way) : span_of(""));
        path_append(&path, paths->each[i]);
        has_link = path_is_link(buffer_string(&path));
    }
    buffer_free(&path);
    return has_link;
}

int bounds_start(struct bounds *bounds, const struct list_source *source, bool has_chosen_directory)
{
    const bool is_away = home_is_elsewhere(source);
    *bounds = (struct bounds){
        .source = source,
        .own_directory = is_away && list_is_bound(source) ? source->base.real_directory : NULL,
    };
    char *chosen = has_chosen_directory ? path_resolve(".") : NULL;
    if (has_chosen_directory && !chosen)
        return errno;
    const char *recorded = source->base.recorded_directory;
    bounds->is_own_choice = chosen && recorded && !is_away && strcmp(chosen, recorded) == 0;
    if (bounds->is_own_choice && source->record.homes.count > 0)
        free(chosen);
    else
        bounds->chosen_directory = chosen;
    if (bounds->own_directory || (bounds->chosen_directory && !bounds->is_own_choice))
        bounds->may_name_links =
            list_knows_home(source) && (source->record.follows_links || records_a_link(source));
    return 0;
}

static bool is_beyond(const char *real, const char *directory)
{
    return directory && !path_is_within(span_of(real), span_of(directory));
}

static bool lies_outside(struct bounds *bounds, const char *path)
{
    const struct span directory = span_at(path, path_directory_size(path));
    const bool is_link = bounds->may_name_links && path_is_link(path);
    if (!is_link && bounds->last_directory.data &&
        spans_equal(buffer_span(&bounds->last_directory), directory))
        return bounds->was_outside;
    char *real = is_link ? path_resolve(path) : NULL;
    real = real ? real : path_resolve_directory(path);
    const bool is_outside = !real || is_beyond(real, bounds->own_directory) ||
                            is_beyond(real, bounds->chosen_directory);
    free(real);
    if (!is_link) {
        buffer_set(&bounds->last_directory, directory);
        bounds->was_outside = is_outside;
    }
    return is_outside;
}

/*
 * A copy of a list that knows its home may not leave its bounds in any way. Other lists may follow
 * links, and those of formats 2 to 4 may have "..".
 */
static bool is_in_doubt(const struct bounds *bounds, const char *name)
{
    const struct list_source *source = bounds->source;
    const bool has_older_format = source->format > 0 && source->format < FORMAT_WITH_HOME;
    return (list_knows_home(source) && !bounds->is_own_choice) ||
           (has_older_format ? *name == '/' : path_may_lead_out(name)) ||
           (list_starts_elsewhere(source) && !source->was_walked);
}

bool bounds_exclude(struct bounds *bounds, const char *path, const char *name)
{
    return (bounds->own_directory || bounds->chosen_directory) && !path_is_stdin(name) &&
           is_in_doubt(bounds, name) && lies_outside(bounds, path);
}

void bounds_free(struct bounds *bounds)
{
    free(bounds->chosen_directory);
    buffer_free(&bounds->last_directory);
}
