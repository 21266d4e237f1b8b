/* The default mode: a line for each input. */
#include "config.h"

#include "cli/modes/sum.h"

#include "cli/modes/combine.h"
#include "cli/modes/modes.h"
#include "cli/options/algorithm.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"

struct sum {
    struct run run;
    struct format format;
};

static enum layout layout_for(const struct options *options)
{
    if (given(options, OPTION_SFV))
        return LAYOUT_SFV;
    if (given(options, OPTION_CKSUM))
        return LAYOUT_DECIMAL;
    return given(options, OPTION_TAG) ? LAYOUT_TAGGED : LAYOUT_DIGEST_FIRST;
}

struct format format_for(const struct options *options)
{
    const bool escapes =
        !(options->given & (ONLY(ZERO) | ONLY(SFV) | ONLY(CKSUM) | ONLY(LINES) | ONLY(KEYSLOT)));
    const bool as_cksum_on_stdin =
        given(options, OPTION_CKSUM) && options->input_is_unnamed && !given(options, OPTION_LINES);
    return (struct format){
        .layout = layout_for(options),
        .engine = engine_for(options, options->model),
        .base64 = given(options, OPTION_BASE64),
        .raw = given(options, OPTION_RAW),
        .slot = given(options, OPTION_KEYSLOT),
        .with_size = given(options, OPTION_WITH_SIZE),
        .no_names = options->given & (ONLY(NO_NAMES) | ONLY(RAW)) || as_cksum_on_stdin,
        .binary_mark = given(options, OPTION_BINARY),
        .escaping = output_escaping(escapes ? ESCAPE_LINE_ENDS : ESCAPE_NOTHING),
        .line_end = given(options, OPTION_ZERO) ? '\0' : '\n',
    };
}

static void report(void *context, const struct job *job, const struct result *result,
                   const void *note)
{
    (void)note;
    struct sum *sum = context;
    if (result->error) {
        run_fail_job(&sum->run, job->name, result->error);
        return;
    }
    const struct span name = span_of(job->name);
    const char *objection = sum->format.layout == LAYOUT_SFV ? format_sfv_objection(name) : NULL;
    if (objection) {
        message("%s: an SFV cannot hold a name that %s", quoted(job->name), objection);
        sum->run.ok = false;
        return;
    }
    struct buffer *out = output_begin();
    const size_t start = out->size;
    format_line(out, &sum->format, result->parts > 0 ? result->composites[0] : result->values[0],
                result->parts, result->size, name);
    const bool checkable = out->size - start <= LIST_LINE_LIMIT + 1 || job->origin == JOB_LITERAL;
    output_end();
    if (!checkable) {
        message("%s: its line is longer than the 65,536 bytes that --check reads",
                quoted(job->name));
        sum->run.ok = false;
    }
}

bool run_sum(const struct options *options)
{
    struct sum sum = {.format = format_for(options)};
    run_start(&sum.run, options, (struct reporter){report, .context = &sum});
    submit_inputs_or_pieces(&sum.run, engines_for(options, options->model, NULL));
    return run_finish(&sum.run);
}
