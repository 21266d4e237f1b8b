#include "config.h"

#include "cli/options/algorithm.h"

#include "cli/output/output.h"
#include "cli/output/quote.h"

#include <inttypes.h>
#include <stdlib.h>

static _Noreturn void refuse_width(const char *text)
{
    fatal("algorithm %s is wider than 64 bits, which is the limit", always_quoted(text));
}

static const struct crc_model *custom_model(const char *text)
{
    static struct crc_model model;
    struct crc_parse_error error;
    const enum crc_status status = crc_model_parse(text, &model, &error);
    if (status == CRC_OK)
        return &model;
    if (status == CRC_TOO_WIDE)
        refuse_width(text);
    if (status == CRC_WRONG_CHECK)
        fatal("custom CRC: check= is wrong; these parameters give check=0x%0*" PRIx64,
              (int)value_hex_digits(model.width), model.check);
    fatal("custom CRC: %s %s", span_quoted((struct span){error.parameter, error.parameter_length}),
          error.problem);
}

static _Noreturn void refuse_name(const char *name)
{
    const struct crc_model *suggestions[CRC_MAX_SUGGESTIONS + 1];
    const enum crc_status status = crc_model_suggest(name, suggestions);
    if (status == CRC_TOO_WIDE)
        refuse_width(name);

    static struct buffer advice;
    for (size_t i = 0; suggestions[i]; i++) {
        if (i == 0)
            buffer_add_string(&advice, "did you mean ");
        else
            buffer_add_string(&advice, suggestions[i + 1] ? ", " : " or ");
        buffer_add_string(&advice, suggestions[i]->name);
    }
    buffer_add_string(&advice, suggestions[0] ? "?" : "--list-algorithms shows them all");
    const char *text = allocated(buffer_string(&advice));
    if (status == CRC_AMBIGUOUS_NAME)
        fatal("algorithm %s means different CRCs in different tools; %s", always_quoted(name),
              text);
    fatal("unknown algorithm %s; %s", always_quoted(name), text);
}

const struct crc_model *model_from_text(const char *text)
{
    if (strchr(text, '='))
        return custom_model(text);
    const struct crc_model *model = crc_model_find(text);
    if (!model)
        refuse_name(text);
    return model;
}

const char *model_title(const struct crc_model *model)
{
    return model->name ? model->name : "the custom CRC";
}

static _Noreturn void refuse_kernel(const char *kernel, const struct crc_model *model)
{
    static struct buffer names;
    struct crc_kernel_report report;
    for (size_t i = 0; crc_kernel_describe(i, model, &report); i++) {
        if (strcmp(report.name, kernel) == 0)
            fatal("kernel %s cannot be used for %s: %s", kernel, model_title(model), report.reason);
        buffer_add_string(&names, ", ");
        buffer_add_string(&names, report.name);
    }
    const char *text = allocated(buffer_string(&names));
    fatal("unknown kernel %s; the choices are auto%s", always_quoted(kernel), text);
}

static struct kept {
    struct kept *next;
    const struct crc_model *model, *partner; /* a pair has both */
    bool is_usable;
    struct crc_engine engine;
} * all_kept;

static struct kept *find_kept(const struct crc_model *model, const struct crc_model *partner)
{
    struct kept *kept = all_kept;
    while (kept && (kept->model != model || kept->partner != partner))
        kept = kept->next;
    if (kept)
        return kept;
    kept = allocated(malloc(sizeof *kept));
    kept->next = all_kept;
    kept->model = model;
    kept->partner = partner;
    kept->is_usable = false;
    return all_kept = kept;
}

const struct crc_engine *engine_for(const struct options *options, const struct crc_model *model)
{
    struct kept *kept = find_kept(model, NULL);
    if (kept->is_usable)
        return &kept->engine;
    if (crc_engine_init(&kept->engine, model, options->kernel) != CRC_OK)
        refuse_kernel(options->kernel, model);
    kept->is_usable = true;
    if (given(options, OPTION_DEBUG))
        message("%s: using the %s kernel", model_title(model), kept->engine.kernel);
    return &kept->engine;
}

struct engines engines_for(const struct options *options, const struct crc_model *first,
                           const struct crc_model *second)
{
    struct engines engines = {{engine_for(options, first)}, 1};
    if (!second)
        return engines;
    engines.each[engines.count++] = engine_for(options, second);
    struct kept *pair = find_kept(first, second);
    pair->is_usable = pair->is_usable || crc_pair_init(&pair->engine, engines.each);
    engines.pair = pair->is_usable ? &pair->engine : NULL;
    return engines;
}
