/* Cleans up a pasted CRC, and reads it as hex, base64, decimal or bytes. */
#include "config.h"

#include "list/pasted.h"

#include "base/sizes.h"
#include "list/hex.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum {
    LONGEST_NAME = 31,
    MD5_DIGITS = 32,
    MOST_LABELS = 16, /* each may cost a copy of the text */
};

/* Quotes and no-break spaces become spaces, and those at either end go. */
static char *tidy(char *text)
{
    static const char *const blanks[] = {"\"",     "'",      "`",      "\t",     "\r",
                                         "\n",     "\u00a0", "\u202f", "\u2018", "\u2019",
                                         "\u201c", "\u201d", "\ufeff"};
    for (size_t i = 0; i < COUNT_OF(blanks); i++)
        for (char *at = text; (at = strstr(at, blanks[i]));)
            memset(at, ' ', strlen(blanks[i]));
    for (char *end = text + strlen(text); end > text && end[-1] == ' ';)
        *--end = '\0';
    return text + strspn(text, " ");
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

static bool read_part(struct span part, bool little_endian, struct expected_crc *expected)
{
    struct buffer copy = {0};
    char *text = tidy(buffer_set(&copy, part));
    drop_suffix(text);
    const unsigned width = expected->model ? expected->model->width : 0;
    const bool is_value = read_value(text, width, little_endian, &expected->value);
    buffer_free(&copy);
    return is_value;
}

/* As in "crc32c_hash" and "CRC32Checksum". The slash of "CRC-32/OTHER" is no end. */
static bool is_end_of_word(const char *at)
{
    if (isupper((unsigned char)*at))
        return islower((unsigned char)at[1]);
    return !isalnum((unsigned char)*at) && *at != '/';
}

/* Takes the longest name of a CRC off the start of the text. NULL if there is none. */
static const struct crc_model *take_name(const char **text)
{
    char name[LONGEST_NAME + 1];
    size_t size = 0;
    for (const char *at = *text;
         size < LONGEST_NAME && *at && (isalnum((unsigned char)*at) || strchr("-_/", *at)); at++)
        name[size++] = *at;
    for (; size > 0; size--) {
        name[size] = '\0';
        const struct crc_model *model = is_end_of_word(*text + size) ? model_of_label(name) : NULL;
        if (model) {
            *text += size;
            return model;
        }
    }
    return NULL;
}

/* The value is all the rest, or a member of an object or of a header, or one word. */
static bool read_field(const char *text, bool little_endian, struct expected_crc *expected)
{
    static const char *const ends[] = {"", ",}", ",} "};
    text += strspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (read_part(span_at(text, strcspn(text, ends[i])), little_endian, expected))
            return true;
    return false;
}

/* The label goes on to a colon or an equals sign, or else ends with the name of the CRC. */
static bool read_after_name(const char *rest, bool little_endian, struct expected_crc *expected)
{
    const char *end = rest + strcspn(rest, ":=,{}");
    return ((*end == ':' || *end == '=') && read_field(end + 1, little_endian, expected)) ||
           (*rest == ' ' && read_field(rest, little_endian, expected));
}

/*
 * Within a label only a name that starts with "crc" is sure, since "x25" may be a part of anything.
 */
static bool read_labelled(const char *text, bool little_endian, struct expected_crc *expected)
{
    size_t labels = 0;
    for (const char *at = text; *at && labels < MOST_LABELS; at++) {
        const char *rest = at;
        const struct crc_model *model =
            at == text || strncasecmp(at, "crc", strlen("crc")) == 0 ? take_name(&rest) : NULL;
        if (!model)
            continue;
        labels++;
        expected->model = model;
        if (read_after_name(rest, little_endian, expected))
            return true;
    }
    return false;
}

bool pasted_read(const char *text, bool little_endian, struct expected_crc *expected)
{
    char *copy = xstrdup(text);
    const bool is_value = read_part(span_of(text), little_endian, expected) ||
                          read_labelled(tidy(copy), little_endian, expected);
    free(copy);
    return is_value;
}

bool pasted_has_md5(const char *text)
{
    for (const char *at = text; (at = strpbrk(at, HEX_DIGITS)); at += strspn(at, HEX_DIGITS))
        if (strspn(at, HEX_DIGITS) == MD5_DIGITS)
            return true;
    return strcasestr(text, "md5") || strcasestr(text, "etag");
}
