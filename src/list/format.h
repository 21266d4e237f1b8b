/* Formats entries as the lines of a list. */
#ifndef LIST_FORMAT_H
#define LIST_FORMAT_H

#include "list/escape.h"
#include "list/layout.h"
#include "list/value.h"

enum {
    FORMAT_ROOM = 64 + LONGEST_VALUE, /* for all of a line but its name */
    FORMAT_SLOT_COUNT = 16384,        /* in a Valkey or Redis cluster */
};

struct format {
    enum layout layout;
    const struct crc_engine *engine;
    bool base64, raw, slot, with_size, no_names, binary_mark, json, little_endian;
    enum escaping escaping;
    char line_end;
};

/* The value is of an input of that size; with parts, it is their composite. */
void format_line(struct buffer *out, const struct format *format, uint64_t crc, uint64_t parts,
                 uint64_t size, struct span name);

/* The same for a value that has its notation already. */
void format_entry(struct buffer *out, const struct format *format, const struct value *value,
                  struct span name);

/* What follows a value that comes first, for a name that needs no escapes. */
static inline char *format_put_name(char *at, const struct format *format, struct span name)
{
    if (!format->no_names) {
        *at++ = ' ';
        if (format->layout != LAYOUT_DECIMAL)
            *at++ = format->binary_mark ? '*' : ' ';
        at = span_put(at, name);
    }
    *at = format->line_end;
    return at + 1;
}

/* The size of every line, if they have no ends; otherwise 0. */
static inline size_t format_fixed_size(const struct format *format)
{
    return format->raw ? crc_bytes(format->engine->model.width) : 0;
}

/* Why no SFV reader would get this name back, or NULL. */
const char *format_sfv_objection(struct span name);

#endif
