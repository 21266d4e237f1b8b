/* Binds each stamp of a list to the entry that it was written for, and counts the others. */
#ifndef LIST_READER_STAMP_BINDER_H
#define LIST_READER_STAMP_BINDER_H

#include "list/stamp.h"

/* Stamps that were written for none of the entries, or not for the one that follows. */
struct stray_stamps {
    uint64_t count, first_line;
};

/* All zeros is a new one. */
struct stamp_binder {
    struct pending_stamp latest;
    bool has_latest;
    uint64_t unclaimed_line; /* the latest stamp's, until an entry fits it; otherwise 0 */
    struct stray_stamps strays;
};

/* False unless the comment, given without its mark, is a stamp. */
bool stamp_binder_take(struct stamp_binder *binder, const char *comment, uint64_t line);

/* The stamp of the entry that has this line. Its kind is STAMP_NONE if there is none. */
struct stamp stamp_binder_claim(struct stamp_binder *binder, struct span entry_line);

/* No entry can claim the latest stamp after this. */
void stamp_binder_close(struct stamp_binder *binder);

#endif
