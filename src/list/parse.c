/* Parses a line in each of the layouts. */
#include "list/parse.h"

#include "base/base64.h"
#include "base/sizes.h"
#include "list/escape.h"

#include <ctype.h>
#include <strings.h>

enum {
    LONGEST_NUMBER_IN_PROSE = 4 /* digits, as a year has */
};

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* The text from start to end, without the blanks at its end. */
static struct span between(const char *start, const char *end)
{
    return span_without_end_blanks(span_at(start, (size_t)(end - start)));
}

struct tagged {
    struct span tag, name, value;
};

static bool split_tagged(const char *line, struct tagged *parts)
{
    const char *open = strchr(line, '(');
    const char *close = open ? strrchr(open, ')') : NULL;
    if (!close || !isalpha((unsigned char)*line))
        return false;
    const char *equals = close + 1 + strspn(close + 1, BLANKS);
    if (*equals != '=')
        return false;
    const char *value = equals + 1 + strspn(equals + 1, BLANKS);
    parts->tag = between(line, open);
    parts->name = span_at(open + 1, (size_t)(close - open - 1));
    parts->value = between(value, value + strlen(value));
    return !memchr(parts->value.data, ' ', parts->value.size);
}

static const struct crc_model *model_of_tag(struct parser *parser, struct span tag)
{
    if (tag.size >= sizeof parser->last_tag)
        return NULL;
    if (memcmp(parser->last_tag, tag.data, tag.size) != 0 || parser->last_tag[tag.size]) {
        memcpy(parser->last_tag, tag.data, tag.size);
        parser->last_tag[tag.size] = '\0';
        parser->last_tagged = find_tagged_model(parser->last_tag);
    }
    return parser->last_tagged;
}

static bool read_expected(const struct parser *parser, struct span text,
                          struct expected_crc *expected)
{
    return value_read(text, expected->model ? expected->model->width : 0, parser->little_endian,
                      VALUE_IN_LIST, &expected->value);
}

static bool has_any(struct span text, const char *set)
{
    number_skip_0x(&text);
    return strcspn(text.data, set) < text.size;
}

static bool is_distinctive(struct span text, const struct value *value)
{
    return value->notation == NOTATION_HEX && value->dropped_zeros == 0 &&
           has_any(text, HEX_LETTERS);
}

/* Each of these returns the name, which is empty if the line does not fit. */

static const struct span no_name = {.data = ""};

static struct span parse_tagged(struct parser *parser, const char *line,
                                struct expected_crc *expected)
{
    struct tagged parts;
    expected->model = split_tagged(line, &parts) ? model_of_tag(parser, parts.tag) : NULL;
    return expected->model && read_expected(parser, parts.value, expected) ? parts.name : no_name;
}

/* Nine or ten digits, or a sign, cannot be the hex of 32 bits. Fewer follow the list's radix. */
static bool read_decimal_crc32(const struct parser *parser, struct span text,
                               struct expected_crc *expected)
{
    const bool may_have_32_bits =
        expected->model ? expected->model->width == 32 : parser->last_width != 64;
    const bool is_clear = *text.data == '-' || text.size == 9 || text.size == 10;
    return may_have_32_bits && (is_clear || (parser->radix == RADIX_DECIMAL && text.size < 9)) &&
           value_read_decimal(text, 32, &expected->value);
}

/* A value without its leading zeros does not show its width, so it takes that of earlier lines. */
static bool read_first_value(struct parser *parser, struct span text, struct expected_crc *expected)
{
    struct value *value = &expected->value;
    if (read_decimal_crc32(parser, text, expected))
        return true;
    if (!read_expected(parser, text, expected))
        return false;
    if (expected->model || value->dropped_zeros == 0) {
        parser->last_width = value->width;
        return true;
    }
    struct value like_last;
    if (parser->last_width > 0 &&
        value_read(text, parser->last_width, parser->little_endian, VALUE_IN_LIST, &like_last)) {
        *value = like_last;
        return true;
    }
    /* Nine to twelve digits are more likely a mistyped 32-bit value than a 64-bit one. */
    return value->width != 64 || value->dropped_zeros < 4;
}

/* fsum and ExactFile write "?CRC32*" before the name. Returns the size of that, or 0. */
static size_t take_fsum_tag(struct parser *parser, const char *name, struct expected_crc *expected)
{
    const char *star = *name == '?' ? strchr(name, '*') : NULL;
    const struct crc_model *model = star ? model_of_tag(parser, between(name + 1, star)) : NULL;
    expected->model = model ? model : expected->model;
    return model ? (size_t)(star + 1 - name) : 0;
}

/*
 * Where a name has eight hex digits, Perl's crc32 adds a column: "OK", or "BAD x != y". That says
 * nothing of the file, which a date in its name makes BAD. Returns the line without it.
 */
static struct span without_verdict_column(const char *line)
{
    const char *tab = strrchr(line, '\t');
    struct span column = tab ? between(tab + 1, tab + strlen(tab)) : span_of("");
    const bool is_verdict = spans_equal(column, span_of("OK")) ||
                            (span_take_word(&column, "BAD ") && strstr(column.data, " != ") &&
                             column.size == strlen("cbf43926 != 20240131"));
    return is_verdict ? span_at(line, (size_t)(tab - line)) : span_of(line);
}

static struct span parse_digest_first(struct parser *parser, const char *line, struct entry *entry)
{
    const struct span text = span_at(line, strcspn(line, BLANKS));
    const struct value *value = &entry->expected.value;
    if (!line[text.size])
        return no_name;
    const char *name = line + text.size + 1;
    const size_t tag_size = take_fsum_tag(parser, name, &entry->expected);
    if (!read_first_value(parser, text, &entry->expected))
        return no_name;
    const size_t mark_size = (*name == ' ' || *name == '*') && name[1] ? 1 : tag_size;
    const bool is_long = text.size > LONGEST_NUMBER_IN_PROSE;
    const bool is_no_word =
        mark_size > 0 && is_long && has_any(text, HEX_LETTERS) && has_any(text, DECIMAL_DIGITS);
    const bool is_decimal = value->notation == NOTATION_DECIMAL;
    const bool may_be_any_number = is_decimal && (mark_size == 0 || !is_long);
    entry->may_be_prose = (value->dropped_zeros > 1 && !is_no_word) || may_be_any_number;
    entry->is_distinctive = is_distinctive(text, value);
    const bool is_all_digits = strspn(text.data, DECIMAL_DIGITS) == text.size;
    const bool shows_radix = is_decimal ? is_long : !is_all_digits && !entry->may_be_prose;
    if (parser->radix == RADIX_UNDECIDED && shows_radix)
        parser->radix = is_decimal ? RADIX_DECIMAL : RADIX_HEX;
    entry->is_long_decimal = is_decimal && is_long && parser->radix == RADIX_DECIMAL;
    const struct span whole = span_of(name + mark_size);
    if (line[text.size] != '\t')
        return whole;
    /* From the tab on, since the column may stand where a name would. */
    const struct span cut = without_verdict_column(whole.data - 1);
    if (cut.size <= whole.size)
        entry->name_with_column = whole;
    return cut.size > 0 ? span_after(cut, 1) : no_name;
}

static struct span parse_sfv(const struct parser *parser, const char *line, struct entry *entry)
{
    const char *end = line + between(line, line + strlen(line)).size;
    const char *value = end;
    while (value > line && !is_blank(value[-1]))
        value--;
    struct expected_crc *expected = &entry->expected;
    struct tagged of_another_digest;
    if (split_tagged(line, &of_another_digest) || line[without_verdict_column(line).size] == '\t' ||
        !read_expected(parser, between(value, end), expected))
        return no_name;
    const struct span name = between(line, value);
    const bool is_label =
        !parser->had_header && name.size > 0 && strchr(":=", name.data[name.size - 1]);
    entry->may_be_prose = is_label || expected->value.dropped_zeros > 1 ||
                          (!expected->model && expected->value.width != 32);
    entry->is_distinctive = is_distinctive(between(value, end), &expected->value);
    const bool quoted = name.size > 2 && name.data[0] == '"' && name.data[name.size - 1] == '"';
    return quoted ? span_at(name.data + 1, name.size - 2) : name;
}

static bool take_decimal(const char **line, uint64_t *number)
{
    const struct span field = span_at(*line, strcspn(*line, BLANKS));
    *line += field.size;
    return number_read(field, 10, number);
}

/* cksum gives standard input no name. */
static struct span parse_decimal(const char *line, struct entry *entry)
{
    struct expected_crc *expected = &entry->expected;
    struct value *value = &expected->value;
    const unsigned width = expected->model ? expected->model->width : 32;
    *value = (struct value){.width = width, .notation = NOTATION_DECIMAL, .has_size = true};
    if (!take_decimal(&line, &value->crc) || value->crc > crc_mask(width))
        return no_name;
    line += strspn(line, BLANKS);
    if (!take_decimal(&line, &value->size))
        return no_name;
    entry->lacks_name = !*line;
    return span_of(*line ? line + 1 : "-");
}

bool parse_line(struct parser *parser, enum layout layout, const char *line, struct entry *entry)
{
    *entry = (struct entry){.expected.model = parser->model, .is_tagged = layout == LAYOUT_TAGGED};
    line += strspn(line, BLANKS);
    const bool escaped = *line == '\\' && layout != LAYOUT_SFV;
    line += escaped;

    struct span name;
    if (layout == LAYOUT_TAGGED)
        name = parse_tagged(parser, line, &entry->expected);
    else if (layout == LAYOUT_SFV)
        name = parse_sfv(parser, line, entry);
    else if (layout == LAYOUT_DECIMAL)
        name = parse_decimal(line, entry);
    else
        name = parse_digest_first(parser, line, entry);

    entry->name = name.size > 0 ? buffer_set(&parser->name, name) : NULL;
    return entry->name && (!escaped || escape_undo(parser->name.data));
}

bool parse_lone_value(const struct parser *parser, const char *line, struct expected_crc *expected)
{
    line += strspn(line, BLANKS);
    const struct span text = between(line, line + without_verdict_column(line).size);
    expected->model = parser->model;
    return read_decimal_crc32(parser, text, expected) || read_expected(parser, text, expected);
}

bool parse_has_shape_of_entry(const char *line)
{
    for (const char *c = line; *c; c++)
        if (*c == '\xff' || (iscntrl((unsigned char)*c) && *c != '\t'))
            return true;
    line += strspn(line, BLANKS "\\");
    const char *gap = line + strcspn(line, BLANKS "*");
    const bool has_mark = *gap == '*' ? gap > line : *gap && (gap[1] == '*' || is_blank(gap[1]));
    const struct span digits = span_at(line, strspn(line, HEX_DIGITS));
    const struct span number =
        span_at(line + (*line == '-'), (size_t)(gap - line) - (*line == '-'));
    const bool has_value = *gap && number.size > LONGEST_NUMBER_IN_PROSE &&
                           strspn(number.data, HEX_DIGITS) == number.size &&
                           has_any(number, DECIMAL_DIGITS);
    struct tagged parts;
    return has_mark || has_value || (digits.size >= 8 && has_any(digits, HEX_LETTERS)) ||
           split_tagged(line, &parts);
}

/* The digests that have so many hex digits, or NULL. */
static const char *digests_of_length(size_t digits)
{
    static const struct {
        const char *name;
        size_t digits;
    } digests[] = {
        {"MD5 digests", 32},     {"SHA-1 digests", 40},   {"SHA-224 digests", 56},
        {"SHA-256 digests", 64}, {"SHA-384 digests", 96}, {"SHA-512 digests", 128},
    };
    for (size_t i = 0; i < COUNT_OF(digests); i++)
        if (digits == digests[i].digits)
            return digests[i].name;
    return NULL;
}

/* An unknown tag before a value as short as a CRC may be a damaged one. */
bool parse_is_other_digest(struct parser *parser, const char *line, bool may_be_cut)
{
    line += strspn(line, BLANKS "\\");
    struct tagged parts;
    if (!split_tagged(line, &parts) || model_of_tag(parser, parts.tag) || strpbrk(line, "\r\n"))
        return false;
    if (may_be_cut)
        return digests_of_length(parts.value.size);
    return strspn(parts.value.data, BASE64_DIGITS) > strlen("0x") + value_hex_digits(64) ||
           strncasecmp(line, "XXH", 3) == 0 || strncasecmp(line, "ADLER", 5) == 0;
}

const char *parse_foreign(struct parser *parser, const char *line)
{
    line += strspn(line, BLANKS "\\");
    struct tagged parts;
    const bool tagged = split_tagged(line, &parts);
    const char *value = tagged ? parts.value.data : line;
    const size_t digits = strspn(value, HEX_DIGITS);
    const bool may_be_known =
        tagged ? strncasecmp(line, "MD5", 3) == 0 || strncasecmp(line, "SHA", 3) == 0
               : is_blank(value[digits]);
    if (may_be_known && digests_of_length(digits))
        return digests_of_length(digits);
    return tagged && !model_of_tag(parser, parts.tag) ? "the tag of an unknown algorithm" : NULL;
}

void parser_free(struct parser *parser)
{
    buffer_free(&parser->name);
}
