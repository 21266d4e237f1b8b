/* --combine: joins the CRCs of pieces. */
#include "config.h"

#include "cli/sources/combine.h"

#include "base/error.h"
#include "cli/output/output.h"
#include "cli/sources/inputs.h"
#include "list/text.h"

struct combination {
    struct run *run;
    const struct engine_list *engines;
    struct sums whole;
    struct parser parser;
    bool had_source, had_piece;
    bool algorithm_is_open; /* the engines are only candidates, so a tag may choose */

    /* Of the source that is being read. */
    const char *name;
    struct text text;
    uint64_t pieces;
    bool had_name, failed;
};

/* Returns whether the model is, or can become, the only one. */
static bool choose_model(struct combination *combination, const struct crc_model *model)
{
    const struct engine_list *engines = combination->engines;
    size_t index = 0;
    while (index < engines->count && !models_equal(&engines->each[index]->model, model))
        index++;
    const bool is_candidate = index < engines->count;
    if (!is_candidate && (!combination->algorithm_is_open || combination->had_piece ||
                          model->width != engines->each[0]->model.width))
        return false;
    combination->engines = run_engines(combination->run, model);
    combination->algorithm_is_open = false;
    combination->whole.crcs[0] = is_candidate ? combination->whole.crcs[index]
                                              : crc_compute(combination->engines->each[0], "", 0);
    return true;
}

/* These two return what is wrong, or NULL. */

static const char *read_piece(struct combination *combination, struct text_line line,
                              struct value *piece)
{
    static const char malformed[] =
        "the line is not CRC:BYTES, as --with-size prints it for this algorithm";
    struct entry entry;
    if (line.is_damaged)
        return malformed;
    if (parse_line(&combination->parser, LAYOUT_TAGGED, line.text, &entry)) {
        if (!choose_model(combination, entry.expected.model))
            return "the tag names another algorithm than -a or the earlier lines";
        *piece = entry.expected.value;
    } else {
        const char *text = line.text + strspn(line.text, BLANKS "\\");
        const size_t size = strcspn(text, BLANKS);
        if (!value_read(span_at(text, size), combination->engines->each[0]->model.width,
                        combination->parser.little_endian, VALUE_IN_LIST, piece) ||
            piece->dropped_zeros > 3)
            return malformed;
        if (!text[size] && line.is_unterminated && combination->had_name)
            return "the last line seems to have been cut short, so its size may be wrong";
        combination->had_name |= text[size] != '\0';
    }
    if (piece->parts > 0)
        return "a composite cannot be combined";
    return piece->has_size ? NULL : malformed;
}

static const char *add_piece(struct combination *combination, const struct value *piece)
{
    const struct engine_list *engines = combination->engines;
    struct sums *whole = &combination->whole;
    if (piece->size == 0 && piece->crc != crc_compute(engines->each[0], "", 0))
        return "the size is 0, but the CRC is not that of an empty piece";
    if (__builtin_add_overflow(whole->size, piece->size, &whole->size))
        return "the total size does not fit 64 bits";
    for (size_t i = 0; i < engines->count; i++)
        whole->crcs[i] = crc_combine(engines->each[i], whole->crcs[i], piece->crc, piece->size);
    combination->pieces++;
    combination->had_piece = true;
    return NULL;
}

/* Only a source's first problem is reported. */
static void fail(struct combination *combination, uint64_t line, const char *problem)
{
    if (problem && !combination->failed)
        run_line_error(combination->run, combination->name, line, "%s", problem);
    combination->failed |= problem != NULL;
}

static void take_line(void *context, struct text_line line)
{
    struct combination *combination = context;
    if (*line.text == '#' && !strpbrk(line.text, "\r\n"))
        return;
    struct value piece;
    const char *problem = read_piece(combination, line, &piece);
    fail(combination, line.number, problem ? problem : add_piece(combination, &piece));
}

static int take_block(void *context, struct span block)
{
    struct combination *combination = context;
    const enum text_status status = text_feed(&combination->text, block);
    fail(combination, combination->text.count + 1, text_status_text(status));
    /* A source without a line means that a piece went missing in a pipeline. */
    if (block.size == 0 && combination->pieces == 0)
        fail(combination, 0, "no line to combine");
    return combination->failed ? ERROR_STOPPED : 0;
}

static void take_source(void *context, const struct source *source)
{
    struct combination *combination = context;
    combination->had_source = true;
    combination->name = source->name;
    combination->text =
        text_start(take_line, combination, combination->run->settings->format.line_end == '\0');
    combination->pieces = 0;
    combination->had_name = combination->failed = false;
    stream_source(combination->run, &combination->run->read, source,
                  stage_of(take_block, combination));
    text_free(&combination->text);
}

void combine_sources(struct run *run, const struct engine_list *engines,
                     const struct job_handler *handler)
{
    const struct settings *settings = run->settings;
    struct combination combination = {
        .run = run,
        .engines = engines,
        .parser.little_endian = settings->format.little_endian,
        .algorithm_is_open = settings->mode == MODE_EXPECT && !settings->verify.expected.model,
    };
    sums_start(&combination.whole, engines);
    for_each_source(run, take_source, &combination);
    parser_free(&combination.parser);

    if (!combination.had_source && verdicts_failures(&run->counts) == 0)
        run_error(run, "no line to combine");
    if (verdicts_failures(&run->counts) == 0)
        handler->report(handler->context,
                        &(struct job){.source = {.name = "-"},
                                      .engines = combination.engines,
                                      .handler = handler},
                        &(struct result){.sums = combination.whole});
    sums_free(&combination.whole);
}
