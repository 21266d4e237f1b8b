#include "config.h"

#include "verify/update/renames.h"

enum likeness {
    SAME_FILE = 1,  /* base name, size and time */
    SAME_VALUE = 2, /* and not empty, unless it is the same file */
};

enum {
    /* Equal times differ by two seconds at most, so they lie in one of two spans of four. */
    TIME_SLACK = 2,
    TIME_SPAN = 4,
};

struct pairing {
    struct kept_list *list;
    unsigned likeness;
    struct table chains; /* of old entries, by what must be alike */
    struct buffer key;
    bool lacked_memory;
};

static bool make_key(struct pairing *pairing, const struct kept_entry *kept, int64_t shift)
{
    struct entry entry;
    pairing->key.size = 0;
    if (!kept_list_parse(pairing->list, kept, &entry)) {
        pairing->lacked_memory = true;
        return false;
    }
    if (pairing->likeness & SAME_VALUE)
        buffer_add(&pairing->key, &entry.expected.value.crc, sizeof(uint64_t));
    if (pairing->likeness & SAME_FILE) {
        const uint64_t numbers[] = {kept->stamp.size,
                                    ((uint64_t)kept->stamp.seconds + (uint64_t)shift) / TIME_SPAN};
        buffer_add(&pairing->key, numbers, sizeof numbers);
        buffer_add_string(&pairing->key, entry.name + path_directory_size(entry.name));
    }
    pairing->lacked_memory |= pairing->key.failed;
    return !pairing->key.failed;
}

/* An entry with another tag has a value that no new one can be compared with. */
static void index_old_entries(struct pairing *pairing)
{
    const struct kept_list *list = pairing->list;
    for (size_t i = list->old.count; i-- > 0;) {
        struct kept_entry *old = list->old.each[i];
        if ((old->state != ENTRY_VANISHED && old->state != ENTRY_UNSEEN) || old->partner ||
            (old->model && old->model != list->model) ||
            (pairing->likeness & SAME_FILE && !old->stamp.is_set) || !make_key(pairing, old, 0))
            continue;
        struct kept_entry **chain = table_add(&pairing->chains, pairing->key.data,
                                              pairing->key.size, sizeof(struct kept_entry *));
        pairing->lacked_memory |= !chain;
        if (chain) {
            old->next_alike = *chain;
            *chain = old;
        }
    }
}

static bool is_alike(const struct pairing *pairing, const struct stamp *old,
                     const struct stamp *file)
{
    if (pairing->likeness & SAME_FILE)
        return stamp_has_time(old, file);
    return file->size > 0 && (!old->is_set || old->size == file->size);
}

/* The link to an old entry that is like this one, or NULL. */
static struct kept_entry **find_alike(struct pairing *pairing, const struct kept_entry *added)
{
    for (int64_t shift = -TIME_SLACK; shift <= TIME_SLACK && make_key(pairing, added, shift);
         shift += TIME_SPAN)
        for (struct kept_entry **link =
                 table_find(&pairing->chains, pairing->key.data, pairing->key.size);
             link && *link; link = &(*link)->next_alike)
            if (is_alike(pairing, &(*link)->stamp, &added->stamp))
                return link;
    return NULL;
}

static bool pair(struct kept_list *list, unsigned likeness, bool is_final)
{
    struct pairing pairing = {list, likeness};
    if (list->added.count > 0)
        index_old_entries(&pairing);
    for (size_t i = 0; i < list->added.count; i++) {
        struct kept_entry *added = list->added.each[i];
        if (added->partner)
            continue;
        struct kept_entry **link = pairing.chains.count > 0 ? find_alike(&pairing, added) : NULL;
        added->state = link && likeness == SAME_FILE ? ENTRY_WITHHELD : ENTRY_ADDED;
        if (!link || !is_final)
            continue;
        struct kept_entry *old = *link;
        added->partner = old;
        if (added->state == ENTRY_WITHHELD) {
            old->state = ENTRY_KEPT;
        } else {
            old->partner = added;
            *link = old->next_alike;
        }
    }
    table_free(&pairing.chains);
    buffer_free(&pairing.key);
    return !pairing.lacked_memory;
}

/* In this order, or a sound twin of a corrupt file could take that file's entry. */
bool renames_find(struct kept_list *list)
{
    return pair(list, SAME_FILE | SAME_VALUE, true) && pair(list, SAME_FILE, true) &&
           pair(list, SAME_VALUE, true);
}

bool renames_withhold_suspects(struct kept_list *list)
{
    return pair(list, SAME_FILE, false);
}
