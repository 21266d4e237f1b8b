/* A file -> a kept list, or the reason why it is none. */
#include "config.h"

#include "verify/update/kept_list.h"

#include "base/error.h"
#include "base/utf8.h"
#include "read/stream.h"

#include <stdlib.h>

enum {
    CHUNK_SIZE = 64 * 1024
};

struct loading {
    struct kept_list *list;
    struct list_source *source;
    struct reader reader;
    struct list_problem problem;
    unsigned width; /* of the untagged values */
};

/* Another tool's list may spell names as only --check's search finds them. */
static char *find_other_spelling(struct loading *loading, const char *name)
{
    const struct name_rules rules = list_rules_for(loading->source, loading->reader.layout, NULL);
    struct list_base *base = &loading->source->base;
    if (!rules.any_case && !strpbrk(name, "\\ \t\r") && utf8_is_ascii(name, strlen(name)))
        return NULL;
    const size_t base_size = list_base_path(base, name, rules, &loading->list->scratch);
    const char *path = buffer_string(&loading->list->scratch);
    struct stat status;
    char *found = NULL;
    if (path && path_stat(AT_FDCWD, path, &status, 0) != 0 && path_is_absent(errno) &&
        name_match(&base->matcher, path, base_size, rules.any_case, &found) == 0)
        memmove(found, found + base_size, strlen(found + base_size) + 1);
    return found;
}

static void take_style(struct loading *loading, const struct list_line *line)
{
    struct format *format = &loading->list->format;
    const struct value *value = &line->entry.expected.value;
    const char *blank = strchr(line->text, ' ');
    format->base64 = value->notation == NOTATION_BASE64;
    format->with_size = value->has_size;
    format->binary_mark = blank && blank[1] == '*';
}

static bool keep_entry(struct loading *loading, const struct list_line *line)
{
    struct kept_list *list = loading->list;
    char *respelled = line->stamp.is_set ? NULL : find_other_spelling(loading, line->entry.name);
    const char *name = respelled ? respelled : line->entry.name;
    const char *key = "";
    struct root *root = path_is_stdin(name) ? NULL : roots_locate(&list->roots, name, &key);
    struct kept_entry *kept = entry_array_add(&list->old, line->text, key);
    if (root)
        root_learn_spelling(root, name, key);
    free(respelled);
    if (!kept || list->roots.absolute.failed)
        return false;

    kept->model = line->entry.is_tagged ? line->entry.expected.model : NULL;
    kept->stamp = line->stamp;
    kept->is_respelled = respelled;
    kept->has_root = root;
    kept->root = root ? (uint32_t)(root - list->roots.each) : 0;
    kept->state = root ? ENTRY_UNSEEN : ENTRY_KEPT;
    kept->place = (uint32_t)list->old.count;
    if (list->old.count == 1) {
        take_style(loading, line);
        list->head = list->tail;
    } else if (list->tail.size > 0) {
        kept->comments = buffer_string(&list->tail);
    }
    const bool has_comments = !list->tail.failed;
    list->tail = (struct buffer){0};
    return has_comments;
}

static const char *objection_to(struct loading *loading, const struct list_line *line)
{
    const struct expected_crc *expected = &line->entry.expected;
    const struct reader *reader = &loading->reader;
    if (line->kind >= LINE_MALFORMED || (line->kind == LINE_ENTRY && line->entry.lacks_name))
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
    if (loading->problem.text || loading->problem.error)
        return;
    loading->problem = (struct list_problem){0, objection_to(loading, line), line->number};
    list->model = loading->reader.header_model;
    if (line->kind == LINE_COMMENT)
        buffer_printf(&list->tail, "%s\n", line->text);
    if (line->kind == LINE_ENTRY && !keep_entry(loading, line))
        loading->problem.error = ENOMEM;
}

static int feed(void *context, struct span block)
{
    struct loading *loading = context;
    const enum text_status status = reader_feed(&loading->reader, block);
    if (status != TEXT_OK && !loading->problem.text)
        loading->problem =
            (struct list_problem){0, text_status_text(status), loading->reader.text.count + 1};
    return loading->problem.text || loading->problem.error ? ERROR_STOPPED : 0;
}

static struct list_problem load(struct kept_list *list, struct list_source *source,
                                struct input *input)
{
    struct loading loading = {list, source};
    list_start_reader(source, &loading.reader, take_line, &loading);
    loading.reader.layout = list_scan_layout(source);
    char *block = malloc(CHUNK_SIZE);
    const int error =
        block ? stream_read(input, (struct stage){feed, &loading}, block, CHUNK_SIZE) : ENOMEM;
    if (error != ERROR_STOPPED)
        loading.problem.error = error;
    free(block);

    list->has_header = list->model;
    if (list->old.count > 0) {
        const enum layout layout = loading.reader.layout;
        list->format.layout = layout == LAYOUT_UNDECIDED ? LAYOUT_TAGGED : layout;
        list->format.line_end = loading.reader.text.records.end == '\0' ? '\0' : '\n';
    } else {
        list->head = list->tail;
        list->tail = (struct buffer){0};
    }
    reader_free(&loading.reader);
    return loading.problem;
}

/* Of two entries for one file, the one with the file's own name comes first. */
static int by_root_and_key(const void *a, const void *b)
{
    const struct kept_entry *first = *(struct kept_entry *const *)a;
    const struct kept_entry *second = *(struct kept_entry *const *)b;
    if (first->has_root != second->has_root)
        return first->has_root ? -1 : 1;
    if (first->root != second->root)
        return first->root < second->root ? -1 : 1;
    const int order = kept_keys_compare(first->key, second->key);
    if (order != 0 || first->is_respelled != second->is_respelled)
        return order != 0 ? order : first->is_respelled - second->is_respelled;
    return (first->place > second->place) - (first->place < second->place);
}

/* A root's entries all go where its first one stood, or else to the end. */
struct list_problem kept_list_read(struct kept_list *list, struct list_source *source,
                                   struct input *input)
{
    struct list_problem problem = source ? load(list, source, input) : (struct list_problem){0};
    const bool escapes =
        list->format.line_end == '\n' &&
        (list->format.layout == LAYOUT_DIGEST_FIRST || list->format.layout == LAYOUT_TAGGED);
    list->format.escaping = escapes ? ESCAPE_LINE_ENDS : ESCAPE_NOTHING;
    list->has_changed = !list->has_header;
    list->places = calloc(list->roots.count + 1, sizeof *list->places);
    if (!list->places || list->head.failed || list->tail.failed)
        return (struct list_problem){ENOMEM};

    for (size_t i = 0; i < list->roots.count; i++)
        list->places[i] = (uint32_t)(list->old.count + 1 + i);
    for (size_t i = list->old.count; i-- > 0;)
        if (list->old.each[i]->has_root)
            list->places[list->old.each[i]->root] = list->old.each[i]->place;
    kept_entries_sort(list->old.each, list->old.count, by_root_and_key);
    for (size_t i = 0; i < list->old.count && list->old.each[i]->has_root; i++)
        list->old.each[i]->place = list->places[list->old.each[i]->root];
    return problem;
}
