/* A CRC as people paste it from a web console, a program's source or a hex editor. */
#ifndef LIST_PASTED_H
#define LIST_PASTED_H

#include "list/parse.h"

enum pasted {
    PASTED_VALUE,
    PASTED_NOTHING,
    PASTED_SEVERAL, /* different values for one CRC, or too many labels to tell */
};

/*
 * Sets the value, for the model that is set already or NULL. The text is a value, or one line
 * of a list, or has labels. A label that names a CRC, as in "Hash (crc32c): VALUE", sets the model
 * too, even if no value follows. "CRC" and "CRC64" do not. Digits that could be hex are hex.
 */
enum pasted pasted_read(const char *text, bool little_endian, struct expected_crc *expected);

/* For a text that has no CRC: whether it has an MD5 digest, or an ETag. */
bool pasted_has_md5(const char *text);

#endif
