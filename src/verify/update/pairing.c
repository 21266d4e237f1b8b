/* Pairs vanished entries with new files. */
#include "config.h"

#include "verify/update/pairing.h"

#include "base/sizes.h"
#include "verify/update/vanished.h"

#include <stdlib.h>

static const struct likeness same_file = {.crc = true, .base_name = true, .time = true};
static const struct likeness same_contents = {.crc = true, .least_size = 1};
static const struct likeness same_value = {.crc = true};

/* Many small files share a size and a whole second, so those alone prove nothing. */
static const struct likeness resemblances[] = {
    {.time = true, .in_any_zone = true, .base_name = true},
    {.time = true, .in_any_zone = true, .needs_fraction = true},
    {.time = true, .least_size = 64 * 1024},
};

static void pair(struct kept_entry *kept, enum pairing pairing, struct kept_entry *partner)
{
    kept->pairing = (uint8_t)pairing;
    kept->partner = partner;
}

static void unpair(struct kept_entry *kept)
{
    pair(kept, PAIRED_WITH_NONE, NULL);
}

struct matching {
    struct vanished_index index;
    struct kept_entry **files; /* the new ones in their order, and then NULL */
};

static void matching_end(struct matching *matching)
{
    free(matching->files);
    vanished_free(&matching->index);
}

/* False unless an entry has vanished and a new file has been read. */
static bool matching_start(struct matching *matching, const struct kept_list *list)
{
    if (!vanished_init(&matching->index, list))
        return false;
    matching->files = kept_list_found_new(list);
    if (*matching->files)
        return true;
    matching_end(matching);
    return false;
}

static void take_moves(struct matching *matching, const struct likeness *likeness,
                       enum vanished_selection selection)
{
    vanished_fill(&matching->index, likeness, selection);
    for (struct kept_entry **file = matching->files; *file; file++) {
        struct kept_entry *old = (*file)->partner ? NULL : vanished_take(&matching->index, *file);
        if (old) {
            pair(old, PAIRED_AS_MOVED, *file);
            pair(*file, PAIRED_AS_MOVED, old);
        }
    }
}

/* A file that has moved on since an interrupted update has left an entry at each of its places. */
static void take_stopovers(struct matching *matching, const struct likeness *likeness)
{
    vanished_fill(&matching->index, likeness, MOVABLE_PROVISIONAL);
    for (struct kept_entry **file = matching->files; *file; file++)
        for (struct kept_entry *old; (old = vanished_take(&matching->index, *file));)
            pair(old, PAIRED_AS_MOVED, *file);
}

void pair_moves(struct kept_list *list)
{
    for (size_t i = 0; i < list->old.count; i++)
        unpair(list->old.each[i]);
    for (size_t i = 0; i < list->added.count; i++)
        unpair(list->added.each[i]);
    struct matching matching;
    if (!matching_start(&matching, list))
        return;
    /* In this order, or a twin under another name could take a file's entry. */
    take_moves(&matching, &same_file, MOVABLE_SETTLED);
    take_moves(&matching, &same_contents, MOVABLE_SETTLED);
    take_stopovers(&matching, &same_file);
    take_stopovers(&matching, &same_contents);
    matching_end(&matching);
}

/* Marks every entry that resembles the file, since any of them may hold its true CRC. */
static void blame_on_unmoved(struct vanished_index *index, struct kept_entry *file, bool accepts)
{
    struct kept_entry *old = vanished_find(index, file);
    if (old && !file->partner)
        pair(file, PAIRED_AS_CORRUPT, old);
    if (accepts && kept_list_names(index->list, file))
        return;
    while (old && (old = vanished_take(index, file)))
        pair(old, PAIRED_AS_CORRUPT, file);
}

/* The move is undone, since the next update would add the corrupt file if its entry were gone. */
static void blame_on_moved(struct vanished_index *index, struct kept_entry *file, bool accepts)
{
    struct kept_entry *old = file->partner ? NULL : vanished_find(index, file);
    if (!old)
        return;
    pair(file, PAIRED_AS_CORRUPT, old);
    if (accepts && kept_list_names(index->list, file))
        return;
    if (old->pairing == PAIRED_AS_MOVED && old->partner->partner == old)
        unpair(old->partner);
    pair(old, PAIRED_AS_CORRUPT, file);
}

/* Leaves in the array only the files whose value no vanished entry has. */
static void leave_out_sound_files(struct matching *matching)
{
    vanished_fill(&matching->index, &same_value, ALL_VANISHED);
    struct kept_entry **end = matching->files;
    for (struct kept_entry **file = matching->files; *file; file++)
        if (!vanished_find(&matching->index, *file))
            *end++ = *file;
    *end = NULL;
}

/* The key of a table of contents. */
struct contents {
    uint64_t size, crc;
};

static struct contents contents_of(const struct kept_entry *kept)
{
    return (struct contents){.size = kept->stamp.size, .crc = kept->crc};
}

/* For each of the contents in the table, an entry or NULL. */
static struct kept_entry **slot_for(const struct table *table, const struct kept_entry *kept)
{
    const struct contents key = contents_of(kept);
    return table_find(table, &key, sizeof key);
}

/* Adds the contents of each file that resembles a vanished entry. There are usually none. */
static void find_suspects(struct matching *matching, struct table *by_contents)
{
    for (size_t i = 0; *matching->files && i < COUNT_OF(resemblances); i++) {
        vanished_fill(&matching->index, &resemblances[i], ALL_VANISHED);
        for (struct kept_entry **file = matching->files; *file; file++) {
            const struct contents key = contents_of(*file);
            if (vanished_find(&matching->index, *file))
                table_add(by_contents, &key, sizeof key, sizeof(struct kept_entry *));
        }
    }
}

/* Leaves in the array only files with such contents, unless an entry that is present has them. */
static void leave_out_copies(struct matching *matching, struct table *by_contents)
{
    const struct kept_list *list = matching->index.list;
    for (size_t i = 0; by_contents->count > 0 && i < list->old.count; i++) {
        struct kept_entry *old = list->old.each[i];
        const bool is_present =
            old->stamp.kind == STAMP_GOOD && old->finding != FOUND_NEW && !kept_entry_is_gone(old);
        struct kept_entry **original = is_present ? slot_for(by_contents, old) : NULL;
        if (original)
            *original = old;
    }
    struct kept_entry **end = matching->files;
    for (struct kept_entry **file = matching->files; *file; file++) {
        struct kept_entry *const *original = slot_for(by_contents, *file);
        if (original && !*original)
            *end++ = *file;
    }
    *end = NULL;
}

/* If a corrupt file's twin were added, the next update would take that file for a copy of it. */
static void blame_twins(struct kept_entry **files, const struct table *by_contents)
{
    for (struct kept_entry **file = files; *file; file++)
        if ((*file)->partner)
            *slot_for(by_contents, *file) = (*file)->partner;
    for (struct kept_entry **file = files; *file; file++) {
        struct kept_entry *old = *slot_for(by_contents, *file);
        if (old && !(*file)->partner)
            pair(*file, PAIRED_AS_CORRUPT, old);
    }
}

void pair_corrupt_copies(struct kept_list *list, bool accepts)
{
    struct matching matching;
    if (!matching_start(&matching, list))
        return;
    struct table by_contents = {0};
    leave_out_sound_files(&matching);
    find_suspects(&matching, &by_contents);
    leave_out_copies(&matching, &by_contents);
    for (size_t i = 0; *matching.files && i < COUNT_OF(resemblances); i++) {
        vanished_fill(&matching.index, &resemblances[i], NOT_MOVED);
        for (struct kept_entry **file = matching.files; *file; file++)
            blame_on_unmoved(&matching.index, *file, accepts);
    }
    for (size_t i = 0; *matching.files && i < COUNT_OF(resemblances); i++) {
        vanished_fill(&matching.index, &resemblances[i], ALL_VANISHED);
        for (struct kept_entry **file = matching.files; *file; file++)
            blame_on_moved(&matching.index, *file, accepts);
    }
    blame_twins(matching.files, &by_contents);
    table_free(&by_contents);
    matching_end(&matching);
}
