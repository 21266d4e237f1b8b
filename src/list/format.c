#include "list/format.h"

#include <ctype.h>

static struct value value_for(const struct format *format, uint64_t crc, uint64_t parts,
                              uint64_t size)
{
    struct value value = {crc,   format->engine->model.width, NOTATION_HEX,
                          parts, format->with_size,           size};
    if (format->layout == LAYOUT_DECIMAL) {
        value.crc = value_as_cksum(format->engine, crc, size);
        value.notation = NOTATION_DECIMAL;
        value.has_size = true;
    } else if (format->layout == LAYOUT_SFV) {
        value.notation = NOTATION_UPPER_HEX;
    } else if (format->raw) {
        value.notation = NOTATION_RAW;
    } else if (format->base64 || parts > 0) {
        value.notation = NOTATION_BASE64;
    }
    return value;
}

static bool starts_with(struct span text, const char *start)
{
    return text.size >= strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

static bool ends_with(struct span text, const char *end)
{
    const size_t size = strlen(end);
    return text.size >= size && memcmp(text.data + text.size - size, end, size) == 0;
}

/* Readers would take these for a comment, padding, a quote or a mark. */
static bool needs_dot_in_sfv(struct span name)
{
    static const char *const starts[] = {";", "#", " ", "\t", "\"", "*", UTF8_MARK, "\xff", "\xfe"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (starts_with(name, starts[i]))
            return true;
    return false;
}

const char *format_sfv_objection(struct span name)
{
    if (memchr(name.data, '\n', name.size) || memchr(name.data, '\r', name.size))
        return "holds a line end";
    if (memchr(name.data, '\\', name.size))
        return "holds a backslash";
    if (name.size == 0 || ends_with(name, " ") || ends_with(name, "\t"))
        return "ends in a blank";
    return ends_with(name, "=") && memchr(name.data, ')', name.size) ? "looks like a BSD tag"
                                                                     : NULL;
}

void format_name(struct buffer *out, const struct format *format, struct span name)
{
    if (!format->no_names) {
        buffer_add_char(out, ' ');
        if (format->layout != LAYOUT_DECIMAL)
            buffer_add_char(out, format->binary_mark ? '*' : ' ');
        escape_add(out, name, format->escaping);
    }
    buffer_add_char(out, format->line_end);
}

/* What stands before the value in the layouts that end in it. */
static void add_head(struct buffer *out, const struct format *format, struct span name)
{
    if (format->layout == LAYOUT_SFV) {
        buffer_add_string(out, needs_dot_in_sfv(name) ? "./" : "");
        escape_add(out, name, format->escaping);
        buffer_add_char(out, ' ');
        return;
    }
    for (const char *c = format->engine->model.name; *c; c++)
        buffer_add_char(out, (char)toupper((unsigned char)*c));
    buffer_add_string(out, " (");
    escape_add(out, name, format->escaping);
    buffer_add_string(out, ") = ");
}

void format_line(struct buffer *out, const struct format *format, uint64_t crc, uint64_t parts,
                 uint64_t size, struct span name)
{
    const struct value value = value_for(format, crc, parts, size);
    if (!format->no_names && escape_changes(name, format->escaping))
        buffer_add_char(out, '\\');
    if (format->layout == LAYOUT_SFV || format->layout == LAYOUT_TAGGED) {
        add_head(out, format, name);
        value_add(out, &value);
        buffer_add_char(out, format->line_end);
        return;
    }
    value_add(out, &value);
    if (!format->raw)
        format_name(out, format, name);
}
