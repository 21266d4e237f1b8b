/* The shapes of a list's lines. */
#ifndef LIST_LAYOUT_H
#define LIST_LAYOUT_H

#include <stdbool.h>

enum layout {
    LAYOUT_DIGEST_FIRST, /* CRC  name */
    LAYOUT_SFV,          /* name CRC */
    LAYOUT_DECIMAL,      /* CRC SIZE name */
    LAYOUT_TAGGED,       /* TAG (name) = CRC; these mix with any one of the above */
    LAYOUT_UNDECIDED,
};

enum {
    LIST_LINE_LIMIT = 65536 /* bytes, without the line end */
};

/* Whether the name ends as lists' names do. If so, it sets the layout that is usual for them. */
bool layout_of_extension(const char *name, enum layout *layout);

#endif
