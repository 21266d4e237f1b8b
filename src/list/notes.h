/* The comments in which a kept list describes itself: its record and its mount points. */
#ifndef LIST_NOTES_H
#define LIST_NOTES_H

#include "base/buffer.h"

#define NOTE_START " crcsum "

enum note_kind {
    NOTE_ADD_ONLY, /* of format 3; it says what now holds for every list */
    NOTE_DEREFERENCE,

    /* These have a value. */
    NOTE_DIRECTORY,
    NOTE_PATH,
    NOTE_EXCLUDE,
    NOTE_MOUNT,
    NOTE_KIND_COUNT
};

struct note {
    enum note_kind kind;
    const char *value;
};

/* The text of a note starts after its '#' or ';', and has no line end. */

void note_add(struct buffer *out, struct note note);

/* False if this is another comment. The value is put in the buffer. */
bool note_read(const char *text, struct note *note, struct buffer *value);

#endif
