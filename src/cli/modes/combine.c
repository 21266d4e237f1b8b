#include "config.h"

#include "cli/modes/combine.h"

#include "cli/inputs.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "list/text.h"

#include <inttypes.h>

struct combination {
    struct run run;
    struct engines engines;
    struct result whole;
    struct parser parser;
    bool had_input;

    /* Of the input that is being read. */
    struct text text;
    uint64_t pieces;
    const char *problem;
    uint64_t problem_line;
};

/* These two return what is wrong, or NULL. */

static const char *read_piece(struct combination *combination, const char *line,
                              struct value *piece)
{
    static const char malformed[] =
        "the line is not CRC:BYTES, as --with-size prints it for this algorithm";
    const struct crc_model *model = &combination->engines.each[0]->model;
    struct entry entry;
    if (!line)
        return malformed;
    if (parse_line(&combination->parser, LAYOUT_TAGGED, line, &entry)) {
        if (!model->name || strcmp(entry.expected.model->name, model->name) != 0)
            return "the tag names another algorithm than -a";
        *piece = entry.expected.value;
    } else {
        line += strspn(line, BLANKS "\\");
        if (!value_read((struct span){line, strcspn(line, BLANKS)}, model->width, VALUE_IN_LIST,
                        piece))
            return malformed;
    }
    if (piece->parts > 0)
        return "a composite cannot be combined";
    return piece->has_size ? NULL : malformed;
}

static const char *add_piece(struct combination *combination, const struct value *piece)
{
    struct result *whole = &combination->whole;
    if (piece->size == 0 && piece->crc != crc_compute(combination->engines.each[0], "", 0))
        return "no empty piece has this CRC";
    if (__builtin_add_overflow(whole->size, piece->size, &whole->size))
        return "the total size does not fit 64 bits";
    for (size_t i = 0; i < combination->engines.count; i++)
        whole->values[i] =
            crc_combine(combination->engines.each[i], whole->values[i], piece->crc, piece->size);
    combination->pieces++;
    return NULL;
}

static void take_line(void *context, uint64_t number, const char *line)
{
    struct combination *combination = context;
    if (combination->problem || (line && *line == '#'))
        return;
    struct value piece;
    combination->problem = read_piece(combination, line, &piece);
    if (!combination->problem)
        combination->problem = add_piece(combination, &piece);
    combination->problem_line = number;
}

static bool take_block(void *context, struct span block)
{
    struct combination *combination = context;
    const enum text_status status = text_feed(&combination->text, block);
    if (status != TEXT_OK && !combination->problem) {
        combination->problem = text_status_text(status);
        combination->problem_line = combination->text.count + 1;
    }
    return !combination->problem;
}

static void start_input(struct combination *combination, const struct options *options)
{
    combination->text = text_start(take_line, combination, given(options, OPTION_ZERO));
    combination->pieces = 0;
    combination->problem = NULL;
}

/* An input without a line is a piece that was lost on the way. */
static void end_input(void *context, const struct job *job, const struct result *result,
                      const void *note)
{
    (void)note;
    struct combination *combination = context;
    if (!result->error)
        take_block(combination, span_of(""));
    if (combination->problem)
        message("%s:%" PRIu64 ": %s", quoted(job->name), combination->problem_line,
                combination->problem);
    else if (result->error)
        run_fail_job(&combination->run, job->name, result->error);
    else if (combination->pieces == 0)
        message("%s: no line to combine", quoted(job->name));
    combination->run.ok &= !combination->problem && combination->pieces > 0;
    combination->had_input = true;
    text_free(&combination->text);
    start_input(combination, combination->run.options);
}

void submit_inputs_or_pieces(struct run *run, struct engines engines)
{
    if (!given(run->options, OPTION_COMBINE)) {
        submit_inputs(run, engines);
        return;
    }
    struct combination combination = {.engines = engines};
    for (size_t i = 0; i < engines.count; i++)
        combination.whole.values[i] = crc_compute(engines.each[i], "", 0);
    start_input(&combination, run->options);
    const struct sink sink = {take_block, &combination};
    run_start(&combination.run, run->options,
              (struct reporter){end_input, .context = &combination});
    combination.run.sink = &sink;
    submit_inputs(&combination.run, (struct engines){0});
    run->ok = run_finish(&combination.run);
    parser_free(&combination.parser);

    if (run->ok && !combination.had_input)
        fatal("no line to combine");
    if (run->ok)
        run->reporter.report(run->reporter.context, &(struct job){"-", .engines = engines},
                             &combination.whole, NULL);
}
