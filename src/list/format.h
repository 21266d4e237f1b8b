/* Entries -> lines. */
#ifndef LIST_FORMAT_H
#define LIST_FORMAT_H

#include "crc/crc.h"
#include "list/escape.h"

enum format_layout {
    FORMAT_DIGEST_FIRST,
    FORMAT_TAGGED,
};

struct format {
    enum format_layout layout;
    const struct crc_model *model;
    bool binary_mark;
    enum escaping escaping;
    char line_end;
};

void format_line(struct buffer *out, const struct format *format, uint64_t crc, const char *name);

#endif
