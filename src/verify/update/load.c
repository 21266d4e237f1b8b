/* A file -> a kept list, or the reason why it is none. */
#include "config.h"

#include "verify/update/kept_list.h"

#include "base/array.h"
#include "base/sizes.h"
#include "base/utf8.h"
#include "list/kept/file_time.h"

#include <stdlib.h>

struct loading {
    struct kept_list *list;
    struct list_source *source;
    bool ignores_missing;
    struct problem problem;
};

static bool has_entries(const struct kept_list *list)
{
    return list->entries.count + list->provisional.count > 0;
}

static void take_style(struct format *format, const struct list_line *line)
{
    const struct value *value = &line->entry.expected.value;
    const char *blank = strchr(line->text, ' ');
    format->base64 = value->notation == NOTATION_BASE64;
    format->with_size = value->has_size;
    format->binary_mark = blank && blank[1] == '*';
}

/* A kept list has no columns. */
static bool has_column(const struct loading *loading, const struct list_line *line)
{
    return loading->list->version == 0 && line->stamp.kind == STAMP_NONE &&
           list_name_has_column(loading->source, line->entry.name,
                                list_rules_for(loading->source, line->layout, &line->entry));
}

/* The name is usually a part of the line, and needs no room of its own. */
static struct kept_entry *make_entry(struct kept_list *list, const struct list_line *line)
{
    const size_t room = strlen(line->text) + 1;
    struct kept_entry *entry = arena_take(&list->arena, offsetof(struct kept_entry, line) + room);
    memcpy(entry->line, line->text, room);
    const struct span name = span_of(line->entry.name);
    const char *within = strstr(entry->line, name.data);
    entry->name = (struct kept_name){
        .subpath = span_at(within ? within : arena_copy(&list->arena, name), name.size),
        .root = NO_ROOT,
        .rank = (uint32_t)list->entries.count + 1,
    };
    entry->model = line->entry.is_tagged ? line->entry.expected.model : NULL;
    entry->crc = line->entry.expected.value.crc;
    entry->stamp = line->stamp;
    return entry;
}

static void keep_entry(const struct loading *loading, const struct list_line *line)
{
    struct kept_list *list = loading->list;
    if (!has_entries(list))
        take_style(&list->format, line);
    const bool is_provisional = line->stamp.kind == STAMP_PROVISIONAL;
    struct entry_array *array = is_provisional ? &list->provisional : &list->entries;
    struct kept_entry *entry = make_entry(list, line);
    array->each = array_grow(array->each, array->count, &array->capacity);
    array->each[array->count++] = entry;
    /* Under --ignore-missing, objection_to has looked already. */
    entry->may_have_column = !loading->ignores_missing && has_column(loading, line);
    if (list->tail.size > 0 && !is_provisional) {
        entry->comments = arena_copy(&list->arena, buffer_span(&list->tail));
        list->tail.size = 0;
    }
}

static void keep_comment(struct kept_list *list, const char *text)
{
    buffer_add(has_entries(list) ? &list->tail : &list->head, text, strlen(text) + 1);
}

static const char *objection_to_header(const struct kept_list *list, struct list_header header)
{
    if (header.format > LIST_FORMAT || !header.model)
        return "the header is of a later crcsum, or is damaged";
    if (list->model && header.model != list->model)
        return "the list has headers for several algorithms";
    return NULL;
}

static const char *objection_to(struct loading *loading, const struct list_line *line)
{
    const struct expected_crc *expected = &line->entry.expected;
    if (line_is_malformed(line->kind) || (line->kind == LINE_ENTRY && line->entry.lacks_name))
        return "the line is neither an entry nor a comment";
    if (line->kind == LINE_HEADER)
        return objection_to_header(loading->list, line->header);
    if (line->kind != LINE_ENTRY)
        return NULL;
    if (expected->value.parts > 0)
        return "the value is a composite of parts";
    if (expected->value.notation == NOTATION_DECIMAL && !expected->value.has_size)
        return "the value is decimal, and such a list can be checked but not updated";
    if (!line->entry.is_tagged && loading->list->width > 0 &&
        expected->value.width != loading->list->width)
        return "the value has another width than those before it";
    /* The file that is meant would be added unverified. */
    if (loading->ignores_missing && has_column(loading, line))
        return error_text(ERROR_EXTRA_COLUMN);
    loading->list->width = line->entry.is_tagged ? loading->list->width : expected->value.width;
    return NULL;
}

static bool take_line(void *context, const struct list_line *line)
{
    struct loading *loading = context;
    struct kept_list *list = loading->list;
    const bool is_fragment = line->is_cut_off && line->stamp.kind == STAMP_NONE;
    if (is_fragment)
        return true;
    loading->problem = (struct problem){.text = objection_to(loading, line), .line = line->number};
    if (loading->problem.text)
        return false;
    if (line->kind == LINE_HEADER || line->kind == LINE_NOTE)
        seal_add_line(&list->header_and_notes, span_of(line->text));
    if (line->kind == LINE_HEADER) {
        list->model = line->header.model;
        list->version = line->header.format;
    } else if (line->kind == LINE_COMMENT) {
        keep_comment(list, line->text);
    } else if (line->kind == LINE_ENTRY) {
        keep_entry(loading, line);
    }
    return true;
}

struct problem kept_list_read(struct kept_list *list, struct list_source *source,
                              bool ignores_missing)
{
    struct loading loading = {.list = list, .source = source, .ignores_missing = ignores_missing};
    const struct list_result result = list_read(source, take_line, &loading);
    const struct list_summary *summary = &result.summary;
    if (list->width > 0 || summary->layout == LAYOUT_SFV || summary->layout == LAYOUT_DECIMAL)
        list->format.layout = summary->layout;
    else if (has_entries(list))
        list->format.layout = LAYOUT_TAGGED;
    list->format.line_end = summary->line_end == '\0' ? '\0' : '\n';
    list->stray_stamps = summary->stray_stamps;
    list->seal = summary->seal;
    return is_problem(loading.problem) ? loading.problem : result.problem;
}

/*
 * Another tool's list may spell names as only --check's search finds them. Returns the name as the
 * disk has it, from malloc, or NULL if the listed one will do.
 */
static char *find_other_spelling(struct kept_list *list, struct list_source *source,
                                 const char *name)
{
    const struct name_rules rules = list_rules_for(source, list->format.layout, NULL);
    if (!rules.any_case && !strpbrk(name, "\\ \t\r") && utf8_is_ascii(name, strlen(name)))
        return NULL;
    struct buffer path = {0};
    const size_t base_size = list_base_path(name, rules, &path);
    struct stat status;
    char *found = NULL;
    const bool is_respelled =
        path_stat(AT_FDCWD, buffer_string(&path), &status, 0) != 0 && path_is_absent(errno) &&
        name_match(&source->base.matcher, path.data, base_size, rules.any_case, &found) == 0;
    buffer_free(&path);
    return is_respelled ? memmove(found, found + base_size, strlen(found + base_size) + 1) : NULL;
}

/* The subpath is usually the end of the name, and needs no copy. */
static void set_subpath(struct kept_list *list, struct kept_name *name, struct span subpath)
{
    const struct span whole = name->subpath;
    const bool ends_name = subpath.size <= whole.size &&
                           spans_equal(span_after(whole, whole.size - subpath.size), subpath);
    name->subpath = ends_name ? span_after(whole, whole.size - subpath.size)
                              : span_at(arena_copy(&list->arena, subpath), subpath.size);
}

/* Makes the root's prefix that of its first entry, whose name and subpath these are. */
static void learn_spelling(struct root *root, const char *name, const char *subpath)
{
    const size_t size = strlen(name) - strlen(subpath);
    const bool ends_in_subpath =
        strlen(name) >= strlen(subpath) && strcmp(name + size, subpath) == 0;
    if (ends_in_subpath && (*subpath || !root->is_directory))
        buffer_set(&role_of(root)->prefix, span_at(name, size));
    root->has_entries = true;
}

static void assign_root(struct kept_list *list, struct list_source *source,
                        struct kept_entry *entry, struct buffer *listed)
{
    const char *name = buffer_set(listed, entry->name.subpath);
    char *respelled = stamp_is_good(&entry->stamp) ? NULL : find_other_spelling(list, source, name);
    name = respelled ? respelled : name;

    const char *subpath = "";
    struct root *root = path_is_stdin(name) ? NULL : roots_locate(list->roots, name, &subpath);
    entry->is_outside = !root || !role_of(root)->is_in_run;
    list->has_outsiders |= entry->is_outside;
    list->has_rootless |= !root;
    if (root) {
        entry->name.root = (uint32_t)(root - list->roots->each);
        if (!root->has_entries) {
            learn_spelling(root, name, subpath);
            list->ranks[entry->name.root] = entry->name.rank;
        }
        entry->is_respelled = respelled;
        set_subpath(list, &entry->name, span_of(subpath));
    }
    free(respelled);
}

/* Of the entries for one file, those with its own name come first. Equal ones compare as 0. */
static int compare_contents(const struct kept_entry *a, const struct kept_entry *b)
{
    if (a->name.root != b->name.root)
        return compare_numbers(a->name.root, b->name.root);
    if (a->name.root == NO_ROOT)
        return compare_numbers(a->name.rank, b->name.rank);
    int order = path_compare(a->name.subpath, b->name.subpath);
    order = order != 0 ? order : compare_numbers(a->is_respelled, b->is_respelled);
    order = order != 0 ? order : compare_numbers(a->crc, b->crc);
    return order != 0 ? order : compare_numbers((uintptr_t)a->model, (uintptr_t)b->model);
}

/* Of equal entries the latest stamp comes first, since a restamped file has that time. */
static int in_order_of_walks(const void *first, const void *second)
{
    const struct kept_entry *a = *(struct kept_entry *const *)first;
    const struct kept_entry *b = *(struct kept_entry *const *)second;
    int order = compare_contents(a, b);
    order = order != 0 ? order : stamp_is_good(&b->stamp) - stamp_is_good(&a->stamp);
    const int64_t offset = order != 0 ? 0 : time_offset(&b->stamp, &a->stamp);
    order = order != 0 ? order : (offset > 0) - (offset < 0);
    return order != 0 ? order : compare_numbers(a->name.rank, b->name.rank);
}

/* The entries are sorted. The comments of one that is dropped go to the end of the list. */
static void merge_duplicates(struct kept_list *list)
{
    struct entry_array *entries = &list->entries;
    size_t count = 0;
    for (size_t i = 0; i < entries->count; i++) {
        struct kept_entry *entry = entries->each[i];
        if (count == 0 || entry->is_outside ||
            compare_contents(entries->each[count - 1], entry) != 0) {
            entries->each[count++] = entry;
            continue;
        }
        list->had_duplicates = true;
        for (const char *text = entry->comments; text && *text; text += strlen(text) + 1)
            keep_comment(list, text);
    }
    entries->count = count;
}

void kept_list_assign_roots(struct kept_list *list, struct list_source *source)
{
    struct format *format = &list->format;
    const bool escapes = format->line_end == '\n' &&
                         (format->layout == LAYOUT_DIGEST_FIRST || format->layout == LAYOUT_TAGGED);
    format->escaping = escapes ? ESCAPE_LINE_ENDS : ESCAPE_NOTHING;

    /* A root's entries all go where its first one stood, or else to the end. */
    const struct entry_array *entries = &list->entries;
    list->ranks = xcalloc(list->roots->count + 1, sizeof *list->ranks);
    for (size_t i = 0; i < list->roots->count; i++)
        list->ranks[i] = (uint32_t)(entries->count + 1 + i);
    struct buffer name = {0};
    for (size_t i = 0; i < entries->count; i++)
        assign_root(list, source, entries->each[i], &name);
    buffer_free(&name);
    array_sort(entries->each, entries->count, in_order_of_walks);
    merge_duplicates(list);
    for (size_t i = 0; i < entries->count; i++)
        if (!entries->each[i]->is_outside)
            entries->each[i]->name.rank = list->ranks[entries->each[i]->name.root];
}
