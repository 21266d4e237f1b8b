#include "list/format.h"

#include "list/value.h"

#include <ctype.h>

void format_line(struct buffer *out, const struct format *format, uint64_t crc, const char *name)
{
    const size_t size = strlen(name);
    if (escape_changes(name, size, format->escaping))
        buffer_add_char(out, '\\');
    if (format->layout == FORMAT_TAGGED) {
        for (const char *c = format->model->name; *c; c++)
            buffer_add_char(out, (char)toupper((unsigned char)*c));
        buffer_add_string(out, " (");
        escape_add(out, name, size, format->escaping);
        buffer_add_string(out, ") = ");
        value_add_hex(out, crc, format->model->width, false);
    } else {
        value_add_hex(out, crc, format->model->width, false);
        buffer_add_string(out, format->binary_mark ? " *" : "  ");
        escape_add(out, name, size, format->escaping);
    }
    buffer_add_char(out, format->line_end);
}
