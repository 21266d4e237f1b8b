/* The vanished entries of a list, sorted so that those like a new file can be found quickly. */
#ifndef VERIFY_UPDATE_VANISHED_H
#define VERIFY_UPDATE_VANISHED_H

#include "tree/normal_name.h"
#include "verify/update/kept_list.h"

/* What an entry and a file must share, beside their size. */
struct likeness {
    bool crc, base_name, time;
    bool in_any_zone;    /* the time may be shifted */
    bool needs_fraction; /* both times must have one */
    uint64_t least_size;
};

struct vanished_index {
    const struct kept_list *list;
    const struct likeness *likeness;
    struct vanished_item *items;
    size_t count;
    struct normaliser normaliser;
    struct buffer name;
};

/* False if no entry has vanished. Otherwise free the index. */
bool vanished_init(struct vanished_index *index, const struct kept_list *list);

enum vanished_selection {
    ALL_VANISHED,
    NOT_MOVED,
};

/* Replaces the contents of the index. The likeness must last. */
void vanished_fill(struct vanished_index *index, const struct likeness *likeness,
                   enum vanished_selection selection);

/* An entry that is like the file, or NULL. The second never gives the same entry twice. */
struct kept_entry *vanished_find(struct vanished_index *index, const struct found_file *file);
struct kept_entry *vanished_take(struct vanished_index *index, const struct found_file *file);

void vanished_free(struct vanished_index *index);

#endif
