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

/* Each read_ function that returns a string returns NULL, or else what is wrong. */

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
    size_t which = 0;
    while (which < PARAMETER_COUNT && !is_word(text, length, parameter_names[which]))
        which++;
    return which;
}

/* Reads the name that stands before the first "parameter=", if any does, and moves past it. */
static enum crc_status read_base(const char **text, struct parameters *parsed,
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
    parsed->has_base = true;
    parsed->values[WIDTH] = base->width;
    parsed->values[POLY] = base->poly;
    parsed->values[INIT] = base->init;
    parsed->values[XOROUT] = base->xorout;
    parsed->values[REFIN] = base->refin;
    parsed->values[REFOUT] = base->refout;
    *text += length;
    return CRC_OK;
}

/* Reads the "parameter=value" at *text and moves past it. */
static const char *read_parameter(const char **text, size_t name_length, struct parameters *parsed)
{
    const size_t which = find_parameter(*text, name_length);
    if (which == PARAMETER_COUNT)
        return "is none of width, poly, init, refin, refout, xorout, check, residue and name";
    if ((*text)[name_length] != '=')
        return "needs '=' and a value";
    if (parsed->given[which])
        return "is given twice";
    parsed->given[which] = true;

    const char *value = *text + name_length + 1;
    const char *quote = *value == '"' ? strchr(value + 1, '"') : NULL;
    const size_t length = quote ? (size_t)(quote + 1 - value) : strcspn(value, SEPARATORS);
    *text = value + length;

    if (which == POLY)
        parsed->poly_text = value;
    if (which == NAME)
        return NULL;
    if (which == REFIN || which == REFOUT)
        return read_boolean(value, length, &parsed->values[which]);
    return read_number(value, length, &parsed->values[which]);
}

static enum crc_status bad_parameter(struct crc_parse_error *error, size_t which,
                                     const char *problem)
{
    *error = (struct crc_parse_error){
        .parameter = parameter_names[which],
        .parameter_length = strlen(parameter_names[which]),
        .problem = problem,
        .meant_poly = which == POLY ? error->meant_poly : 0,
    };
    return CRC_BAD_PARAMETER;
}

static enum crc_status validate(const struct parameters *parsed, struct crc_parse_error *error)
{
    for (size_t which = WIDTH; which <= POLY; which++)
        if (!parsed->given[which] && !parsed->has_base)
            return bad_parameter(error, which, "is required");
    if (parsed->values[WIDTH] == 0)
        return bad_parameter(error, WIDTH, "must be at least 1");
    for (size_t which = POLY; which <= RESIDUE; which++)
        if (parsed->values[which] >> (parsed->values[WIDTH] - 1) > 1)
            return bad_parameter(error, which, "has more bits than the width");
    return CRC_OK;
}

/*
 * If the poly was given with its x^width term, returns it without that term, and otherwise 0. A
 * 64-bit poly with that term overflows a number, so it is recognised by its text.
 */
static uint64_t without_leading_term(const struct parameters *parsed)
{
    const char *text = parsed->poly_text;
    const uint64_t width = parsed->values[WIDTH];
    if (text && strncasecmp(text, "0x1", 3) == 0 && strspn(text + 3, HEX_DIGITS) == 16)
        return strtoull(text + 3, NULL, 16);
    if (width > 0 && width < 64 && parsed->values[POLY] >> width == 1)
        return parsed->values[POLY] & crc_mask((unsigned)width);
    return 0;
}

enum crc_status crc_model_parse(const char *text, struct crc_model *model,
                                struct crc_parse_error *error)
{
    struct parameters parsed = {0};
    *error = (struct crc_parse_error){0};
    text += strspn(text, SEPARATORS);
    const enum crc_status naming = read_base(&text, &parsed, error);
    if (naming != CRC_OK)
        return naming;
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS)) {
        error->parameter = text;
        error->parameter_length = strcspn(text, "=" SEPARATORS);
        error->problem = read_parameter(&text, error->parameter_length, &parsed);
        error->meant_poly = without_leading_term(&parsed);
        if (error->problem)
            return CRC_BAD_PARAMETER;
        if (parsed.values[WIDTH] > 64)
            return CRC_TOO_WIDE;
    }
    if (validate(&parsed, error) != CRC_OK)
        return CRC_BAD_PARAMETER;

    *model = (struct crc_model){
        .width = (unsigned)parsed.values[WIDTH],
        .refin = parsed.values[REFIN],
        .refout = parsed.values[parsed.given[REFOUT] || parsed.has_base ? REFOUT : REFIN],
        .poly = parsed.values[POLY],
        .init = parsed.values[INIT],
        .xorout = parsed.values[XOROUT],
        .aliases = "",
    };

    struct crc_engine engine;
    const enum crc_status status = crc_engine_init(&engine, model, NULL);
    if (status != CRC_OK)
        return status;
    model->check = crc_compute(&engine, "123456789", 9);
    return parsed.given[CHECK] && parsed.values[CHECK] != model->check ? CRC_WRONG_CHECK : CRC_OK;
}
