/* The words that other programs put before a CRC, as in "Hash (crc32c): VALUE". */
#ifndef LIST_LABEL_H
#define LIST_LABEL_H

#include "crc/crc.h"

/* What a label says of its value. */
struct label {
    const struct crc_model *model; /* NULL if it names at most a width */
    unsigned width;                /* 0 if it says only "CRC" */
    bool little_endian, is_decimal;
};

/*
 * Finds the next label of the text from *rest on, and moves that past the name of its CRC. It
 * passes over the label of something else, such as "crc32_offset". The chosen CRC may be NULL.
 */
bool label_find(const char *text, const char **rest, const struct crc_model *chosen,
                struct label *label);

#endif
