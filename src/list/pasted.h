/* A CRC as people paste it from a web console, a program's source or a hex editor. */
#ifndef LIST_PASTED_H
#define LIST_PASTED_H

#include "list/parse.h"

/*
 * Sets the value, for the model that is set already or NULL. A label that names a CRC, as in
 * "Hash (crc32c): VALUE", sets the model too. Digits that could be hex are hex.
 */
bool pasted_read(const char *text, bool little_endian, struct expected_crc *expected);

/* For a text that has no CRC: whether it has an MD5 digest, or an ETag. */
bool pasted_has_md5(const char *text);

#endif
