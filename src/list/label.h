/* The words that other programs put before a CRC, as in "Hash (crc32c): VALUE". */
#ifndef LIST_LABEL_H
#define LIST_LABEL_H

#include "crc/crc.h"

/* What a label says of its value. */
struct label {
    const struct crc_model *model; /* NULL if it names only a width */
    unsigned width;
    bool little_endian, is_decimal;
};

/* Finds the next label of the text from *rest on, and moves that past the name of its CRC. */
bool label_find(const char *text, const char **rest, struct label *label);

/*
 * For what follows that name: where the value starts, after a colon or the like. NULL if the label
 * has no such end, or may be that of something else, as "crc32_offset" is.
 */
const char *label_find_field(const char *rest);

#endif
