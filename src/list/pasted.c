/* Cleans up a pasted CRC, and reads it as hex, base64, decimal or bytes. */
#include "config.h"

#include "list/pasted.h"

#include "base/sizes.h"
#include "list/hex.h"
#include "list/label.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum {
    MD5_DIGITS = 32,
    MOST_LABELS = 64, /* each may cost a copy of the text */
    /* Where a number is not clearly a field of its own, a shorter one may be a count or a year. */
    SHORTEST_LOOSE_DECIMAL = 7,
};

/* Quotes and no-break spaces become spaces. */
static char *with_plain_blanks(char *text)
{
    static const char *const blanks[] = {"\"",     "'",      "`",      "\t",
                                         "\r",     "\u00a0", "\u202f", "\u2018",
                                         "\u2019", "\u201c", "\u201d", "\ufeff"};
    for (size_t i = 0; i < COUNT_OF(blanks); i++)
        for (char *at = text; (at = strstr(at, blanks[i]));)
            memset(at, ' ', strlen(blanks[i]));
    return text;
}

static char *trimmed(char *text)
{
    for (char *end = text + strlen(text); end > text && strchr(" \n", end[-1]);)
        *--end = '\0';
    return text + strspn(text, " \n");
}

/* Drops the U and L that end a number in C or Java. */
static void drop_suffix(char *text)
{
    struct span digits = span_of(text + (*text == '-'));
    const bool is_hex = number_skip_0x(&digits);
    const size_t length = strspn(digits.data, is_hex ? HEX_DIGITS : DECIMAL_DIGITS);
    const size_t rest = digits.size - length;
    if (length > (is_hex ? 0 : 4) && rest <= 3 && strspn(digits.data + length, "uUlL") == rest)
        text[digits.data + length - text] = '\0';
}

static bool read_bytes(const char *text, unsigned width, bool little_endian, struct value *value)
{
    struct buffer bytes = {0};
    struct span bad_group;
    const size_t size = hex_read(span_of(text), &bytes, &bad_group) ? 0 : bytes.size;
    const bool fits = width > 0 ? size == crc_bytes(width) : size == 2 || size == 4 || size == 8;
    *value = (struct value){
        .crc = crc_from_bytes(bytes.data, size, little_endian),
        .width = width > 0 ? width : 8 * (unsigned)size,
        .little_endian = little_endian,
    };
    buffer_free(&bytes);
    return fits && value->crc <= crc_mask(value->width);
}

/* Eleven decimal digits are also base64, but base64 is hardly ever all digits. */
static bool read_value(const char *text, unsigned width, bool little_endian, struct value *value)
{
    struct value as_written;
    const bool is_value =
        value_read(span_of(text), width, little_endian, VALUE_PASTED, &as_written);
    const bool may_be_decimal =
        !is_value || (as_written.notation != NOTATION_HEX && strlen(text) > 4);
    if (may_be_decimal && value_read_decimal(span_of(text), width, value))
        return true;
    *value = as_written;
    return is_value || read_bytes(text, width, little_endian, value);
}

static bool read_part(struct span part, const struct label *label, struct value *value)
{
    struct buffer copy = {0};
    char *text = trimmed(buffer_set(&copy, part));
    drop_suffix(text);
    const bool is_value =
        (label->is_decimal && value_read_decimal(span_of(text), label->width, value)) ||
        read_value(text, label->width, label->little_endian, value);
    buffer_free(&copy);
    return is_value;
}

static bool is_short_decimal(const struct value *value, size_t size)
{
    return value->notation == NOTATION_DECIMAL && size < SHORTEST_LOOSE_DECIMAL;
}

/* The value is the rest of the line, or a member of an object or of a header, or one word. */
static bool read_field(const char *text, const struct label *label, struct value *value)
{
    static const char *const ends[] = {"<\n", "<\n,}", "<\n,} "};
    text += strspn(text, " \n");
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const size_t size = strcspn(text, ends[i]);
        const bool goes_on = i > 0 && text[size] && isalnum((unsigned char)text[size + 1]);
        if (read_part(span_at(text, size), label, value))
            return !goes_on || !is_short_decimal(value, size);
    }
    return false;
}

/* The next word, or else what follows a colon or the like. Many a word is unpadded base64. */
static bool read_after_label(const char *rest, const struct label *label, struct value *value)
{
    const char *word = rest + strspn(rest, " ");
    const size_t size = strcspn(word, " \n");
    if (word > rest && size > 0 && read_field(word, label, value) &&
        !is_short_decimal(value, size) &&
        (value->notation != NOTATION_BASE64 || memchr(word, '=', size)))
        return true;
    rest += strcspn(rest, ":=>,;<{}\n");
    return strspn(rest, ":=>") > 0 && read_field(rest + strspn(rest, ":=>"), label, value);
}

/* The first value is taken that can be of the chosen CRC. Otherwise the model is the last named. */
static enum pasted read_labelled(const char *text, bool little_endian,
                                 struct expected_crc *expected)
{
    const struct crc_model *chosen = expected->model;
    enum pasted result = PASTED_NOTHING;
    struct label label;
    size_t count = 0;
    for (const char *rest = text; label_find(text, &rest, chosen, &label); count++) {
        label.little_endian |= little_endian;
        label.width = label.width == 0 && chosen ? chosen->width : label.width;
        const struct crc_model *model = label.model ? label.model : chosen;
        struct value value;
        if (count == MOST_LABELS)
            return PASTED_SEVERAL;
        if (result == PASTED_NOTHING && label.model)
            expected->model = label.model;
        if ((chosen && (model != chosen || label.width != chosen->width)) ||
            !read_after_label(rest, &label, &value))
            continue;
        if (result == PASTED_NOTHING)
            *expected = (struct expected_crc){.value = value, .model = model};
        else if (model == expected->model && value.width == expected->value.width &&
                 (value.crc != expected->value.crc || value.parts != expected->value.parts))
            return PASTED_SEVERAL;
        result = PASTED_VALUE;
    }
    /* S3 may leave out the count, and say only "ChecksumType": "COMPOSITE". */
    const char *type = result == PASTED_VALUE ? strcasestr(text, "type") : NULL;
    if (type && strstr(type, "COMPOSITE") && expected->value.parts == 0)
        expected->value.parts = UNKNOWN_PARTS;
    return result;
}

/* A row of bytes fits a list's layouts too. A label fits an SFV, and "crc=" is base64. */
static bool is_sure(const char *text, enum layout layout, const struct entry *entry, bool has_label)
{
    const struct value *value = &entry->expected.value;
    if (entry->may_be_prose || (value->dropped_zeros > 0 && value->width < 32) ||
        (layout == LAYOUT_DECIMAL && value->crc <= UINT16_MAX))
        return false;
    return !has_label || layout == LAYOUT_TAGGED ||
           (layout != LAYOUT_SFV && strncasecmp(text, "crc", strlen("crc")) != 0);
}

static bool read_line(const char *text, bool little_endian, bool has_label,
                      struct expected_crc *expected)
{
    static const enum layout layouts[] = {LAYOUT_TAGGED, LAYOUT_DIGEST_FIRST, LAYOUT_DECIMAL,
                                          LAYOUT_SFV};
    struct parser parser = {.model = expected->model, .little_endian = little_endian};
    struct entry entry;
    bool fits = false;
    for (size_t i = 0; i < COUNT_OF(layouts) && !fits && !strchr(text, '\n'); i++)
        fits = parse_line(&parser, layouts[i], text, &entry) &&
               is_sure(text, layouts[i], &entry, has_label);
    parser_free(&parser);
    *expected = fits ? entry.expected : *expected;
    return fits;
}

static enum pasted read_line_or_labels(const char *text, bool little_endian,
                                       struct expected_crc *expected)
{
    struct expected_crc labelled = *expected;
    const enum pasted result = read_labelled(text, little_endian, &labelled);
    const bool has_label = result != PASTED_NOTHING || labelled.model != expected->model;
    if (read_line(text, little_endian, has_label, expected))
        return PASTED_VALUE;
    *expected = labelled;
    return result;
}

enum pasted pasted_read(const char *text, bool little_endian, struct expected_crc *expected)
{
    char *copy = xstrdup(text);
    const char *plain = trimmed(with_plain_blanks(copy));
    const struct label none = {
        .width = expected->model ? expected->model->width : 0,
        .little_endian = little_endian,
    };
    const enum pasted result = read_part(span_of(plain), &none, &expected->value)
                                   ? PASTED_VALUE
                                   : read_line_or_labels(plain, little_endian, expected);
    free(copy);
    return result;
}

bool pasted_has_md5(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, HEX_DIGITS)); at += strspn(at, HEX_DIGITS))
        if (strspn(at, HEX_DIGITS) == MD5_DIGITS)
            return true;
    return strcasestr(text, "md5") || strcasestr(text, "etag");
}
