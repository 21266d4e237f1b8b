/* Bytes as people write them: "01 03", "0103", "01:03", "01-03", "[0x1, 0x3]", "\x01\x03". */
#ifndef LIST_HEX_H
#define LIST_HEX_H

#include "base/buffer.h"

/* Adds the bytes. Returns NULL, or what is wrong with *group, the first that is not whole bytes. */
const char *hex_read(struct span text, struct buffer *bytes, struct span *group);

/* The same for one line: '#' starts a comment, and a line end within it is not hex. */
const char *hex_read_line(const char *line, struct buffer *bytes, struct span *group);

/* For a line of nothing but bytes and separators. False for any other. */
bool hex_read_plain_line(struct span text, struct buffer *bytes);

/* Whether it is blank, or only a comment. */
bool hex_line_has_no_data(const char *line);

/* Whether the text starts as the line of a hex dump does, with an offset. */
bool hex_starts_with_offset(const char *text);

#endif
