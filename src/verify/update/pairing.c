/*
 * Pairs vanished entries with new files. Equal times form ranges, not keys to hash, so each rule
 * sorts the entries and searches them by bisection. No rule ever scans those that are alike.
 */
#include "config.h"

#include "verify/update/pairing.h"

#include "base/sizes.h"
#include "list/file_time.h"
#include "tree/normal_name.h"

#include <stdlib.h>

#define UNKNOWN_SIZE UINT64_MAX

/* What an entry and a file must share, beside their size. */
struct rule {
    bool crc, base_name, time;
    bool in_any_zone;    /* the time may be shifted */
    bool needs_fraction; /* both times must have one */
    uint64_t least_size;
};

static const struct rule same_file = {.crc = true, .base_name = true, .time = true};
static const struct rule same_contents = {.crc = true, .least_size = 1};
static const struct rule same_value = {.crc = true};

/* Many small files share a size and a whole second, so those alone prove nothing. */
static const struct rule resemblances[] = {
    {.time = true, .in_any_zone = true, .base_name = true},
    {.time = true, .in_any_zone = true, .needs_fraction = true},
    {.time = true, .least_size = 64 * 1024},
};

/* An entry or a file as one rule sees it. What the rule ignores is zero. */
struct item {
    uint64_t size, crc, name_hash;
    const struct stamp *time;
    struct kept_entry *kept;
    size_t next; /* its own position, or once it is taken a later one: where to look on */
};

/* The vanished entries that a rule applies to, sorted by size, CRC, name and time. */
struct index {
    struct kept_list *list;
    const struct rule *rule;
    struct item *items;
    size_t count;
    struct normaliser normaliser;
    struct buffer name;
    bool lacked_memory;
};

enum selection {
    ALL_VANISHED,
    NOT_MOVED,
};

/* Of the form that all of --check's spellings of the name share. */
static uint64_t hash_base_name(struct index *index, const struct kept_entry *kept)
{
    const struct kept_list *list = index->list;
    struct span name =
        kept->subpath.size > 0 ? kept->subpath : span_of(list->roots.each[kept->root].path);
    while (name.size > 0 && strchr(" \t\r", name.data[name.size - 1]))
        name.size--;
    size_t start = name.size;
    while (start > 0 && !strchr("/\\", name.data[start - 1]))
        start--;
    const bool any_case = list->format.layout == LAYOUT_SFV;
    if (normalise_name(&index->normaliser, span_after(name, start), any_case, &index->name) != 0)
        index->lacked_memory = true;
    return table_hash(index->name.data, index->name.size);
}

/* False if the rule does not apply to it. */
static bool make_item(struct index *index, struct kept_entry *kept, struct item *item)
{
    static const struct stamp no_time;
    const struct rule *rule = index->rule;
    const struct stamp *stamp = &kept->stamp;
    const bool knows_size = rule->crc ? stamp_is_good(stamp) : stamp->kind != STAMP_NONE;
    if ((rule->time && !knows_size) || (rule->needs_fraction && stamp->nanoseconds == 0) ||
        (knows_size && stamp->size < rule->least_size))
        return false;
    *item = (struct item){
        .size = knows_size ? stamp->size : UNKNOWN_SIZE,
        .crc = rule->crc ? kept->crc : 0,
        .name_hash = rule->base_name ? hash_base_name(index, kept) : 0,
        .time = rule->time ? stamp : &no_time,
        .kept = kept,
    };
    return true;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* As if b's time were later by the offset. */
static int compare_items(const struct item *a, const struct item *b, int64_t offset)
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

static int by_item_then_list_order(const void *a, const void *b)
{
    const struct item *first = a;
    const struct item *second = b;
    const int order = compare_items(first, second, 0);
    return order != 0 ? order : compare_numbers(first->next, second->next);
}

/* An entry with another tag has a value that no new file's can be compared with. */
static bool is_vanished(const struct kept_list *list, const struct kept_entry *kept)
{
    return kept->finding == FOUND_GONE && (!kept->model || kept->model == list->model);
}

static void index_fill(struct index *index, const struct rule *rule, enum selection selection)
{
    const struct kept_list *list = index->list;
    index->rule = rule;
    index->count = 0;
    for (size_t i = 0; i < list->old.count; i++) {
        struct kept_entry *old = list->old.each[i];
        const bool is_selected = selection == ALL_VANISHED || old->pairing != PAIRED_AS_MOVED;
        if (is_vanished(list, old) && is_selected &&
            make_item(index, old, &index->items[index->count]))
            index->items[index->count++].next = i;
    }
    qsort(index->items, index->count, sizeof *index->items, by_item_then_list_order);
    for (size_t i = 0; i <= index->count; i++)
        index->items[i].next = i;
}

/* The first position from `start` on whose item is not before the file's, at that offset. */
static size_t bisect(const struct index *index, size_t start, const struct item *file,
                     int64_t offset)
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
static size_t skip_taken(struct item *items, size_t at)
{
    while (items[at].next != at) {
        items[at].next = items[items[at].next].next;
        at = items[at].next;
    }
    return at;
}

enum search {
    FIND, /* taken or not */
    TAKE, /* no entry twice */
};

static struct kept_entry *search_item(struct index *index, const struct item *file,
                                      enum search search)
{
    const int64_t most_shift = index->rule->in_any_zone ? MOST_TIME_ZONE_STEPS * TIME_ZONE_STEP : 0;
    struct time_range ranges[EQUAL_TIME_RANGES];
    time_equal_ranges(file->time, ranges);
    for (size_t i = 0; i < EQUAL_TIME_RANGES; i++) {
        size_t at = 0;
        for (int64_t shift = -most_shift; shift <= most_shift; shift += TIME_ZONE_STEP) {
            at = bisect(index, at, file, shift + ranges[i].first);
            if (search == TAKE)
                at = skip_taken(index->items, at);
            if (at == index->count || compare_items(&index->items[at], file, INT64_MAX) > 0)
                break; /* no more are alike, at any time */
            if (compare_items(&index->items[at], file, shift + ranges[i].last) > 0)
                continue;
            if (search == TAKE)
                index->items[at].next = at + 1;
            return index->items[at].kept;
        }
    }
    return NULL;
}

/* A vanished entry that is like the file by the index's rule, or NULL. */
static struct kept_entry *search_for(struct index *index, struct kept_entry *file,
                                     enum search search)
{
    struct item item;
    if (index->count == 0 || !make_item(index, file, &item))
        return NULL;
    struct kept_entry *found = search_item(index, &item, search);
    item.size = UNKNOWN_SIZE;
    return found || index->rule->time ? found : search_item(index, &item, search);
}

static void pair(struct kept_entry *kept, enum pairing pairing, struct kept_entry *partner)
{
    kept->pairing = (uint8_t)pairing;
    kept->partner = partner;
}

static void unpair(struct kept_entry *kept)
{
    pair(kept, PAIRED_WITH_NONE, NULL);
}

static void take_moves(struct index *index, const struct rule *rule, struct kept_entry **files)
{
    index_fill(index, rule, NOT_MOVED);
    for (; *files; files++) {
        struct kept_entry *old = (*files)->partner ? NULL : search_for(index, *files, TAKE);
        if (old) {
            pair(old, PAIRED_AS_MOVED, *files);
            pair(*files, PAIRED_AS_MOVED, old);
        }
    }
}

/* In this order, or a twin under another name could take a file's entry. */
static void find_moves(struct index *index, struct kept_entry **files)
{
    take_moves(index, &same_file, files);
    take_moves(index, &same_contents, files);
}

/* Leaves in the array only the files whose value no vanished entry has. */
static void leave_out_sound_files(struct index *index, struct kept_entry **files)
{
    index_fill(index, &same_value, ALL_VANISHED);
    struct kept_entry **end = files;
    for (; *files; files++)
        if (!search_for(index, *files, FIND))
            *end++ = *files;
    *end = NULL;
}

/* Any of these entries may hold the file's true CRC. */
static void blame_on_unmoved(struct index *index, struct kept_entry *file)
{
    struct kept_entry *old = search_for(index, file, FIND);
    if (old && !file->partner)
        pair(file, PAIRED_AS_CORRUPT, old);
    while (old && (old = search_for(index, file, TAKE)))
        pair(old, PAIRED_AS_CORRUPT, file);
}

/* The entry must stay, or the next update would take the file for a new one. */
static void blame_on_moved(struct index *index, struct kept_entry *file)
{
    struct kept_entry *old = file->partner ? NULL : search_for(index, file, FIND);
    if (!old)
        return;
    if (old->pairing == PAIRED_AS_MOVED)
        unpair(old->partner);
    pair(old, PAIRED_AS_CORRUPT, file);
    pair(file, PAIRED_AS_CORRUPT, old);
}

static void find_corrupt_copies(struct index *index, struct kept_entry **files)
{
    leave_out_sound_files(index, files);
    for (size_t i = 0; *files && i < COUNT_OF(resemblances); i++) {
        index_fill(index, &resemblances[i], NOT_MOVED);
        for (struct kept_entry **file = files; *file; file++)
            blame_on_unmoved(index, *file);
    }
    for (size_t i = 0; *files && i < COUNT_OF(resemblances); i++) {
        index_fill(index, &resemblances[i], ALL_VANISHED);
        for (struct kept_entry **file = files; *file; file++)
            blame_on_moved(index, *file);
    }
}

/* Calls `find` with room for an index, and with the new files in their order and then NULL. */
static bool with_new_files(struct kept_list *list,
                           void (*find)(struct index *index, struct kept_entry **files))
{
    size_t vanished = 0;
    for (size_t i = 0; i < list->old.count; i++)
        vanished += is_vanished(list, list->old.each[i]);
    if (vanished == 0)
        return true;

    struct index index = {.list = list, .items = calloc(vanished + 1, sizeof(struct item))};
    struct kept_entry **files = kept_list_ordered(list);
    index.lacked_memory = !index.items || !files;
    if (!index.lacked_memory) {
        struct kept_entry **end = files;
        for (struct kept_entry **kept = files; *kept; kept++)
            if ((*kept)->finding == FOUND_NEW)
                *end++ = *kept;
        *end = NULL;
        find(&index, files);
    }
    free(files);
    free(index.items);
    normaliser_free(&index.normaliser);
    buffer_free(&index.name);
    return !index.lacked_memory;
}

bool pair_moves(struct kept_list *list)
{
    for (size_t i = 0; i < list->old.count; i++)
        unpair(list->old.each[i]);
    for (size_t i = 0; i < list->added.count; i++)
        unpair(list->added.each[i]);
    return with_new_files(list, find_moves);
}

bool pair_corrupt_copies(struct kept_list *list)
{
    return with_new_files(list, find_corrupt_copies);
}
