/* A file -> a kept list, or the reason why it is none. */
#include "config.h"

#include "verify/update/kept_list.h"

#include "base/utf8.h"
#include "list/kept/file_time.h"

#include <stdlib.h>

struct loading {
    struct kept_list *list;
    struct list_source *source;
    bool ignores_missing;
    struct problem problem;
};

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

static void keep_entry(const struct loading *loading, const struct list_line *line)
{
    struct kept_list *list = loading->list;
    struct kept_entry *kept = kept_list_add(list, &list->old, line->text, line->entry.name);
    kept->root = NO_ROOT;
    kept->place = (uint32_t)list->old.count;
    kept->model = line->entry.is_tagged ? line->entry.expected.model : NULL;
    kept->crc = line->entry.expected.value.crc;
    kept->stamp = line->stamp;
    kept->is_listed = true;
    /* Under --ignore-missing, objection_to has looked already. */
    kept->may_have_column = !loading->ignores_missing && has_column(loading, line);
    kept->was_settled = line->stamp.kind != STAMP_PROVISIONAL;
    if (list->old.count == 1)
        take_style(&list->format, line);
    if (list->tail.size > 0) {
        kept->comments = arena_copy(&list->arena, buffer_span(&list->tail));
        list->tail.size = 0;
    }
}

static void keep_comment(struct kept_list *list, const char *text)
{
    buffer_add(list->old.count == 0 ? &list->head : &list->tail, text, strlen(text) + 1);
}

static const char *objection_to_header(const struct kept_list *list, struct list_header header)
{
    if (header.format > LIST_FORMAT || !header.model)
        return "the header is of a later crcsum, or is damaged";
    if (list->model && header.model != list->model)
        return "the list has headers for several algorithms";
    return NULL;
}

static const char not_a_list_line[] = "the line is neither an entry nor a comment";

static const char *objection_to(struct loading *loading, const struct list_line *line)
{
    const struct expected_crc *expected = &line->entry.expected;
    if (line_is_malformed(line->kind) || (line->kind == LINE_ENTRY && line->entry.lacks_name))
        return not_a_list_line;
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
    if (line->kind == LINE_HEADER) {
        list->model = line->header.model;
        list->version = line->header.format;
    } else if (line->kind == LINE_NOTE && line->note.kind == NOTE_MOUNT) {
        kept_list_mount_point(list, line->note.value);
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
    else if (list->old.count > 0)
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
    const size_t base_size = list_base_path(name, rules, &list->line);
    const char *path = buffer_string(&list->line);
    struct stat status;
    if (path_stat(AT_FDCWD, path, &status, 0) == 0 || !path_is_absent(errno))
        return NULL;
    char *found;
    if (name_match(&source->base.matcher, path, base_size, rules.any_case, &found) != 0)
        return NULL;
    return memmove(found, found + base_size, strlen(found + base_size) + 1);
}

/* The subpath is usually the end of the name, and needs no copy. */
static void set_subpath(struct kept_list *list, struct kept_entry *kept, struct span subpath)
{
    const struct span name = kept->subpath;
    const bool ends_name = subpath.size <= name.size &&
                           spans_equal(span_after(name, name.size - subpath.size), subpath);
    kept->subpath = ends_name ? span_after(name, name.size - subpath.size)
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

static void assign_root(struct kept_list *list, struct list_source *source, struct kept_entry *kept)
{
    const char *name = buffer_set(&list->name, kept->subpath);
    char *respelled =
        kept->stamp.kind == STAMP_NONE ? find_other_spelling(list, source, name) : NULL;
    name = respelled ? respelled : name;

    const char *subpath = "";
    struct root *root = path_is_stdin(name) ? NULL : roots_locate(list->roots, name, &subpath);
    kept->finding = root && role_of(root)->is_in_run ? FOUND_NOTHING_YET : FOUND_OUTSIDE;
    list->has_outsiders |= kept->finding == FOUND_OUTSIDE;
    if (root) {
        kept->root = (uint32_t)(root - list->roots->each);
        if (!root->has_entries) {
            learn_spelling(root, name, subpath);
            list->places[kept->root] = kept->place;
        }
        kept->is_respelled = respelled;
        set_subpath(list, kept, span_of(subpath));
    } else if (!list->far_name && path_may_lead_out(name)) {
        list->far_name = arena_copy(&list->arena, span_of(name));
    }
    free(respelled);
}

/* Of two entries for one file, the one with the file's own name comes first. */
static int by_root_and_subpath(const void *a, const void *b)
{
    const struct kept_entry *first = *(struct kept_entry *const *)a;
    const struct kept_entry *second = *(struct kept_entry *const *)b;
    if (first->root != second->root)
        return first->root < second->root ? -1 : 1;
    const int order = first->root == NO_ROOT ? 0 : path_compare(first->subpath, second->subpath);
    if (order != 0)
        return order;
    if (first->is_respelled != second->is_respelled)
        return first->is_respelled ? 1 : -1;
    return (first->place > second->place) - (first->place < second->place);
}

void kept_list_sort(struct kept_list *list)
{
    kept_entries_sort(list->old.each, list->old.count, by_root_and_subpath);
}

static bool has_same_file(const struct kept_entry *a, const struct kept_entry *b)
{
    return a->root == b->root && spans_equal(a->subpath, b->subpath);
}

/* A file that has been restamped has the time of the later stamp. */
static bool is_better(const struct kept_entry *a, const struct kept_entry *b)
{
    if (a->was_settled != b->was_settled)
        return a->was_settled;
    return stamp_is_good(&a->stamp) &&
           (!stamp_is_good(&b->stamp) || time_offset(&a->stamp, &b->stamp) > 0);
}

/* Of the entries that say the same of one file, the table holds the best. The others are marked. */
static void keep_best(struct table *best_of_file, struct kept_entry *kept)
{
    const uint64_t key[] = {kept->crc, (uintptr_t)kept->model, kept->is_respelled};
    struct kept_entry **best =
        table_add(best_of_file, key, sizeof key, sizeof(struct kept_entry *));
    struct kept_entry *duplicate = kept;
    if (!*best || is_better(kept, *best)) {
        duplicate = *best;
        *best = kept;
    }
    if (duplicate) {
        duplicate->finding = FOUND_DUPLICATE;
        duplicate->was_settled = false;
    }
}

/* The entries are sorted, and few files have more than one. */
static void find_duplicate(const struct entry_array *old, size_t index, struct table *best_of_file)
{
    if (index == 0 || !has_same_file(old->each[index - 1], old->each[index])) {
        if (best_of_file->count > 0)
            table_free(best_of_file);
        return;
    }
    if (best_of_file->count == 0)
        keep_best(best_of_file, old->each[index - 1]);
    keep_best(best_of_file, old->each[index]);
}

void kept_list_assign_roots(struct kept_list *list, struct list_source *source)
{
    struct format *format = &list->format;
    const bool escapes = format->line_end == '\n' &&
                         (format->layout == LAYOUT_DIGEST_FIRST || format->layout == LAYOUT_TAGGED);
    format->escaping = escapes ? ESCAPE_LINE_ENDS : ESCAPE_NOTHING;

    /* A root's entries all go where its first one stood, or else to the end. */
    const struct entry_array *old = &list->old;
    list->places = xcalloc(list->roots->count + 1, sizeof *list->places);
    for (size_t i = 0; i < list->roots->count; i++)
        list->places[i] = (uint32_t)(old->count + 1 + i);
    for (size_t i = 0; i < old->count; i++)
        assign_root(list, source, old->each[i]);
    kept_list_sort(list);
    struct table best_of_file = {0};
    for (size_t i = 0; i < old->count && old->each[i]->root != NO_ROOT; i++) {
        if (old->each[i]->finding == FOUND_OUTSIDE)
            continue;
        old->each[i]->place = list->places[old->each[i]->root];
        find_duplicate(old, i, &best_of_file);
    }
    table_free(&best_of_file);
}
