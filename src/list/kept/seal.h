/*
 * The last line of a kept list, which holds the sum of the crc32s of all the other lines that
 * --update has written. A sum ignores order, and the sums of joined lists add up.
 */
#ifndef LIST_KEPT_SEAL_H
#define LIST_KEPT_SEAL_H

#include "list/kept/stamp.h"

/* All zeros is that of a list without lines. */
struct seal {
    uint32_t sum;        /* of the lines so far */
    uint32_t stated_sum; /* of what the end lines say */
    uint64_t format;     /* the latest that a header or an end line shows */
    bool has_end;
};

/* For the header, each note and stamp, and each entry. The line has no line end. */
void seal_add_line(struct seal *seal, struct span line);

/* The text of the end line starts after its '#' or ';'. */
void seal_add_end(struct buffer *out, const struct seal *seal);

/* False if this is another comment. */
bool seal_read_end(struct seal *seal, const char *text);

enum seal_state {
    SEAL_FITS, /* or the list is of a format that has none */
    SEAL_CUT_OFF,
    SEAL_BROKEN,
};

enum seal_state seal_state(const struct seal *seal);

#endif
