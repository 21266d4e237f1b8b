#include "config.h"

#include "cli/options/algorithm.h"

#include "cli/options/arguments.h"
#include "cli/output/quote.h"

#include <inttypes.h>

static bool refuse_width(const char *text, struct buffer *error)
{
    return refuse(error, "algorithm %s is wider than 64 bits, which is the limit",
                  always_quoted(text));
}

static bool read_custom(const char *text, struct crc_model *model, struct buffer *error)
{
    struct crc_parse_error cause;
    const enum crc_status status = crc_model_parse(text, model, &cause);
    if (status == CRC_TOO_WIDE)
        return refuse_width(text, error);
    if (status == CRC_WRONG_CHECK)
        return refuse(error,
                      "custom CRC: check= is wrong; these parameters give check=0x%0*" PRIx64,
                      (int)value_hex_digits(model->width), model->check);
    return status == CRC_OK ||
           refuse(error, "custom CRC: %s %s",
                  span_quoted((struct span){cause.parameter, cause.parameter_length}),
                  cause.problem);
}

static bool refuse_name(const char *name, struct buffer *error)
{
    const struct crc_model *suggestions[CRC_MAX_SUGGESTIONS + 1];
    const enum crc_status status = crc_model_suggest(name, suggestions);
    if (status == CRC_TOO_WIDE)
        return refuse_width(name, error);
    if (status == CRC_AMBIGUOUS_NAME)
        refuse(error, "algorithm %s means different CRCs in different tools; ",
               always_quoted(name));
    else
        refuse(error, "unknown algorithm %s; ", always_quoted(name));
    for (size_t i = 0; suggestions[i]; i++) {
        const char *separator = suggestions[i + 1] ? ", " : " or ";
        refuse(error, "%s%s", i == 0 ? "did you mean " : separator, suggestions[i]->name);
    }
    return refuse(error, suggestions[0] ? "?" : "--list-algorithms shows them all");
}

const struct crc_model *algorithm_read(const char *text, struct crc_model *custom,
                                       struct buffer *error)
{
    if (strchr(text, '='))
        return read_custom(text, custom, error) ? custom : NULL;
    const struct crc_model *model = crc_model_find(text);
    if (!model)
        refuse_name(text, error);
    return model;
}
