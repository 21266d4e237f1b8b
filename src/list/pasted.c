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
    MOST_LABELS = 16, /* each may cost a copy of the text */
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

/* For a label with only blanks after it. Many a word is base64 without its padding. */
static bool read_next_word(const char *text, const struct label *label, struct value *value)
{
    const char *word = text + strspn(text, " ");
    const size_t size = strcspn(word, " \n");
    return word > text && size > 0 && read_field(word, label, value) &&
           !is_short_decimal(value, size) &&
           (value->notation != NOTATION_BASE64 || memchr(word, '=', size));
}

struct finding {
    struct label label;
    struct value value;
};

/* Both readings of "crc32 1234abcd for size: 9" count, so that it is seen to be unclear. */
static size_t read_after_label(const struct label *label, const char **rest, struct finding *found)
{
    size_t count = 0;
    found[0].label = found[1].label = *label;
    count += read_next_word(*rest, label, &found[count].value);
    const char *field = label_find_field(*rest);
    count += field && read_field(field, label, &found[count].value);
    *rest = field ? field : *rest;
    return count;
}

static bool contradict(const struct finding *a, const struct finding *b)
{
    return a->label.model == b->label.model && a->label.width == b->label.width &&
           (a->value.crc != b->value.crc || a->value.parts != b->value.parts);
}

/* The first value with the highest rank is taken. */
enum rank {
    RANK_UNUSABLE,
    RANK_OF_OTHER_CRC, /* than the chosen one; the caller refuses it by its name */
    RANK_USABLE,
};

static enum rank rank_of(const struct label *label, const struct crc_model *chosen)
{
    if (label->model)
        return !chosen || label->model == chosen ? RANK_USABLE : RANK_OF_OTHER_CRC;
    const bool has_usual_crcs = label->width == 16 || label->width == 32 || label->width == 64;
    return (chosen ? label->width == chosen->width : has_usual_crcs) ? RANK_USABLE : RANK_UNUSABLE;
}

static enum pasted choose(const struct finding *found, size_t count, struct expected_crc *expected)
{
    const struct finding *best = NULL;
    enum rank best_rank = RANK_UNUSABLE;
    for (size_t i = 0; i < count; i++) {
        const enum rank rank = rank_of(&found[i].label, expected->model);
        best = rank > best_rank ? &found[i] : best;
        best_rank = rank > best_rank ? rank : best_rank;
    }
    if (!best)
        return PASTED_NOTHING;
    for (size_t i = 0; i < count; i++)
        if (contradict(best, &found[i]))
            return PASTED_SEVERAL;
    expected->value = best->value;
    expected->model = best->label.model ? best->label.model : expected->model;
    return PASTED_VALUE;
}

static enum pasted read_labelled(const char *text, bool little_endian,
                                 struct expected_crc *expected)
{
    struct finding found[2 * MOST_LABELS];
    size_t count = 0;
    const struct crc_model *named = NULL;
    struct label label;
    size_t labels = 0;
    for (const char *rest = text; label_find(text, &rest, &label); labels++) {
        if (labels == MOST_LABELS)
            return PASTED_SEVERAL;
        label.little_endian |= little_endian;
        named = label.model ? label.model : named;
        count += read_after_label(&label, &rest, found + count);
    }
    const enum pasted result = choose(found, count, expected);
    if (result == PASTED_NOTHING && named)
        expected->model = named;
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
                                   : read_labelled(plain, little_endian, expected);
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
