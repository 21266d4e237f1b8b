#include "config.h"

#include "verify/update/kept_list.h"

#include "base/error.h"
#include "base/sizes.h"

#include <stdlib.h>

int kept_keys_compare(struct span a, struct span b)
{
    const size_t size = (size_t)smaller(a.size, b.size);
    size_t i = 0;
    while (i < size && a.data[i] == b.data[i])
        i++;
    if (i == size)
        return (a.size > b.size) - (a.size < b.size);
    return (a.data[i] == '/' ? 0 : (uint8_t)a.data[i]) -
           (b.data[i] == '/' ? 0 : (uint8_t)b.data[i]);
}

/* The key is usually part of the line, and needs no room of its own. */
struct kept_entry *entry_array_add(struct entry_array *array, const char *line, const char *key)
{
    if (array->count == array->capacity) {
        const size_t capacity = array->capacity + array->capacity / 2 + 16;
        struct kept_entry **each = realloc(array->each, capacity * sizeof(struct kept_entry *));
        if (!each)
            return NULL;
        *array = (struct entry_array){each, array->count, capacity};
    }
    const char *within = strstr(line, key);
    const size_t size = strlen(line) + 1;
    const size_t key_size = strlen(key);
    struct kept_entry *kept = calloc(1, sizeof *kept + size + (within ? 0 : key_size + 1));
    if (!kept)
        return NULL;
    kept->line = memcpy(kept->text, line, size);
    kept->key.size = key_size;
    kept->key.data =
        within ? kept->text + (within - line) : memcpy(kept->text + size, key, key_size + 1);
    return array->each[array->count++] = kept;
}

static int by_place_and_key(const void *a, const void *b)
{
    const struct kept_entry *first = *(struct kept_entry *const *)a;
    const struct kept_entry *second = *(struct kept_entry *const *)b;
    if (first->place != second->place)
        return first->place < second->place ? -1 : 1;
    const int order = kept_keys_compare(first->key, second->key);
    return order != 0 ? order : strcmp(first->line, second->line);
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

bool kept_list_parse(struct kept_list *list, const struct kept_entry *kept, struct entry *entry)
{
    list->parser.model = list->model;
    return parse_line(&list->parser, kept->model ? LAYOUT_TAGGED : list->format.layout, kept->line,
                      entry);
}

static bool can_hold(const struct format *format, struct span name)
{
    if (format->layout == LAYOUT_SFV)
        return !format_sfv_objection(name);
    return format->escaping != ESCAPE_NOTHING || format->line_end == '\0' ||
           !strpbrk(name.data, "\n\r");
}

int kept_list_set(struct kept_list *list, struct kept_entry *kept, size_t root, struct span key,
                  const struct crc_engine *engine, const struct value *value)
{
    struct format format = list->format;
    format.engine = engine;
    format.layout = kept && kept->model ? LAYOUT_TAGGED : format.layout;
    struct value written = *value;
    written.notation = format.layout == LAYOUT_SFV ? NOTATION_UPPER_HEX : value->notation;

    const struct buffer *prefix = &list->roots.each[root].prefix;
    struct buffer *name = &list->parser.name;
    const bool is_dash = prefix->size == 0 && key.size == 1 && *key.data == '-';
    buffer_set(name, is_dash ? span_of("./") : (struct span){prefix->data, prefix->size});
    buffer_add(name, key.data, key.size);
    if (!buffer_string(name) || prefix->failed)
        return ENOMEM;
    struct buffer *line = &list->scratch;
    line->size = 0;
    format_entry(line, &format, &written, (struct span){name->data, name->size});
    if (line->failed)
        return ENOMEM;
    if (!can_hold(&format, (struct span){name->data, name->size}) ||
        line->size > LIST_LINE_LIMIT + 1)
        return ERROR_UNLISTABLE;
    line->data[line->size - 1] = '\0';

    list->has_changed = true;
    if (kept) {
        char *copy = strdup(line->data);
        kept->line = copy ? copy : kept->line;
        return copy ? 0 : ENOMEM;
    }
    kept = entry_array_add(&list->added, line->data, name->data + name->size - key.size);
    if (!kept)
        return ENOMEM;
    kept->model = format.layout == LAYOUT_TAGGED ? list->model : NULL;
    kept->has_root = true;
    kept->root = (uint32_t)root;
    kept->place = list->places[root];
    kept->state = ENTRY_ADDED;
    return 0;
}

struct kept_entry **kept_list_ordered(const struct kept_list *list)
{
    const size_t count = list->old.count + list->added.count;
    struct kept_entry **all = calloc(count + 1, sizeof(struct kept_entry *));
    for (size_t i = 0; all && i < count; i++)
        all[i] = i < list->old.count ? list->old.each[i] : list->added.each[i - list->old.count];
    if (all)
        kept_entries_sort(all, count, by_place_and_key);
    return all;
}

static void free_entries(struct entry_array *array)
{
    for (size_t i = 0; i < array->count; i++) {
        struct kept_entry *kept = array->each[i];
        if (kept->line != kept->text)
            free(kept->line);
        free(kept->comments);
        free(kept);
    }
    free(array->each);
}

void kept_list_free(struct kept_list *list)
{
    free_entries(&list->old);
    free_entries(&list->added);
    roots_free(&list->roots);
    buffer_free(&list->head);
    buffer_free(&list->tail);
    buffer_free(&list->scratch);
    parser_free(&list->parser);
    free(list->places);
}
