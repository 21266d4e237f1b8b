/* The entries of a kept list: their memory, their order and their lines. */
#include "config.h"

#include "verify/update/kept_list.h"

#include "base/error.h"

#include <stdlib.h>

void entry_array_add(struct entry_array *array, struct kept_entry *kept)
{
    if (array->count == array->capacity) {
        array->capacity += array->capacity / 2 + 16;
        array->each = xrealloc(array->each, array->capacity * sizeof(struct kept_entry *));
    }
    array->each[array->count++] = kept;
}

/* The subpath is usually part of the line, and needs no room of its own. */
struct kept_entry *kept_list_add(struct kept_list *list, struct entry_array *array,
                                 const char *old_line, const char *subpath)
{
    const char *within = strstr(old_line, subpath);
    const size_t line_room = strlen(old_line) + 1;
    struct kept_entry *kept =
        arena_take(&list->arena, offsetof(struct kept_entry, old_line) + line_room);
    memcpy(kept->old_line, old_line, line_room);
    kept->subpath = span_of(subpath);
    kept->subpath.data =
        within ? kept->old_line + (within - old_line) : arena_copy(&list->arena, kept->subpath);
    entry_array_add(array, kept);
    return kept;
}

/* They are usually in order already. */
void kept_entries_sort(struct kept_entry **each, size_t count,
                       int (*compare)(const void *, const void *))
{
    size_t sorted = 1;
    while (sorted < count && compare(&each[sorted - 1], &each[sorted]) <= 0)
        sorted++;
    if (sorted < count)
        qsort(each, count, sizeof(struct kept_entry *), compare);
}

static int by_place_and_subpath(const void *a, const void *b)
{
    const struct kept_entry *first = *(struct kept_entry *const *)a;
    const struct kept_entry *second = *(struct kept_entry *const *)b;
    if (first->place != second->place)
        return first->place < second->place ? -1 : 1;
    const int order = path_compare(first->subpath, second->subpath);
    return order != 0 ? order : strcmp(first->old_line, second->old_line);
}

static struct kept_entry **collect(const struct kept_list *list, bool only_new)
{
    const size_t total = list->old.count + list->added.count;
    struct kept_entry **all = xcalloc(total + list->changed.count + 1, sizeof(struct kept_entry *));
    size_t count = 0;
    for (size_t i = 0; i < total; i++) {
        struct kept_entry *kept =
            i < list->old.count ? list->old.each[i] : list->added.each[i - list->old.count];
        if (!only_new || kept->finding == FOUND_NEW)
            all[count++] = kept;
    }
    kept_entries_sort(all, count, by_place_and_subpath);
    for (size_t i = 0; only_new && i < list->changed.count; i++)
        if (list->changed.each[i]->finding == FOUND_NEW)
            all[count++] = list->changed.each[i];
    return all;
}

struct kept_entry **kept_list_ordered(const struct kept_list *list)
{
    const bool only_new = false;
    return collect(list, only_new);
}

struct kept_entry **kept_list_found_new(const struct kept_list *list)
{
    const bool only_new = true;
    return collect(list, only_new);
}

static enum layout layout_of(const struct kept_list *list, const struct kept_entry *kept)
{
    return kept->model ? LAYOUT_TAGGED : list->format.layout;
}

const struct engine_list *kept_list_engines(const struct kept_list *list,
                                            const struct kept_entry *kept)
{
    return engine_cache_get(list->engines, kept->model ? &kept->model : &list->model, 1);
}

struct entry kept_list_parse(struct kept_list *list, const struct kept_entry *kept,
                             const char *line)
{
    /* The list's algorithm may have come after its lines, and may not fit them. */
    const struct crc_model of_own_width = {.width = list->width};
    list->parser.model = list->width > 0 ? &of_own_width : list->model;
    struct entry entry;
    if (!parse_line(&list->parser, layout_of(list, kept), line, &entry))
        abort();
    list->parser.model = NULL;
    if (entry.expected.model == &of_own_width)
        entry.expected.model = list->model;
    return entry;
}

const char *kept_list_name(struct kept_list *list, size_t root, struct span subpath)
{
    const struct buffer *prefix = &role_of(&list->roots->each[root])->prefix;
    buffer_set(&list->name, span_of(""));
    buffer_add(&list->name, prefix->data, prefix->size);
    buffer_add(&list->name, subpath.data, subpath.size);
    const char *name = buffer_string(&list->name);
    return path_is_stdin(name) ? buffer_set(&list->name, span_of("./-")) : name;
}

const char *kept_list_path(const struct kept_list *list, const struct kept_entry *kept,
                           const char *name, struct buffer *path)
{
    if (kept->root != NO_ROOT)
        return root_path_to(&list->roots->each[kept->root], kept->subpath, path);
    buffer_set(path, span_of(list->roots->base));
    path_append(path, name);
    return buffer_string(path);
}

int kept_list_check_name(struct kept_list *list, const struct kept_entry *kept)
{
    const struct format *format = &list->format;
    const struct span name = span_of(kept_list_name(list, kept->root, kept->subpath));
    if (layout_of(list, kept) == LAYOUT_SFV && format_sfv_objection(name))
        return ERROR_UNLISTABLE;
    if (format->escaping == ESCAPE_NOTHING && format->line_end != '\0' &&
        strpbrk(name.data, "\n\r"))
        return ERROR_UNLISTABLE;

    /* Escapes can at most double a name. */
    if (2 * name.size + FORMAT_ROOM <= LIST_LINE_LIMIT)
        return 0;
    const char *line = kept_list_line(list, kept);
    const size_t growth = format->with_size ? 2 * LONGEST_DECIMAL : 0; /* of the value to come */
    return strlen(line) + growth > LIST_LINE_LIMIT ? ERROR_UNLISTABLE : 0;
}

struct value kept_list_value_form(struct kept_list *list, const struct kept_entry *kept)
{
    const struct format *format = &list->format;
    if (*kept->old_line)
        return kept_list_parse(list, kept, kept->old_line).expected.value;
    if (format->layout == LAYOUT_DECIMAL)
        return (struct value){.notation = NOTATION_DECIMAL, .has_size = true};
    return (struct value){
        .notation = format->base64 ? NOTATION_BASE64 : NOTATION_HEX,
        .has_size = format->with_size,
    };
}

/* A stamp vouches for the file that was found, so the line then takes that file's name. */
static bool keeps_old_line(const struct kept_entry *kept)
{
    const bool has_new_name = kept->is_respelled && kept->stamp.kind != STAMP_NONE;
    return *kept->old_line && !kept->has_new_crc && !has_new_name;
}

const char *kept_list_name_in_line(struct kept_list *list, const struct kept_entry *kept)
{
    return keeps_old_line(kept) ? kept_list_parse(list, kept, kept->old_line).name
                                : kept_list_name(list, kept->root, kept->subpath);
}

const char *kept_list_line(struct kept_list *list, const struct kept_entry *kept)
{
    if (keeps_old_line(kept))
        return kept->old_line;

    struct value value = kept_list_value_form(list, kept);
    struct format format = list->format;
    format.engine = kept_list_engines(list, kept)->each[0];
    format.layout = layout_of(list, kept);
    format.line_end = '\0';
    value.crc = kept->crc;
    value.width = format.engine->model.width;
    if (stamp_is_good(&kept->stamp))
        value.size = kept->stamp.size;
    if (format.layout == LAYOUT_SFV)
        value.notation = NOTATION_UPPER_HEX;

    list->line.size = 0;
    format_entry(&list->line, &format, &value,
                 span_of(kept_list_name(list, kept->root, kept->subpath)));
    return buffer_string(&list->line);
}

/* The globs see what lies below the recorded path, or the own name of one that is a file. */
bool kept_list_may_change(struct kept_list *list, const struct kept_entry *kept)
{
    const struct excludes globs = {.globs = list->scope->record.may_change,
                                   .starts = list->scope->starts};
    if (globs.globs.count == 0 || kept->root == NO_ROOT)
        return false;
    const struct root *top = &list->roots->each[kept->root];
    char *name = root_name_of(top, kept->subpath, &list->name);
    for (const struct root *above;
         !role_of(top)->is_recorded && (above = roots_above(list->roots, top));)
        top = above;
    const bool is_below = role_of(top)->name.size < list->name.size;
    const char *rest = name + (is_below ? role_of(top)->name.size : path_directory_size(name));
    return exclude_covers(&globs, name, strlen(rest + strspn(rest, "/")));
}

struct mount_point *kept_list_mount_point(struct kept_list *list, const char *name)
{
    struct mount_point **link = &list->mount_points;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    const size_t size = strlen(name) + 1;
    if (!*link) {
        *link = xcalloc(1, sizeof **link + size);
        memcpy((*link)->name, name, size);
    }
    return *link;
}

void kept_list_free(struct kept_list *list)
{
    arena_free(&list->arena);
    free(list->old.each);
    free(list->added.each);
    free(list->changed.each);
    while (list->mount_points) {
        struct mount_point *first = list->mount_points;
        list->mount_points = first->next;
        free(first->subpath);
        free(first);
    }
    free(list->places);
    buffer_free(&list->head);
    buffer_free(&list->tail);
    parser_free(&list->parser);
    buffer_free(&list->name);
    buffer_free(&list->line);
}
