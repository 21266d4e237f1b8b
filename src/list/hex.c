#include "list/hex.h"

#include "base/number.h"

static bool is_separator(char c)
{
    return c == ' ' || c == ',' || c == ':' || c == '\t' || c == '\r' || c == '\n' || c == '{' ||
           c == '}';
}

static bool has_prefix(const char *at, const char *end)
{
    return end - at > 2 && (at[1] | ' ') == 'x' && (*at == '0' || *at == '\\');
}

static const char *refuse_group(const char *start, const char *end, struct span *group)
{
    const char *stop = start;
    while (stop < end && !is_separator(*stop))
        stop++;
    *group = (struct span){start, (size_t)(stop - start)};
    const char *digit = start + (has_prefix(start, stop) ? 2 : 0);
    while (digit < stop && number_digit_of(*digit) < 16)
        digit++;
    return digit < stop ? "is not hex" : "has an odd number of digits; each byte needs two";
}

const char *hex_read(struct span text, struct buffer *bytes, struct span *group)
{
    char *out = buffer_open(bytes, text.size / 2);
    if (!out)
        return NULL;
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        if (is_separator(*at)) {
            at++;
            continue;
        }
        const char *start = at;
        at += has_prefix(at, end) ? 2 : 0;
        const char *digits = at;
        for (unsigned high, low; end - at >= 2 && (high = number_digit_of(at[0])) < 16 &&
                                 (low = number_digit_of(at[1])) < 16;
             at += 2)
            *out++ = (char)(high << 4 | low);
        /* A dash separates only between digits: before a group it would be a sign. */
        const bool has_dash = end - at > 1 && *at == '-' && number_digit_of(at[1]) < 16;
        if (at == digits || (at < end && !is_separator(*at) && !has_dash && *at != '\\'))
            return refuse_group(start, end, group);
        at += has_dash;
    }
    buffer_close(bytes, out);
    return NULL;
}

bool hex_starts_with_offset(const char *text)
{
    text += strspn(text, " \t");
    text += strncmp(text, "0x", 2) == 0 ? 2 : 0;
    const size_t digits = strspn(text, HEX_DIGITS);
    const char *next = text + digits + strspn(text + digits, " \t");
    const size_t next_digits = strspn(next, HEX_DIGITS);
    if (digits >= 4 && text[digits] == ':' && (text[digits + 1] == ' ' || text[digits + 1] == '\t'))
        return true;
    return digits >= 6 && strncmp(text, "00", 2) == 0 && next_digits > 0 && next_digits < digits;
}
