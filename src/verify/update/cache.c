/* Loads the cache, and finds its lines by their files. store.c writes it. */
#include "config.h"

#include "verify/update/cache.h"

static void add_lines(struct cache *cache, struct kept_list *list, const struct entry_array *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const char *name = buffer_set(&cache->key, lines->each[i]->name.subpath);
        const char *subpath;
        const struct root *root = roots_locate(list->roots, name, &subpath);
        if (!root)
            continue;
        const char *path = root_path_to(root, span_of(subpath), &cache->key);
        struct kept_entry **line =
            table_add(&cache->by_path, path, cache->key.size, sizeof(struct kept_entry *));
        *line = lines->each[i];
    }
}

/* In another directory its names would mean another copy, whose damage must not be recorded. */
static bool read_lines(struct kept_list *lines, const struct kept_list *list, const char *path)
{
    static const struct read_config whole;
    const struct source file = {.name = path, .origin = ORIGIN_WALKED};
    struct input input;
    const bool is_open = input_open(&input, &whole, &file) == 0 && !input_is_stream(&input);
    struct list_source source;
    list_source_init(&source, &file, &input, (struct list_options){0});
    const bool is_usable = is_open && list_survey(&source) == 0 && source.record.directory &&
                           strcmp(source.record.directory, list->roots->base) == 0 &&
                           !is_problem(kept_list_read(lines, &source, false)) &&
                           lines->seal == SEAL_FITS && lines->model == list->model &&
                           lines->format.layout == list->format.layout;
    list_source_free(&source);
    input_close(&input);
    return is_usable;
}

void cache_load(struct cache *cache, struct kept_list *list, const char *path)
{
    if (!read_lines(&cache->lines, list, path))
        cache->lines.entries.count = 0;
    add_lines(cache, list, &list->provisional);
    add_lines(cache, list, &cache->lines.entries);
}

struct kept_entry *cache_find(const struct cache *cache, const char *path)
{
    struct kept_entry *const *line = table_find(&cache->by_path, path, strlen(path));
    return line ? *line : NULL;
}

void cache_free(struct cache *cache)
{
    kept_list_free(&cache->lines);
    table_free(&cache->by_path);
    buffer_free(&cache->key);
}
