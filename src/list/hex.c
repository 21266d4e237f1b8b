#include "list/hex.h"

#include "base/number.h"

enum {
    SEPARATOR = 1,
    LINE_END = 2,
};

static bool is_of(char c, unsigned kinds)
{
    static const uint8_t kind_of[256] = {
        [' '] = SEPARATOR, ['\t'] = SEPARATOR, [','] = SEPARATOR, [':'] = SEPARATOR,
        ['{'] = SEPARATOR, ['}'] = SEPARATOR,  ['\r'] = LINE_END, ['\n'] = LINE_END,
    };
    return kind_of[(uint8_t)c] & kinds;
}

static bool has_prefix(const char *at, const char *end)
{
    return end - at > 2 && (at[1] | ' ') == 'x' && (*at == '0' || *at == '\\');
}

/* Above 255 unless both are hex digits. */
static unsigned byte_at(const char *at)
{
    return number_digit_of(at[0]) << 4 | number_digit_of(at[1]);
}

static const char *refuse_group(const char *start, const char *end, unsigned separators,
                                struct span *group)
{
    const char *stop = start;
    while (stop < end && !is_of(*stop, separators))
        stop++;
    *group = (struct span){start, (size_t)(stop - start)};
    const char *digit = start + (has_prefix(start, stop) ? 2 : 0);
    while (digit < stop && number_digit_of(*digit) < 16)
        digit++;
    return digit < stop ? "is not hex" : "has an odd number of digits; each byte needs two";
}

static const char *read_groups(struct span text, unsigned separators, struct buffer *bytes,
                               struct span *group)
{
    char *out = buffer_open(bytes, text.size / 2);
    if (!out)
        return NULL;
    for (const char *at = text.data, *end = at + text.size; at < end;) {
        /* The commonest form, "01 02 03", needs none of the tests below. */
        for (unsigned byte; end - at > 3 && at[2] == ' ' && (byte = byte_at(at)) < 256; at += 3)
            *out++ = (char)byte;
        if (is_of(*at, separators)) {
            at++;
            continue;
        }
        const char *start = at;
        at += has_prefix(at, end) ? 2 : 0;
        const char *digits = at;
        for (unsigned byte; end - at >= 2 && (byte = byte_at(at)) < 256; at += 2)
            *out++ = (char)byte;
        /* A dash separates only between digits: before a group it would be a sign. */
        const bool has_dash = end - at > 1 && *at == '-' && number_digit_of(at[1]) < 16;
        if (at == digits || (at < end && !is_of(*at, separators) && !has_dash && *at != '\\'))
            return refuse_group(start, end, separators, group);
        at += has_dash;
    }
    buffer_close(bytes, out);
    return NULL;
}

const char *hex_read(struct span text, struct buffer *bytes, struct span *group)
{
    return read_groups(text, SEPARATOR | LINE_END, bytes, group);
}

/* Most lines have no comment, so one is looked for only after a failure. */
const char *hex_read_line(struct span text, struct buffer *bytes, struct span *group)
{
    const char *problem = read_groups(text, SEPARATOR, bytes, group);
    const char *comment = problem ? memchr(text.data, '#', text.size) : NULL;
    if (!comment || memchr(text.data, '\r', text.size) || memchr(text.data, '\n', text.size))
        return problem;
    return read_groups((struct span){text.data, (size_t)(comment - text.data)}, SEPARATOR, bytes,
                       group);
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
