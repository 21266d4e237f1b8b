/* Pairs vanished entries with files that are new or differ. */
#include "config.h"

#include "verify/update/pairing.h"

#include "base/sizes.h"
#include "verify/update/vanished.h"

#include <stdlib.h>

struct matching {
    struct vanished_index index;
    bool accepts;
    struct found_file **files; /* those that are still in question, and then NULL */
    struct table suspects;     /* for each size and CRC in doubt, the entry that it belongs to */
};

static void pair_entry(struct kept_entry *entry, enum pairing pairing, struct found_file *partner)
{
    entry->pairing = (uint8_t)pairing;
    entry->partner = partner;
}

static void pair_file(struct found_file *file, enum pairing pairing, struct kept_entry *partner)
{
    file->pairing = (uint8_t)pairing;
    file->partner = partner;
}

static void pair_as_moved(struct kept_entry *entry, struct found_file *file)
{
    pair_entry(entry, PAIRED_AS_MOVED, file);
    pair_file(file, PAIRED_AS_MOVED, entry);
}

static bool has_moved(const struct kept_entry *entry)
{
    return entry && entry->pairing == PAIRED_AS_MOVED;
}

static bool has_arrived(const struct found_file *file)
{
    return file && file->pairing == PAIRED_AS_MOVED;
}

static void cancel_move(struct kept_entry *entry)
{
    pair_file(entry->partner, PAIRED_WITH_NONE, NULL);
    pair_entry(entry, PAIRED_WITH_NONE, NULL);
}

static struct kept_entry **find_suspect(struct matching *matching, uint64_t size, uint64_t crc)
{
    const uint64_t contents[] = {size, crc};
    return table_find(&matching->suspects, contents, sizeof contents);
}

/* What a pass can do with a file. Each says whether the file is still in question. */

enum outcome {
    SETTLED,
    STILL_OPEN,
};

static enum outcome take_move(struct matching *matching, struct found_file *file)
{
    struct kept_entry *entry = vanished_take(&matching->index, file);
    if (!entry)
        return STILL_OPEN;
    pair_as_moved(entry, file);
    return SETTLED;
}

/* A chain needs the entry more than a new twin does, which can simply be added. */
static enum outcome clear_as_sound(struct matching *matching, struct found_file *file)
{
    struct kept_entry *entry = vanished_find(&matching->index, file);
    if (has_moved(file->entry) && file->stamp.size > 0 && has_moved(entry) &&
        !entry->partner->entry) {
        cancel_move(entry);
        pair_as_moved(entry, file);
    }
    return entry ? SETTLED : STILL_OPEN;
}

static enum outcome suspect(struct matching *matching, struct found_file *file)
{
    const uint64_t contents[] = {file->stamp.size, file->crc};
    if (vanished_find(&matching->index, file))
        table_add(&matching->suspects, contents, sizeof contents, sizeof(struct kept_entry *));
    return STILL_OPEN;
}

static bool is_accepted(const struct matching *matching, const struct found_file *file)
{
    return matching->accepts && kept_list_is_named(matching->index.list, &file->name);
}

/* It marks every entry that resembles the file, since any of them may hold its true CRC. */
static enum outcome blame(struct matching *matching, struct found_file *file)
{
    struct kept_entry *entry = vanished_find(&matching->index, file);
    if (entry && !file->partner)
        pair_file(file, PAIRED_AS_CORRUPT, entry);
    while (entry && !is_accepted(matching, file) && (entry = vanished_take(&matching->index, file)))
        pair_entry(entry, PAIRED_AS_CORRUPT, file);
    return STILL_OPEN;
}

/* If the entry stayed with a sound twin, the next update would add the corrupt file. */
static enum outcome undo_move(struct matching *matching, struct found_file *file)
{
    struct kept_entry *entry = file->partner ? NULL : vanished_find(&matching->index, file);
    if (entry)
        pair_file(file, PAIRED_AS_CORRUPT, entry);
    if (!entry || is_accepted(matching, file))
        return STILL_OPEN;
    if (has_moved(entry))
        cancel_move(entry);
    pair_entry(entry, PAIRED_AS_CORRUPT, file);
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

typedef enum outcome meet_fn(struct matching *matching, struct found_file *file);

/* A pass meets each file with those of the selected entries that are like it. */
struct pass {
    meet_fn *meet;
    const struct likeness *like; /* NULL for each of the resemblances in turn */
    enum vanished_selection among;
};

/* The same file comes before the same contents, or a twin could take a file's entry. */
static const struct pass finding_passes[] = {
    {.meet = take_move, .like = &same_file, .among = NOT_MOVED},
    {.meet = take_move, .like = &same_contents, .among = NOT_MOVED},
    {.meet = clear_as_sound, .like = &same_value, .among = ALL_VANISHED},
    {.meet = suspect, .among = ALL_VANISHED},
};

/* There are usually no files left for these. */
static const struct pass blaming_passes[] = {
    {.meet = blame, .among = NOT_MOVED},
    {.meet = undo_move, .among = ALL_VANISHED},
};

static void meet_each(struct matching *matching, meet_fn *meet)
{
    struct found_file **end = matching->files;
    for (struct found_file **file = matching->files; *file; file++)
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

static enum outcome keep_if_unexplained(struct matching *matching, struct found_file *file)
{
    struct kept_entry *const *original = find_suspect(matching, file->stamp.size, file->crc);
    return original && !*original ? STILL_OPEN : SETTLED;
}

/* Only the suspects stay in question, and of those not the copies of a file that is present. */
static void clear_copies(struct matching *matching)
{
    const struct entry_array *entries = &matching->index.list->entries;
    for (size_t i = 0; matching->suspects.count > 0 && i < entries->count; i++) {
        struct kept_entry *entry = entries->each[i];
        const struct stamp *stamp = entry->file ? &entry->file->stamp : &entry->stamp;
        const bool is_present = stamp_is_good(stamp) && !kept_entry_has_vanished(entry);
        struct kept_entry **original =
            is_present ? find_suspect(matching, stamp->size, entry->crc) : NULL;
        if (original)
            *original = entry;
    }
    meet_each(matching, keep_if_unexplained);
}

/* If a corrupt file's twin were added, the next update would take that file for a copy of it. */
static void blame_twins(struct matching *matching)
{
    for (struct found_file **file = matching->files; *file; file++)
        if ((*file)->partner)
            *find_suspect(matching, (*file)->stamp.size, (*file)->crc) = (*file)->partner;
    for (struct found_file **file = matching->files; *file; file++) {
        struct kept_entry *entry = *find_suspect(matching, (*file)->stamp.size, (*file)->crc);
        if (entry && !(*file)->partner)
            pair_file(*file, PAIRED_AS_CORRUPT, entry);
    }
}

/* Cancels the moves that leave from a listed name and arrive there, and all that are linked to
 * them. */
static void cancel_chain(struct kept_entry *link)
{
    for (struct kept_entry *entry = link, *next; has_moved(entry); entry = next) {
        next = entry->partner->entry;
        cancel_move(entry);
    }
    for (struct kept_entry *entry = link; has_arrived(entry->file);) {
        entry = entry->file->partner;
        cancel_move(entry);
    }
}

/*
 * With only one move, a new file at the first name would more likely be an edit or a cut, of which
 * somebody has kept a copy. Nor is a file new that has the time of its entry.
 */
static bool starts_chain_with_new_file(const struct kept_entry *entry)
{
    return entry->finding == FOUND_MISMATCH && !entry->file->partner && entry->partner->entry &&
           decide_blame(&entry->stamp, &entry->file->stamp).reason == REASON_NONE;
}

static bool is_sound_link(const struct kept_entry *entry)
{
    const struct found_file *file = entry->file;
    if (!has_moved(entry) || entry->partner == file || entry->is_guarded ||
        entry->partner->is_guarded)
        return false;
    return has_arrived(file) ? !file->partner->is_guarded : starts_chain_with_new_file(entry);
}

void pairing_cancel_broken_chains(const struct kept_list *list)
{
    for (size_t i = 0; i < list->entries.count; i++)
        if (kept_entry_differs(list->entries.each[i]) && !is_sound_link(list->entries.each[i]))
            cancel_chain(list->entries.each[i]);
}

/* Whether it has been read, and holds what its name is not listed with. That may have moved here.
 */
static bool has_other_contents(const struct kept_list *list, const struct found_file *file)
{
    return file->state == FILE_READ && (!file->entry || (file->entry->finding == FOUND_MISMATCH &&
                                                         kept_list_can_compare(list, file->entry)));
}

/*
 * Looks at the entries outside this run that a new file may be a copy of. One table holds sizes and
 * CRCs, since a size that equals a CRC by chance costs only a look.
 */
static void look_at_originals(const struct kept_list *list)
{
    struct table numbers = {0};
    for (size_t i = 0; list->has_outsiders && i < list->file_count; i++) {
        const struct found_file *file = list->files[i];
        if (has_other_contents(list, file)) {
            table_add(&numbers, &file->stamp.size, sizeof file->stamp.size, 0);
            table_add(&numbers, &file->crc, sizeof file->crc, 0);
        }
    }
    for (size_t i = 0; numbers.count > 0 && i < list->entries.count; i++) {
        struct kept_entry *entry = list->entries.each[i];
        const uint64_t *number = stamp_is_good(&entry->stamp) ? &entry->stamp.size : &entry->crc;
        if (entry->is_outside && table_find(&numbers, number, sizeof *number))
            kept_list_look_outside(list, entry);
    }
    table_free(&numbers);
}

bool pair_files(struct kept_list *list, bool accepts)
{
    struct matching matching = {.accepts = accepts};
    look_at_originals(list);
    if (!vanished_init(&matching.index, list))
        return false;
    for (size_t i = 0; i < list->entries.count; i++)
        pair_entry(list->entries.each[i], PAIRED_WITH_NONE, NULL);
    kept_list_sort_files(list);
    matching.files = xcalloc(list->file_count + 1, sizeof(struct found_file *));
    for (size_t i = 0, count = 0; i < list->file_count; i++) {
        pair_file(list->files[i], PAIRED_WITH_NONE, NULL);
        if (has_other_contents(list, list->files[i]))
            matching.files[count++] = list->files[i];
    }
    run_passes(&matching, finding_passes, COUNT_OF(finding_passes));
    clear_copies(&matching);
    run_passes(&matching, blaming_passes, COUNT_OF(blaming_passes));
    blame_twins(&matching);
    table_free(&matching.suspects);
    free(matching.files);
    vanished_free(&matching.index);
    return true;
}
