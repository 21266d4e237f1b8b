/* Entries -> lines. */
#ifndef LIST_FORMAT_H
#define LIST_FORMAT_H

#include "list/escape.h"
#include "list/layout.h"
#include "list/value.h"

struct format {
    enum layout layout;
    const struct crc_engine *engine;
    bool base64, raw, with_size, no_names, binary_mark;
    enum escaping escaping;
    char line_end;
};

/* The value is of an input of that size; with parts, it is their composite. */
void format_line(struct buffer *out, const struct format *format, uint64_t crc, uint64_t parts,
                 uint64_t size, struct span name);

/* The end of a line whose value is there already: the name, if any, and the line end. */
void format_name(struct buffer *out, const struct format *format, struct span name);

/* Why no SFV reader would get this name back, or NULL. */
const char *format_sfv_objection(struct span name);

#endif
