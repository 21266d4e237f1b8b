/* A file -> a kept list, or the reason why it is none. */
#include "config.h"

#include "verify/update/kept_list.h"

#include "base/utf8.h"

#include <stdlib.h>

struct loading {
    struct kept_list *list;
    struct list_pass pass;
    struct problem problem;
    unsigned width; /* of the untagged values */
};

static void take_style(struct format *format, const struct list_line *line)
{
    const struct value *value = &line->entry.expected.value;
    const char *blank = strchr(line->text, ' ');
    format->base64 = value->notation == NOTATION_BASE64;
    format->with_size = value->has_size;
    format->binary_mark = blank && blank[1] == '*';
}

static bool keep_entry(struct kept_list *list, const struct list_line *line)
{
    struct kept_entry *kept = entry_array_add(&list->old, line->text, line->entry.name);
    if (!kept)
        return false;
    kept->root = NO_ROOT;
    kept->place = (uint32_t)list->old.count;
    kept->model = line->entry.is_tagged ? line->entry.expected.model : NULL;
    kept->crc = line->entry.expected.value.crc;
    kept->stamp = line->stamp;
    kept->is_listed = true;
    if (list->old.count == 1)
        take_style(&list->format, line);
    if (list->tail.size > 0) {
        kept->comments = buffer_string(&list->tail);
        if (!kept->comments)
            return false;
        list->tail = (struct buffer){0};
    }
    return true;
}

static bool keep_comment(struct kept_list *list, const char *text)
{
    const char *directory = list->has_header ? mount_comment_read(text + 1, &list->name) : NULL;
    if (directory) {
        struct mount_point *mount_point = kept_list_mount_point(list, directory);
        if (mount_point)
            mount_point->is_saved = true;
        return mount_point;
    }
    struct buffer *comments = list->old.count == 0 ? &list->head : &list->tail;
    buffer_add(comments, text, strlen(text) + 1);
    return !comments->failed && !list->name.failed;
}

static const char *objection_to(struct loading *loading, const struct list_line *line)
{
    const struct expected_crc *expected = &line->entry.expected;
    const struct reader *reader = &loading->pass.reader;
    if (line_is_malformed(line->kind) || (line->kind == LINE_ENTRY && line->entry.lacks_name))
        return "the line is neither an entry nor a comment";
    if (reader->format > LIST_FORMAT || (reader->format > 0 && !reader->header_model))
        return "the header is of a later crcsum, or is damaged";
    if (reader->header_model && loading->list->model &&
        reader->header_model != loading->list->model)
        return "the list has headers for several algorithms";
    if (line->kind != LINE_ENTRY)
        return NULL;
    if (expected->value.parts > 0)
        return "the value is a composite of parts";
    if (!line->entry.is_tagged && loading->width > 0 && expected->value.width != loading->width)
        return "the value has another width than those before it";
    loading->width = line->entry.is_tagged ? loading->width : expected->value.width;
    return NULL;
}

static void take_line(void *context, const struct list_line *line)
{
    struct loading *loading = context;
    struct kept_list *list = loading->list;
    if (loading->pass.is_stopped)
        return;
    loading->problem.text = objection_to(loading, line);
    loading->problem.line = line->number;
    list->model = loading->pass.reader.header_model;
    list->has_header = list->model;
    if ((line->kind == LINE_COMMENT && !keep_comment(list, line->text)) ||
        (line->kind == LINE_ENTRY && !keep_entry(list, line)))
        loading->problem.error = ENOMEM;
    loading->pass.is_stopped = is_problem(loading->problem);
}

struct problem kept_list_read(struct kept_list *list, struct list_source *source)
{
    struct loading loading = {
        .list = list,
        .pass = {.take = take_line, .context = &loading, .layout = LAYOUT_UNDECIDED},
    };
    const struct problem problem = list_read(source, &loading.pass);

    struct format *format = &list->format;
    const enum layout layout = loading.pass.reader.layout;
    if (list->old.count > 0)
        format->layout = layout == LAYOUT_UNDECIDED ? LAYOUT_TAGGED : layout;
    format->line_end = loading.pass.reader.text.records.end == '\0' ? '\0' : '\n';
    list->stray_stamps = loading.pass.reader.stray_stamps;
    reader_free(&loading.pass.reader);
    return is_problem(loading.problem) ? loading.problem : problem;
}

/* Another tool's list may spell names as only --check's search finds them. */
static int find_other_spelling(struct kept_list *list, struct list_base *base, const char *name,
                               char **found)
{
    const bool is_sfv = list->format.layout == LAYOUT_SFV;
    const struct name_rules rules = {.beside_list = is_sfv, .any_case = is_sfv};
    if (!rules.any_case && !strpbrk(name, "\\ \t\r") && utf8_is_ascii(name, strlen(name)))
        return 0;
    const size_t base_size = list_base_path(base, name, rules, &list->line);
    const char *path = buffer_string(&list->line);
    struct stat status;
    if (!path)
        return ENOMEM;
    if (path_stat(AT_FDCWD, path, &status, 0) == 0 || !path_is_absent(errno))
        return 0;
    const int error = name_match(&base->matcher, path, base_size, rules.any_case, found);
    if (!error)
        memmove(*found, *found + base_size, strlen(*found + base_size) + 1);
    return error == ENOMEM ? error : 0;
}

/* The subpath is usually the end of the name. Otherwise the entry grows, to hold it. */
static bool set_subpath(struct kept_entry **slot, struct span subpath)
{
    struct kept_entry *kept = *slot;
    const struct span name = kept->subpath;
    if (subpath.size <= name.size &&
        memcmp(name.data + name.size - subpath.size, subpath.data, subpath.size) == 0) {
        kept->subpath = span_after(name, name.size - subpath.size);
        return true;
    }
    const size_t line_room = strlen(kept->old_line) + 1;
    kept = realloc(kept, sizeof *kept + line_room + subpath.size);
    if (!kept)
        return false;
    kept->subpath.data = memcpy(kept->old_line + line_room, subpath.data, subpath.size);
    kept->subpath.size = subpath.size;
    *slot = kept;
    return true;
}

static int assign_root(struct kept_list *list, struct list_base *base, struct kept_entry **slot)
{
    struct kept_entry *kept = *slot;
    const char *name = buffer_set(&list->name, kept->subpath);
    char *respelled = NULL;
    int error = name ? 0 : ENOMEM;
    if (!error && kept->stamp.kind == STAMP_NONE)
        error = find_other_spelling(list, base, name, &respelled);
    if (error)
        return error;
    name = respelled ? respelled : name;

    const char *subpath = "";
    struct root *root = path_is_stdin(name) ? NULL : roots_locate(&list->roots, name, &subpath);
    kept->finding = root ? FOUND_NOTHING_YET : FOUND_OUT_OF_SIGHT;
    if (root) {
        root_learn_spelling(root, name, subpath);
        kept->root = (uint32_t)(root - list->roots.each);
        kept->is_respelled = respelled;
        error = set_subpath(slot, span_of(subpath)) ? 0 : ENOMEM;
    }
    free(respelled);
    return list->roots.absolute.failed ? ENOMEM : error;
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

/* A root's entries all go where its first one stood, or else to the end. */
static void give_places(struct kept_list *list)
{
    const struct entry_array *old = &list->old;
    for (size_t i = 0; i < list->roots.count; i++)
        list->places[i] = (uint32_t)(old->count + 1 + i);
    for (size_t i = old->count; i-- > 0;)
        if (old->each[i]->root != NO_ROOT)
            list->places[old->each[i]->root] = old->each[i]->place;
    kept_entries_sort(old->each, old->count, by_root_and_subpath);
    for (size_t i = 0; i < old->count && old->each[i]->root != NO_ROOT; i++)
        old->each[i]->place = list->places[old->each[i]->root];
}

int kept_list_assign_roots(struct kept_list *list, struct list_base *base)
{
    struct format *format = &list->format;
    const bool escapes = format->line_end == '\n' &&
                         (format->layout == LAYOUT_DIGEST_FIRST || format->layout == LAYOUT_TAGGED);
    format->escaping = escapes ? ESCAPE_LINE_ENDS : ESCAPE_NOTHING;

    list->places = calloc(list->roots.count + 1, sizeof *list->places);
    int error = list->places ? 0 : ENOMEM;
    for (size_t i = 0; !error && i < list->old.count; i++)
        error = assign_root(list, base, &list->old.each[i]);
    if (!error)
        give_places(list);
    return error;
}
