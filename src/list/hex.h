/* Bytes as people write them: "01 03", "0103", "01:03", "01-03", "{0x01, 0x03}", "\x01\x03". */
#ifndef LIST_HEX_H
#define LIST_HEX_H

#include "base/buffer.h"

/* Adds the bytes. Returns NULL, or what is wrong with *group, the first that is not whole bytes. */
const char *hex_read(struct span text, struct buffer *bytes, struct span *group);

/* The same for one line: '#' starts a comment, and a line end within it is not hex. */
const char *hex_read_line(struct span text, struct buffer *bytes, struct span *group);

/* Whether the text starts as the line of a hex dump does, with an offset. */
bool hex_starts_with_offset(const char *text);

#endif
