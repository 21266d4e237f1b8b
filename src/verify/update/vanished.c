/*
 * Searches the vanished entries. Equal times form ranges, not keys to hash, so the entries are
 * sorted, by size, CRC, name and time, and bisected. No search scans those that are alike.
 */
#include "config.h"

#include "verify/update/vanished.h"

#include "base/sizes.h"
#include "list/kept/file_time.h"

#include <stdlib.h>

#define UNKNOWN_SIZE UINT64_MAX

/* An entry or a file as one likeness sees it. What that ignores is zero. */
struct vanished_item {
    uint64_t size, crc, name_hash;
    const struct stamp *time;
    struct kept_entry *entry; /* NULL for a file */
    uint32_t rank;            /* breaks ties in the sort */
    uint32_t next_untaken;    /* its own position, or once it is taken a later one to try */
};

bool vanished_init(struct vanished_index *index, const struct kept_list *list)
{
    size_t count = 0;
    for (size_t i = 0; i < list->entries.count; i++)
        count += kept_entry_has_vanished(list->entries.each[i]);
    if (count == 0)
        return false;
    *index = (struct vanished_index){
        .list = list,
        .items = xcalloc(count + 1, sizeof *index->items), /* the last is never taken */
    };
    return true;
}

/* Of the form that all spellings of the name share. */
static uint64_t hash_base_name(struct vanished_index *index, const struct kept_name *kept)
{
    const struct kept_list *list = index->list;
    struct span name =
        kept->subpath.size > 0 ? kept->subpath : span_of(list->roots->each[kept->root].path);
    while (name.size > 0 && strchr(" \t\r", name.data[name.size - 1]))
        name.size--;
    name = listed_base_name(name);
    const bool any_case = true;
    if (normalise_name(&index->normaliser, name, any_case, &index->name) == 0)
        name = buffer_span(&index->name);
    return table_hash(name.data, name.size);
}

/* False if the likeness does not apply to it. */
static bool make_item(struct vanished_index *index, const struct kept_name *name,
                      const struct stamp *stamp, uint64_t crc, struct vanished_item *item)
{
    static const struct stamp no_time;
    const struct likeness *likeness = index->likeness;
    const bool knows_size = stamp_is_good(stamp);
    if ((likeness->time && !knows_size) || (likeness->needs_fraction && stamp->nanoseconds == 0) ||
        (knows_size && stamp->size < likeness->least_size))
        return false;
    *item = (struct vanished_item){
        .size = knows_size ? stamp->size : UNKNOWN_SIZE,
        .crc = likeness->crc ? crc : 0,
        .name_hash = likeness->base_name ? hash_base_name(index, name) : 0,
        .time = likeness->time ? stamp : &no_time,
    };
    return true;
}

/* As if b's time were later by the offset. */
static int compare_items(const struct vanished_item *a, const struct vanished_item *b,
                         int64_t offset)
{
    if (a->size != b->size)
        return compare_numbers(a->size, b->size);
    if (a->crc != b->crc)
        return compare_numbers(a->crc, b->crc);
    if (a->name_hash != b->name_hash)
        return compare_numbers(a->name_hash, b->name_hash);
    const int64_t actual = time_offset(a->time, b->time);
    return (actual > offset) - (actual < offset);
}

static int by_item_then_rank(const void *a, const void *b)
{
    const struct vanished_item *first = a;
    const struct vanished_item *second = b;
    const int order = compare_items(first, second, 0);
    return order != 0 ? order : compare_numbers(first->rank, second->rank);
}

/* Of entries that are alike, those whose files are gone are found first. */
void vanished_fill(struct vanished_index *index, const struct likeness *likeness,
                   enum vanished_selection selection)
{
    const struct entry_array *entries = &index->list->entries;
    index->likeness = likeness;
    index->count = 0;
    for (size_t i = 0; i < entries->count; i++) {
        struct kept_entry *entry = entries->each[i];
        struct vanished_item *item = &index->items[index->count];
        if (!kept_entry_has_vanished(entry) || !kept_list_can_compare(index->list, entry) ||
            (selection == NOT_MOVED && entry->pairing == PAIRED_AS_MOVED) ||
            !make_item(index, &entry->name, &entry->stamp, entry->crc, item))
            continue;
        item->entry = entry;
        item->rank = (uint32_t)(entry->finding == FOUND_GONE ? i : entries->count + i);
        index->count++;
    }
    qsort(index->items, index->count, sizeof *index->items, by_item_then_rank);
    for (size_t i = 0; i <= index->count; i++)
        index->items[i].next_untaken = (uint32_t)i;
}

/* The first position from `start` on whose item is not before the file's, at that offset. */
static size_t bisect(const struct vanished_index *index, size_t start,
                     const struct vanished_item *file, int64_t offset)
{
    if (start == index->count || compare_items(&index->items[start], file, offset) >= 0)
        return start;
    for (size_t end = index->count; start < end;) {
        const size_t middle = start + (end - start) / 2;
        if (compare_items(&index->items[middle], file, offset) < 0)
            start = middle + 1;
        else
            end = middle;
    }
    return start;
}

/* It shortens the way as it goes, so that a run of taken items is passed in constant time. */
static size_t skip_taken(struct vanished_item *items, size_t at)
{
    while (items[at].next_untaken != at) {
        items[at].next_untaken = items[items[at].next_untaken].next_untaken;
        at = items[at].next_untaken;
    }
    return at;
}

enum search {
    FIND, /* taken or not */
    TAKE,
};

static struct kept_entry *search_item(struct vanished_index *index,
                                      const struct vanished_item *file, enum search search)
{
    const int64_t most_shift =
        index->likeness->in_any_zone ? MOST_TIME_ZONE_STEPS * TIME_ZONE_STEP : 0;
    struct time_range ranges[EQUAL_TIME_RANGES];
    time_equal_ranges(file->time, ranges);
    for (size_t i = 0; i < EQUAL_TIME_RANGES; i++) {
        size_t at = 0;
        for (int64_t shift = -most_shift; shift <= most_shift;) {
            at = bisect(index, at, file, shift + ranges[i].first);
            if (search == TAKE)
                at = skip_taken(index->items, at);
            struct vanished_item *item = &index->items[at];
            if (at == index->count || compare_items(item, file, INT64_MAX) > 0)
                break; /* no more are alike, at any time */
            const int64_t excess = time_offset(item->time, file->time) - (shift + ranges[i].last);
            if (excess > 0) {
                /* On to the first time zone that this item is not too late for. */
                shift += (excess + TIME_ZONE_STEP - 1) / TIME_ZONE_STEP * TIME_ZONE_STEP;
                continue;
            }
            if (search == TAKE)
                item->next_untaken = (uint32_t)at + 1;
            return item->entry;
        }
    }
    return NULL;
}

/* Unless times count, an entry without a stamp is like a file of any size. */
static struct kept_entry *search_for(struct vanished_index *index, const struct found_file *file,
                                     enum search search)
{
    struct vanished_item item;
    if (index->count == 0 || !make_item(index, &file->name, &file->stamp, file->crc, &item))
        return NULL;
    struct kept_entry *found = search_item(index, &item, search);
    item.size = UNKNOWN_SIZE;
    return found || index->likeness->time ? found : search_item(index, &item, search);
}

struct kept_entry *vanished_find(struct vanished_index *index, const struct found_file *file)
{
    return search_for(index, file, FIND);
}

struct kept_entry *vanished_take(struct vanished_index *index, const struct found_file *file)
{
    return search_for(index, file, TAKE);
}

void vanished_free(struct vanished_index *index)
{
    free(index->items);
    normaliser_free(&index->normaliser);
    buffer_free(&index->name);
}
