/* Makes and follows the ways back to a kept list, and keeps a check of a copy within that copy. */
#include "config.h"

#include "verify/home.h"

#include <stdlib.h>

#define SEPARATOR "//"

/* An exit may have two slashes in a row, but a way has none. A note without a way is all exit. */
static struct span exit_of(const char *note)
{
    size_t size = strlen(note);
    for (const char *at = note; (at = strstr(at, SEPARATOR)); at++)
        size = (size_t)(at - note);
    return span_at(note, size);
}

struct span home_note_link(const struct record *record, const char *note)
{
    const struct span exit = exit_of(note);
    for (size_t size = exit.size; size > 0; size--)
        if ((size == exit.size || note[size] == '/') &&
            record_has_path(record, span_at(note, size)))
            return size < exit.size ? exit : span_of("");
    return span_of("");
}

/* Where an exit leads. */
struct target {
    char *real; /* from malloc; for one that is absent, where it would be */
    bool exists, is_file;
};

static struct target find_target(const char *recorded_directory, struct span exit)
{
    struct buffer name = {0};
    struct buffer path = {0};
    path_append(&path, recorded_directory);
    path_append(&path, buffer_set(&name, exit));
    struct target target = {.real = path_resolve_absent(buffer_string(&path))};
    struct stat status;
    target.exists = path_stat(AT_FDCWD, path.data, &status, 0) == 0;
    target.is_file = target.exists && !S_ISDIR(status.st_mode);
    buffer_free(&name);
    buffer_free(&path);
    return target;
}

/* A way starts from the target, or from the directory of one that is a file. */
static char *start_of_way(const struct target *target, struct buffer *start)
{
    char *path = buffer_set(start, span_of(target->real));
    return target->is_file ? path_cut_name(path) : path;
}

static void add_area(struct table *areas, const char *real)
{
    table_add(areas, real, strcmp(real, "/") == 0 ? 0 : strlen(real), 0);
}

static bool is_in_area(const struct table *areas, const char *real)
{
    for (struct span path = span_of(real);; path = path_parent(path)) {
        if (table_find(areas, path.data, path.size))
            return true;
        if (path.size == 0)
            return false;
    }
}

/* By the inode, since one directory may have several names. */
static bool leads_to(const struct target *target, const char *way, const char *directory)
{
    struct buffer start = {0};
    struct buffer path = {0};
    buffer_printf(&path, "%s%s", start_of_way(target, &start), way);
    struct file_id own;
    const bool is_same = path_find_id(directory, &own) && path_leads_to(path.data, own);
    buffer_free(&start);
    buffer_free(&path);
    return is_same;
}

/*
 * A note is not followed if its exit is absent, as on an unplugged disk: nothing can be read there.
 * A link that was given a new target shows nothing about the list, so it never makes that away.
 */
static void follow_note(struct location *location, const struct list_source *source,
                        const char *note)
{
    const struct span exit = exit_of(note);
    const struct target target = find_target(source->base.recorded_directory, exit);
    if (!target.exists || leads_to(&target, note + exit.size, source->base.real_directory))
        add_area(&location->areas, target.real);
    else if (home_note_link(&source->record, note).size == 0)
        location->is_away = true;
    free(target.real);
}

/* An SFV's names start beside the name that it was given by, which may be a link. */
static void add_own_areas(struct location *location, const struct list_source *source)
{
    const struct string_list *notes = &source->record.homes;
    add_area(&location->areas, source->base.real_directory);
    char *beside =
        source->layout == LAYOUT_SFV ? path_resolve_directory(source->base.list_name) : NULL;
    if (beside)
        add_area(&location->areas, beside);
    free(beside);
    location->is_away = source->directory_error && notes->count > 0;
    for (size_t i = 0; !source->directory_error && i < notes->count; i++)
        follow_note(location, source, notes->each[i]);
}

int location_find(struct location *location, const struct list_source *source,
                  bool has_chosen_directory)
{
    const struct list_base *base = &source->base;
    const bool is_bound = list_is_bound(source);
    const bool has_home = list_knows_home(source) && base->real_directory;
    *location = (struct location){.is_lost = is_bound && source->directory_error};
    if (has_home)
        add_own_areas(location, source);
    location->is_updatable = base->is_named_file && !location->is_away &&
                             (is_bound || (base->way.size == 0 && !source->was_walked));
    if (!has_chosen_directory)
        return 0;

    char *chosen = path_resolve(".");
    if (!chosen)
        return errno;
    if (!has_home || !is_bound)
        add_area(&location->areas, chosen);
    if (base->recorded_directory && strcmp(chosen, base->recorded_directory) == 0)
        free(chosen);
    else
        location->limit = chosen;
    return 0;
}

static bool allows_target(const struct location *location, const char *path)
{
    char *real = path_resolve_absent(*path ? path : ".");
    const bool is_allowed =
        is_in_area(&location->areas, real) &&
        (!location->limit || path_is_within(span_of(real), span_of(location->limit)));
    free(real);
    return is_allowed;
}

/* A slot holds the hash of a directory's path, with the answer in place of its lowest bit. */
static bool recall(struct location *location, struct span directory, bool *is_allowed)
{
    const uint64_t hash = table_hash(directory.data, directory.size);
    const uint64_t slot = location->answers[hash % REMEMBERED_DIRECTORIES];
    *is_allowed = slot & 1;
    return slot >> 1 == hash >> 1;
}

/*
 * What lies plainly in an allowed directory is allowed too. So most directories cost one lstat: go
 * up until the answer is known or a step is not plain, and come down again. The path ends in '/'.
 */
static bool allows_directory(struct location *location, struct span path)
{
    struct buffer copy = {0};
    bool is_allowed;
    size_t size = path.size;
    while (!recall(location, span_at(path.data, size), &is_allowed)) {
        const char *directory = buffer_set(&copy, span_at(path.data, size - (size > 1)));
        const size_t parent_size = path_directory_size(directory);
        if (size <= 1 || path_starts_with_dots(directory + parent_size) ||
            path_is_link(directory)) {
            is_allowed = allows_target(location, directory);
            break;
        }
        size = parent_size;
    }
    for (;;) {
        const uint64_t hash = table_hash(path.data, size);
        location->answers[hash % REMEMBERED_DIRECTORIES] = hash >> 1 << 1 | is_allowed;
        if (size == path.size)
            break;
        size += strcspn(path.data + size, "/") + 1;
        is_allowed =
            is_allowed || allows_target(location, buffer_set(&copy, span_at(path.data, size)));
    }
    buffer_free(&copy);
    return is_allowed;
}

/* An area may be one file, in a directory that is not allowed. */
bool location_allows(struct location *location, const char *path, bool is_link)
{
    return location->areas.count == 0 || path_is_stdin(path) ||
           (!is_link && allows_directory(location, span_at(path, path_directory_size(path)))) ||
           allows_target(location, path);
}

void location_free(struct location *location)
{
    table_free(&location->areas);
    free(location->limit);
}

/* Formats 2 to 4 may have "..", too. */
bool list_name_may_leave(const struct list_source *source, const char *name)
{
    const bool has_older_format = source->format > 0 && source->format < FORMAT_WITH_HOME;
    return (has_older_format ? *name == '/' : path_may_lead_out(name)) ||
           (list_starts_elsewhere(source) && !source->was_walked);
}

void home_notes_start(struct home_notes *notes, const struct string_list *old)
{
    add_area(&notes->areas, notes->own_directory);
    for (size_t i = 0; i < old->count; i++) {
        const struct span exit = exit_of(old->each[i]);
        const char **note = table_add(&notes->old_by_exit, exit.data, exit.size, sizeof *note);
        *note = old->each[i];
    }
}

static void add_note(struct home_notes *notes, const char *exit, const struct target *target)
{
    const char *const *old = table_find(&notes->old_by_exit, exit, strlen(exit));
    struct buffer start = {0};
    struct buffer way = {0};
    struct buffer note = {0};
    buffer_printf(&note, "%s" SEPARATOR "%s", exit,
                  path_relative(start_of_way(target, &start), notes->own_directory, &way));
    string_list_add(&notes->made,
                    old && !target->exists ? *old : arena_copy(notes->arena, buffer_span(&note)));
    add_area(&notes->areas, target->real);
    buffer_free(&start);
    buffer_free(&way);
    buffer_free(&note);
}

void home_notes_add(struct home_notes *notes, const char *exit)
{
    const struct target target = find_target(notes->recorded_directory, span_of(exit));
    add_note(notes, exit, &target);
    free(target.real);
}

void home_notes_add_if_outside(struct home_notes *notes, const char *exit)
{
    const struct target target = find_target(notes->recorded_directory, span_of(exit));
    if (!is_in_area(&notes->areas, target.real))
        add_note(notes, exit, &target);
    free(target.real);
}
