/* Takes each line of input as a key, and writes a line with its CRC or its Redis cluster slot. */
#ifndef LIST_KEYS_H
#define LIST_KEYS_H

#include "list/format.h"

/* Threads may share it, while it does not change. */
struct keys {
    struct format format;
    bool drops_marks; /* a byte order mark at the start of a line is no part of its key */
    /* Working out the digits instead, even without a branch, makes --keyslot a quarter slower. */
    struct slot_text {
        char digits[7];
        uint8_t size;
    } slots[FORMAT_SLOT_COUNT];
};

void keys_init(struct keys *keys, struct format format);

/* Adds the line for one key. A key that holds a line end is escaped. */
void keys_add(struct buffer *out, const struct keys *keys, struct span key);

/*
 * Takes lines, each with its end, off the text, until `out` holds `enough` bytes. Returns their
 * number.
 */
size_t keys_add_lines(struct buffer *out, const struct keys *keys, struct span *text,
                      size_t enough);

#endif
