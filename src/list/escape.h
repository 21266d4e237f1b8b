/* sha256sum's escapes for names: \\, \n and \r. For terminals, \xHH as well. */
#ifndef LIST_ESCAPE_H
#define LIST_ESCAPE_H

#include "base/buffer.h"

enum escaping {
    ESCAPE_NOTHING,
    ESCAPE_LINE_ENDS, /* and the backslash */
    ESCAPE_CONTROLS,  /* those, and all else that is not printable UTF-8 */
};

bool escape_changes(struct span name, enum escaping escaping);

void escape_add(struct buffer *out, struct span text, enum escaping escaping);

/* Undoes escape_add in place. False for an unknown escape. */
bool escape_undo(char *name);

#endif
