/* Reads a custom model in the catalogue's notation, which may start from a named one. */
#include "base/number.h"
#include "crc/crc.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS " \t\r\n,"

enum parameter {
    WIDTH,
    POLY,
    INIT,
    XOROUT,
    CHECK,
    RESIDUE,
    REFIN,
    REFOUT,
    NAME,
    PARAMETER_COUNT
};

static const char *const parameter_names[PARAMETER_COUNT] = {
    "width", "poly", "init", "xorout", "check", "residue", "refin", "refout", "name",
};

struct parameters {
    bool has_base; /* the values start as those of a named model */
    bool given[PARAMETER_COUNT];
    uint64_t values[PARAMETER_COUNT];
    const char *poly_text;
};

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

/* Each reader returns NULL, or what is wrong. */

static const char *read_boolean(const char *text, size_t length, uint64_t *value)
{
    *value = is_word(text, length, "true");
    return *value || is_word(text, length, "false") ? NULL : "must be true or false";
}

static const char *read_number(const char *text, size_t length, uint64_t *value)
{
    const bool hex = strncasecmp(text, "0x", 2) == 0;
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, hex ? 16 : 10);
    if (!isdigit((unsigned char)*text) || end != text + length)
        return "must be a decimal number, or 0x and a hex one";
    return errno ? "does not fit in 64 bits" : NULL;
}

static size_t find_parameter(const char *text, size_t length)
{
    size_t key = 0;
    while (key < PARAMETER_COUNT && !is_word(text, length, parameter_names[key]))
        key++;
    return key;
}

/* Reads the name that stands before the first "key=", if any does, and moves past it. */
static enum crc_status read_base(const char **text, struct parameters *read,
                                 struct crc_parse_error *error)
{
    size_t length = strcspn(*text, "=");
    while (length > 0 && !strchr(SEPARATORS, (*text)[length - 1]))
        length--;
    while (length > 0 && strchr(SEPARATORS, (*text)[length - 1]))
        length--;
    if (length == 0 || find_parameter(*text, strcspn(*text, SEPARATORS)) < PARAMETER_COUNT)
        return CRC_OK;

    char name[64] = "";
    memcpy(name, *text, length < sizeof name ? length : 0);
    const struct crc_model *base = crc_model_find(name);
    if (!base) {
        *error = (struct crc_parse_error){.parameter = *text, .parameter_length = length};
        const struct crc_model *suggestions[CRC_MAX_SUGGESTIONS + 1];
        return crc_model_suggest(name, suggestions);
    }
    *read = (struct parameters){.has_base = true,
                                .values = {[WIDTH] = base->width,
                                           [POLY] = base->poly,
                                           [INIT] = base->init,
                                           [XOROUT] = base->xorout,
                                           [REFIN] = base->refin,
                                           [REFOUT] = base->refout}};
    *text += length;
    return CRC_OK;
}

/* Reads the "key=value" at *text and moves past it. */
static const char *read_parameter(const char **text, size_t key_length, struct parameters *read)
{
    const size_t key = find_parameter(*text, key_length);
    if (key == PARAMETER_COUNT)
        return "is none of width, poly, init, refin, refout, xorout, check, residue and name";
    if ((*text)[key_length] != '=')
        return "needs '=' and a value";
    if (read->given[key])
        return "is given twice";
    read->given[key] = true;

    const char *value = *text + key_length + 1;
    const char *quote = *value == '"' ? strchr(value + 1, '"') : NULL;
    const size_t length = quote ? (size_t)(quote + 1 - value) : strcspn(value, SEPARATORS);
    *text = value + length;

    if (key == POLY)
        read->poly_text = value;
    if (key == NAME)
        return NULL;
    if (key == REFIN || key == REFOUT)
        return read_boolean(value, length, &read->values[key]);
    return read_number(value, length, &read->values[key]);
}

static enum crc_status blame(struct crc_parse_error *error, size_t key, const char *problem)
{
    *error = (struct crc_parse_error){
        .parameter = parameter_names[key],
        .parameter_length = strlen(parameter_names[key]),
        .problem = problem,
        .meant_poly = key == POLY ? error->meant_poly : 0,
    };
    return CRC_BAD_PARAMETER;
}

static enum crc_status validate(const struct parameters *read, struct crc_parse_error *error)
{
    for (size_t key = WIDTH; key <= POLY; key++)
        if (!read->given[key] && !read->has_base)
            return blame(error, key, "is required");
    if (read->values[WIDTH] == 0)
        return blame(error, WIDTH, "must be at least 1");
    for (size_t key = POLY; key <= RESIDUE; key++)
        if (read->values[key] >> (read->values[WIDTH] - 1) > 1)
            return blame(error, key, "has more bits than the width");
    return CRC_OK;
}

/* It works on the text, since the leading term of a 64-bit poly does not fit a number. */
static uint64_t without_leading_term(const struct parameters *read)
{
    const char *text = read->poly_text;
    const uint64_t width = read->values[WIDTH];
    if (text && strncasecmp(text, "0x1", 3) == 0 && strspn(text + 3, HEX_DIGITS) == 16)
        return strtoull(text + 3, NULL, 16);
    return width > 0 && width < 64 && read->values[POLY] >> width == 1
               ? read->values[POLY] ^ UINT64_C(1) << width
               : 0;
}

enum crc_status crc_model_parse(const char *text, struct crc_model *model,
                                struct crc_parse_error *error)
{
    struct parameters read = {0};
    *error = (struct crc_parse_error){0};
    text += strspn(text, SEPARATORS);
    const enum crc_status naming = read_base(&text, &read, error);
    if (naming != CRC_OK)
        return naming;
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS)) {
        error->parameter = text;
        error->parameter_length = strcspn(text, "=" SEPARATORS);
        error->problem = read_parameter(&text, error->parameter_length, &read);
        error->meant_poly = without_leading_term(&read);
        if (error->problem)
            return CRC_BAD_PARAMETER;
        if (read.values[WIDTH] > 64)
            return CRC_TOO_WIDE;
    }
    if (validate(&read, error) != CRC_OK)
        return CRC_BAD_PARAMETER;

    *model = (struct crc_model){
        .width = (unsigned)read.values[WIDTH],
        .refin = read.values[REFIN],
        .refout = read.values[read.given[REFOUT] || read.has_base ? REFOUT : REFIN],
        .poly = read.values[POLY],
        .init = read.values[INIT],
        .xorout = read.values[XOROUT],
        .aliases = "",
    };

    struct crc_engine engine;
    const enum crc_status status = crc_engine_init(&engine, model, NULL);
    if (status != CRC_OK)
        return status;
    model->check = crc_compute(&engine, "123456789", 9);
    return read.given[CHECK] && read.values[CHECK] != model->check ? CRC_WRONG_CHECK : CRC_OK;
}
