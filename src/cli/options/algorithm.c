/* Reads the argument of -a, and explains what is wrong with it. */
#include "config.h"

#include "cli/options/algorithm.h"

#include "base/sizes.h"
#include "cli/options/arguments.h"
#include "cli/output/quote.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

static bool refuse_width(const char *text, struct buffer *messages)
{
    return refuse(messages, "algorithm %s is wider than 64 bits, which is the limit",
                  always_quoted(text));
}

static bool is_catalogued(unsigned width, uint64_t poly)
{
    for (size_t i = 0; i < crc_catalogue_size; i++)
        if (crc_catalogue[i].width == width && crc_catalogue[i].poly == poly)
            return true;
    return false;
}

/* The catalogue's name for the model with that other polynomial, or NULL. */
static const char *name_with_poly(struct crc_model model, uint64_t poly)
{
    model.poly = poly;
    for (size_t i = 0; i < crc_catalogue_size; i++)
        if (models_equal(&crc_catalogue[i], &model))
            return crc_catalogue[i].name;
    return NULL;
}

/* Data sheets and source code write one polynomial in several ways. */
static void remark_on_poly(const struct crc_model *model, struct buffer *messages)
{
    const unsigned width = model->width;
    const struct {
        uint64_t poly;
        const char *form;
    } forms[] = {
        {crc_reflect(model->poly, width), "the reversed form"},
        {model->poly >> (width - 1) ? (model->poly << 1 | 1) & crc_mask(width) : 0,
         "Koopman's form"},
        {number_change_base(model->poly, 10, 16), "the digits, read as decimal,"},
    };
    for (size_t i = 0; i < COUNT_OF(forms) && !is_catalogued(width, model->poly); i++) {
        const char *name = name_with_poly(*model, forms[i].poly);
        if (is_catalogued(width, forms[i].poly))
            add_remark(
                messages,
                "custom CRC: no catalogue CRC has this poly, but it is %s of poly=0x%0*" PRIx64
                "%s%s",
                forms[i].form, (int)value_hex_digits(width), forms[i].poly, name ? ", as in " : "",
                name ? name : "");
    }
}

static bool refuse_name(const char *name, struct buffer *messages)
{
    if (strcasecmp(name, "md5") == 0 || strncasecmp(name, "sha", 3) == 0)
        return refuse(messages,
                      "%s is not a CRC; md5sum, sha256sum and cksum -a compute such digests",
                      always_quoted(name));
    if (strcasecmp(name, "crc") == 0)
        return refuse(messages, "for cksum's algorithm 'crc', give --cksum");
    const struct crc_model *suggestions[CRC_MAX_SUGGESTIONS + 1];
    const enum crc_status status = crc_model_suggest(name, suggestions);
    if (status == CRC_TOO_WIDE)
        return refuse_width(name, messages);
    if (status == CRC_AMBIGUOUS_NAME)
        refuse(messages, "algorithm %s means different CRCs in different tools; ",
               always_quoted(name));
    else
        refuse(messages, "unknown algorithm %s; ", always_quoted(name));
    for (size_t i = 0; suggestions[i]; i++) {
        const char *separator = suggestions[i + 1] ? ", " : " or ";
        refuse(messages, "%s%s", i == 0 ? "did you mean " : separator, suggestions[i]->name);
    }
    return refuse(messages, suggestions[0] ? "?" : "--list-algorithms shows them all");
}

static bool read_custom(const char *text, struct crc_model *model, struct buffer *messages)
{
    struct crc_parse_error cause;
    const enum crc_status status = crc_model_parse(text, model, &cause);
    if (status == CRC_TOO_WIDE)
        return refuse_width(text, messages);
    if (status == CRC_UNKNOWN_NAME || status == CRC_AMBIGUOUS_NAME) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)cause.parameter_length, cause.parameter);
        return refuse_name(name, messages);
    }
    if (status == CRC_WRONG_CHECK)
        return refuse(messages,
                      "custom CRC: check= is wrong; these parameters give check=0x%0*" PRIx64,
                      (int)value_hex_digits(model->width), model->check);
    if (status == CRC_OK) {
        remark_on_poly(model, messages);
        if (model->refin != model->refout && strcasestr(text, "refin") &&
            !strcasestr(text, "refout"))
            add_remark(messages,
                       "custom CRC: refin is changed, but refout stays %s; few CRCs have one "
                       "reflection without the other",
                       model->refout ? "true" : "false");
        return true;
    }
    refuse(messages, "custom CRC: %s %s",
           span_quoted(span_at(cause.parameter, cause.parameter_length)), cause.problem);
    if (cause.meant_poly)
        refuse(messages, "; without its leading term it is poly=0x%" PRIx64, cause.meant_poly);
    return false;
}

static bool read_names(const char *text, struct settings *settings, struct buffer *messages)
{
    struct buffer name = {0};
    bool ok = true;
    for (bool is_last = false; ok && !is_last; text += name.size + 1) {
        buffer_set(&name, span_at(text, strcspn(text, ",")));
        is_last = !text[name.size];
        if (settings->model_count == MAX_ENGINES)
            ok = refuse(messages, "--algorithm takes at most %d names", MAX_ENGINES);
        if (ok && !(settings->models[settings->model_count++] = crc_model_find(name.data)))
            ok = refuse_name(name.data, messages);
    }
    buffer_free(&name);
    return ok;
}

/* Punctuation means nothing within a name, so the whole text is tried first. */
bool algorithm_read(const char *text, struct settings *settings, struct buffer *messages)
{
    const bool is_custom = strchr(text, '=');
    settings->models[0] = is_custom ? &settings->custom_model : crc_model_find(text);
    settings->model_count = settings->models[0] ? 1 : 0;
    const bool ok = is_custom ? read_custom(text, &settings->custom_model, messages)
                              : settings->model_count > 0 || read_names(text, settings, messages);
    settings->model = settings->models[0];
    return ok;
}
