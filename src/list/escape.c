/* Writes and reads the escapes in names. */
#include "list/escape.h"

#include "base/number.h"
#include "base/utf8.h"

static const char escaped[] = "\\\n\r";
static const char letters[] = "\\nr";

static bool has_letter(char c)
{
    return c == '\\' || c == '\n' || c == '\r';
}

/* How many bytes at the start of the name stay as they are. */
static size_t plain_prefix(const char *name, size_t size, enum escaping escaping)
{
    if (escaping == ESCAPE_NOTHING)
        return size;
    size_t plain = 0;
    while (plain < size && !has_letter(name[plain])) {
        const size_t step =
            escaping == ESCAPE_CONTROLS ? utf8_printable_length(name + plain, size - plain) : 1;
        if (step == 0)
            break;
        plain += step;
    }
    return plain;
}

bool escape_changes(struct span name, enum escaping escaping)
{
    /* Every printed name is asked about, and memchr takes a vector at a step. */
    if (escaping == ESCAPE_LINE_ENDS)
        return memchr(name.data, '\\', name.size) || memchr(name.data, '\n', name.size) ||
               memchr(name.data, '\r', name.size);
    return plain_prefix(name.data, name.size, escaping) < name.size;
}

void escape_add(struct buffer *out, struct span text, enum escaping escaping)
{
    for (const char *name = text.data, *end = name + text.size;; name++) {
        const size_t plain = plain_prefix(name, (size_t)(end - name), escaping);
        buffer_add(out, name, plain);
        name += plain;
        if (name == end)
            return;
        buffer_add_char(out, '\\');
        if (has_letter(*name))
            buffer_add_char(out, letters[strchr(escaped, *name) - escaped]);
        else
            buffer_printf(out, "x%02x", (uint8_t)*name);
    }
}

bool escape_undo(char *name)
{
    char *out = name;
    for (const char *in = name; *in; in++) {
        uint64_t byte;
        if (*in != '\\') {
            *out++ = *in;
        } else if (in[1] && strchr(letters, in[1])) {
            *out++ = escaped[strchr(letters, *++in) - letters];
        } else if (in[1] == 'x' && number_read(span_at(in + 2, 2), 16, &byte) && byte != 0) {
            *out++ = (char)byte;
            in += 3;
        } else {
            return false;
        }
    }
    *out = '\0';
    return true;
}
