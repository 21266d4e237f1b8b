/* Pairs vanished entries with new files. */
#include "config.h"

#include "verify/update/pairing.h"

#include "base/sizes.h"
#include "verify/update/vanished.h"

#include <stdlib.h>

struct matching {
    struct vanished_index index;
    bool accepts;
    struct kept_entry **files; /* the new ones that are still in question, and then NULL */
    struct table suspects;     /* for each size and CRC in doubt, the entry that it belongs to */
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

static void pair_as_moved(struct kept_entry *old, struct kept_entry *file)
{
    pair(old, PAIRED_AS_MOVED, file);
    pair(file, PAIRED_AS_MOVED, old);
}

static bool has_moved(const struct kept_entry *kept)
{
    return kept && kept->pairing == PAIRED_AS_MOVED;
}

static struct kept_entry **find_suspect(struct matching *matching, const struct kept_entry *kept)
{
    const uint64_t contents[] = {kept->stamp.size, kept->crc};
    return table_find(&matching->suspects, contents, sizeof contents);
}

/* What a pass can do with a file. Each says whether the file is still in question. */

enum outcome {
    SETTLED,
    STILL_OPEN,
};

/* A file that has moved on since an interrupted update has left an entry at each of its places. */
static enum outcome take_stopovers(struct matching *matching, struct kept_entry *file)
{
    for (struct kept_entry *old; (old = vanished_take(&matching->index, file));)
        pair(old, PAIRED_AS_MOVED, file);
    return STILL_OPEN;
}

static enum outcome take_move(struct matching *matching, struct kept_entry *file)
{
    struct kept_entry *old = vanished_take(&matching->index, file);
    if (!old)
        return STILL_OPEN;
    pair_as_moved(old, file);
    return SETTLED;
}

/* A chain needs the entry more than a new twin does, which can simply be added. */
static bool completes_chain(const struct kept_entry *file, const struct kept_entry *old)
{
    return has_moved(file->counterpart) && file->stamp.size > 0 && has_moved(old) &&
           old->partner->partner == old && !old->partner->counterpart;
}

static enum outcome clear_as_sound(struct matching *matching, struct kept_entry *file)
{
    struct kept_entry *old = vanished_find(&matching->index, file);
    if (completes_chain(file, old)) {
        unpair(old->partner);
        pair_as_moved(old, file);
    }
    return old ? SETTLED : STILL_OPEN;
}

static enum outcome suspect(struct matching *matching, struct kept_entry *file)
{
    const uint64_t contents[] = {file->stamp.size, file->crc};
    if (vanished_find(&matching->index, file))
        table_add(&matching->suspects, contents, sizeof contents, sizeof(struct kept_entry *));
    return STILL_OPEN;
}

static bool is_accepted(const struct matching *matching, const struct kept_entry *file)
{
    return matching->accepts && kept_list_names(matching->index.list, file);
}

/* It marks every entry that resembles the file, since any of them may hold its true CRC. */
static enum outcome blame(struct matching *matching, struct kept_entry *file)
{
    struct kept_entry *old = vanished_find(&matching->index, file);
    if (old && !file->partner)
        pair(file, PAIRED_AS_CORRUPT, old);
    while (old && !is_accepted(matching, file) && (old = vanished_take(&matching->index, file)))
        pair(old, PAIRED_AS_CORRUPT, file);
    return STILL_OPEN;
}

/* If the entry stayed with a sound twin, the next update would add the corrupt file. */
static enum outcome undo_move(struct matching *matching, struct kept_entry *file)
{
    struct kept_entry *old = file->partner ? NULL : vanished_find(&matching->index, file);
    if (old)
        pair(file, PAIRED_AS_CORRUPT, old);
    if (!old || is_accepted(matching, file))
        return STILL_OPEN;
    if (old->pairing == PAIRED_AS_MOVED && old->partner->partner == old)
        unpair(old->partner);
    pair(old, PAIRED_AS_CORRUPT, file);
    return STILL_OPEN;
}

static const struct likeness same_file = {.crc = true, .base_name = true, .time = true};
static const struct likeness same_contents = {.crc = true, .least_size = 1};
static const struct likeness same_value = {.crc = true};

/* Many small files share a size and a whole second, so those alone prove nothing. */
static const struct likeness resemblances[] = {
    {.time = true, .in_any_zone = true, .base_name = true},
    {.time = true, .in_any_zone = true, .needs_fraction = true},
    {.time = true, .least_size = 64 * 1024},
};

/* A pass meets each file with those of the selected entries that are like it. */
struct pass {
    enum outcome (*meet)(struct matching *matching, struct kept_entry *file);
    const struct likeness *like; /* NULL for each of the resemblances in turn */
    enum vanished_selection among;
};

/* The same file comes before the same contents, or a twin could take a file's entry. */
static const struct pass finding_passes[] = {
    {.meet = take_stopovers, .like = &same_file, .among = MOVABLE_PROVISIONAL},
    {.meet = take_stopovers, .like = &same_contents, .among = MOVABLE_PROVISIONAL},
    {.meet = take_move, .like = &same_file, .among = MOVABLE_SETTLED},
    {.meet = take_move, .like = &same_contents, .among = MOVABLE_SETTLED},
    {.meet = clear_as_sound, .like = &same_value, .among = ALL_VANISHED},
    {.meet = suspect, .among = ALL_VANISHED},
};

/* There are usually no files left for these. */
static const struct pass blaming_passes[] = {
    {.meet = blame, .among = NOT_MOVED},
    {.meet = undo_move, .among = ALL_VANISHED},
};

static void meet_each(struct matching *matching,
                      enum outcome (*meet)(struct matching *matching, struct kept_entry *file))
{
    struct kept_entry **end = matching->files;
    for (struct kept_entry **file = matching->files; *file; file++)
        if (meet(matching, *file) == STILL_OPEN)
            *end++ = *file;
    *end = NULL;
}

static void run_passes(struct matching *matching, const struct pass *passes, size_t count)
{
    for (const struct pass *pass = passes; pass < passes + count; pass++) {
        for (size_t i = 0; *matching->files && i < (pass->like ? 1 : COUNT_OF(resemblances)); i++) {
            vanished_fill(&matching->index, pass->like ? pass->like : &resemblances[i],
                          pass->among);
            meet_each(matching, pass->meet);
        }
    }
}

static enum outcome keep_if_unexplained(struct matching *matching, struct kept_entry *file)
{
    struct kept_entry *const *original = find_suspect(matching, file);
    return original && !*original ? STILL_OPEN : SETTLED;
}

/* Only the suspects stay in question, and of those not the copies of a file that is present. */
static void clear_copies(struct matching *matching)
{
    const struct entry_array *entries = &matching->index.list->old;
    for (size_t i = 0; matching->suspects.count > 0 && i < entries->count; i++) {
        struct kept_entry *old = entries->each[i];
        const bool is_present = old->stamp.kind == STAMP_GOOD && old->finding != FOUND_NEW &&
                                !kept_entry_has_vanished(old);
        struct kept_entry **original = is_present ? find_suspect(matching, old) : NULL;
        if (original)
            *original = old;
    }
    meet_each(matching, keep_if_unexplained);
}

/* If a corrupt file's twin were added, the next update would take that file for a copy of it. */
static void blame_twins(struct matching *matching)
{
    for (struct kept_entry **file = matching->files; *file; file++)
        if ((*file)->partner)
            *find_suspect(matching, *file) = (*file)->partner;
    for (struct kept_entry **file = matching->files; *file; file++) {
        struct kept_entry *old = *find_suspect(matching, *file);
        if (old && !(*file)->partner)
            pair(*file, PAIRED_AS_CORRUPT, old);
    }
}

/* From an entry it goes forward along a chain, and from a file backward. */
static void cancel_moves_from(struct kept_entry *kept)
{
    while (has_moved(kept)) {
        struct kept_entry *other_end = kept->partner;
        unpair(kept);
        unpair(other_end);
        kept = other_end->counterpart;
    }
}

void pairing_cancel_broken_chains(struct kept_list *list)
{
    for (size_t i = 0; i < list->old.count; i++) {
        struct kept_entry *entry = list->old.each[i];
        struct kept_entry *file = entry->counterpart;
        if (!kept_entry_differs(entry) && entry->finding != FOUND_OUTSIDE_CHANGED)
            continue;
        if (has_moved(entry) && has_moved(file) && entry->partner != file &&
            !entry->partner->is_guarded && !file->partner->is_guarded)
            continue;
        cancel_moves_from(entry);
        cancel_moves_from(file);
    }
}

void pair_files(struct kept_list *list, bool accepts)
{
    struct matching matching = {.accepts = accepts};
    if (!vanished_init(&matching.index, list))
        return;
    matching.files = kept_list_found_new(list);
    run_passes(&matching, finding_passes, COUNT_OF(finding_passes));
    clear_copies(&matching);
    run_passes(&matching, blaming_passes, COUNT_OF(blaming_passes));
    blame_twins(&matching);
    pairing_cancel_broken_chains(list);
    table_free(&matching.suspects);
    free(matching.files);
    vanished_free(&matching.index);
}
