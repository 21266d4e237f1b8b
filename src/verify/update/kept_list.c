/* The entries and files of a kept list: their names, their lines and their order. */
#include "config.h"

#include "verify/update/kept_list.h"

#include "base/array.h"
#include "base/error.h"
#include "list/kept/file_time.h"

#include <assert.h>
#include <stdlib.h>

void kept_entry_find(struct kept_entry *entry, enum finding finding)
{
    assert(entry->finding == FOUND_NOTHING_YET);
    entry->finding = (uint8_t)finding;
}

void kept_list_look_outside(const struct kept_list *list, struct kept_entry *entry)
{
    if (!entry->is_outside || entry->finding != FOUND_NOTHING_YET)
        return;
    struct buffer path = {0};
    struct stat status;
    if (path_stat(AT_FDCWD, kept_list_path(list, &entry->name, &path), &status, 0) != 0) {
        kept_entry_find(entry, path_is_absent(errno) ? FOUND_GONE : FOUND_OUT_OF_SIGHT);
    } else {
        const struct stamp file = stamp_of((uint64_t)status.st_size, status.st_mtim);
        const bool has_changed =
            stamp_is_good(&entry->stamp) &&
            (file.size != entry->stamp.size || time_compare(&entry->stamp, &file) == TIME_OTHER);
        kept_entry_find(entry, has_changed ? FOUND_CHANGED : FOUND_UNCHANGED);
    }
    buffer_free(&path);
}

struct found_file *kept_list_add_file(struct kept_list *list, struct kept_name name,
                                      struct kept_entry *entry)
{
    struct found_file *file = arena_take(&list->arena, sizeof *file);
    *file = (struct found_file){.name = name, .entry = entry, .decision.verdict = VERDICT_IGNORED};
    list->files = array_grow(list->files, list->file_count, &list->file_capacity);
    list->files[list->file_count++] = file;
    return file;
}

/* The globs see the last name of the recorded path, unless that is "." or "..", and all below. */
bool kept_list_may_change(struct kept_list *list, const struct kept_name *name)
{
    const struct excludes globs = {.globs = list->scope->record.may_change,
                                   .starts = &list->scope->starts};
    if (globs.globs.count == 0 || name->root == NO_ROOT)
        return false;
    const struct root *top = &list->roots->each[name->root];
    char *path = root_name_of(top, name->subpath, &list->name);
    for (const struct root *above;
         !role_of(top)->is_recorded && (above = roots_above(list->roots, top));)
        top = above;
    const char *seen = path + strnlen(path, path_directory_size(role_of(top)->name.data));
    if (path_starts_with_dots(seen))
        seen += strspn(seen, ".");
    return exclude_covers(&globs, path, strlen(seen + strspn(seen, "/")));
}

const char *kept_list_spell(const struct kept_list *list, const struct kept_name *name,
                            struct buffer *out)
{
    buffer_set(out, buffer_span(&role_of(&list->roots->each[name->root])->prefix));
    buffer_add(out, name->subpath.data, name->subpath.size);
    return path_is_stdin(buffer_string(out)) ? buffer_set(out, span_of("./-")) : out->data;
}

char *kept_list_path(const struct kept_list *list, const struct kept_name *name, struct buffer *out)
{
    if (name->root != NO_ROOT)
        return root_path_to(&list->roots->each[name->root], name->subpath, out);
    const bool is_absolute = *name->subpath.data == '/';
    return root_join(span_of(is_absolute ? "" : list->roots->base), name->subpath, out);
}

static enum layout layout_of(const struct kept_list *list, const struct kept_entry *entry)
{
    return entry && entry->model ? LAYOUT_TAGGED : list->format.layout;
}

const struct engine_list *kept_list_engines(const struct kept_list *list,
                                            const struct kept_entry *entry)
{
    return engine_cache_get(list->engines, entry && entry->model ? &entry->model : &list->model, 1);
}

struct entry kept_list_parse(struct kept_list *list, const struct kept_entry *entry)
{
    /* The list's algorithm may have come after its lines, and may not fit them. */
    const struct crc_model of_own_width = {.width = list->width};
    list->parser.model = list->width > 0 ? &of_own_width : list->model;
    struct entry parsed;
    if (!parse_line(&list->parser, layout_of(list, entry), entry->line, &parsed))
        abort();
    list->parser.model = NULL;
    if (parsed.expected.model == &of_own_width)
        parsed.expected.model = list->model;
    return parsed;
}

struct value kept_list_value(struct kept_list *list, const struct kept_entry *entry)
{
    const struct format *format = &list->format;
    if (entry)
        return kept_list_parse(list, entry).expected.value;
    if (format->layout == LAYOUT_DECIMAL)
        return (struct value){.notation = NOTATION_DECIMAL, .has_size = true};
    return (struct value){
        .notation = format->base64 ? NOTATION_BASE64 : NOTATION_HEX,
        .has_size = format->with_size,
    };
}

const char *kept_list_line(struct kept_list *list, const struct found_file *file, uint64_t crc,
                           struct buffer *out)
{
    struct format format = list->format;
    format.engine = kept_list_engines(list, file->entry)->each[0];
    format.layout = layout_of(list, file->entry);
    format.line_end = '\0';
    struct value value = kept_list_value(list, file->entry);
    value.crc = crc;
    value.width = format.engine->model.width;
    value.size = file->stamp.size;
    if (format.layout == LAYOUT_SFV)
        value.notation = NOTATION_UPPER_HEX;
    out->size = 0;
    format_entry(out, &format, &value, span_of(kept_list_spell(list, &file->name, &list->name)));
    return out->data;
}

int kept_list_check_name(struct kept_list *list, const struct found_file *file)
{
    const struct format *format = &list->format;
    const struct span name = span_of(kept_list_spell(list, &file->name, &list->name));
    if (layout_of(list, file->entry) == LAYOUT_SFV && format_sfv_objection(name))
        return ERROR_UNLISTABLE;
    if (format->escaping == ESCAPE_NOTHING && format->line_end != '\0' &&
        strpbrk(name.data, "\n\r"))
        return ERROR_UNLISTABLE;

    /* Escapes can at most double a name. */
    if (2 * name.size + FORMAT_ROOM <= LIST_LINE_LIMIT)
        return 0;
    struct buffer line = {0};
    const bool fits = strlen(kept_list_line(list, file, file->crc, &line)) <= LIST_LINE_LIMIT;
    buffer_free(&line);
    return fits ? 0 : ERROR_UNLISTABLE;
}

static int compare_names(const struct kept_name *a, const struct kept_name *b)
{
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return path_compare(a->subpath, b->subpath);
}

static int compare_entries(const void *a, const void *b)
{
    const struct kept_entry *first = *(struct kept_entry *const *)a;
    const struct kept_entry *second = *(struct kept_entry *const *)b;
    const int order = compare_names(&first->name, &second->name);
    return order != 0 ? order : strcmp(first->line, second->line);
}

static int compare_files(const void *a, const void *b)
{
    const struct found_file *first = *(struct found_file *const *)a;
    const struct found_file *second = *(struct found_file *const *)b;
    if (!first->entry != !second->entry)
        return first->entry ? 1 : -1;
    return compare_names(&first->name, &second->name);
}

void kept_list_sort_files(struct kept_list *list)
{
    array_sort(list->files, list->file_count, compare_files);
}

struct row *kept_list_rows(struct kept_list *list)
{
    const struct entry_array *entries = &list->entries;
    array_sort(entries->each, entries->count, compare_entries);
    kept_list_sort_files(list);
    struct row *rows = xcalloc(entries->count + list->file_count + 1, sizeof *rows);
    for (size_t next_entry = 0, next_file = 0;;) {
        const struct kept_entry *entry =
            next_entry < entries->count ? entries->each[next_entry] : NULL;
        const struct found_file *file =
            next_file < list->file_count ? list->files[next_file] : NULL;
        if (file && !file->entry && (!entry || compare_names(&file->name, &entry->name) < 0))
            rows[next_entry + next_file++] = (struct row){.file = file};
        else if (entry)
            rows[next_entry++ + next_file] = (struct row){.entry = entry, .file = entry->file};
        else
            return rows;
    }
}

void kept_list_free(struct kept_list *list)
{
    arena_free(&list->arena);
    free(list->entries.each);
    free(list->provisional.each);
    free(list->files);
    free(list->ranks);
    buffer_free(&list->head);
    buffer_free(&list->tail);
    parser_free(&list->parser);
    buffer_free(&list->name);
}
