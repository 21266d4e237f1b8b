#include "config.h"

#include "cli/modes/combine.h"

#include "base/error.h"
#include "cli/modes/inputs.h"
#include "list/text.h"

struct combination {
    struct run *run;
    const struct engine_list *engines;
    struct sums whole;
    struct parser parser;
    bool had_source;

    /* Of the source that is being read. */
    const char *name;
    struct text text;
    uint64_t pieces;
    bool failed;
};

/* These two return what is wrong, or NULL. */

static const char *read_piece(struct combination *combination, const char *line,
                              struct value *piece)
{
    static const char malformed[] =
        "the line is not CRC:BYTES, as --with-size prints it for this algorithm";
    const struct crc_model *model = &combination->engines->each[0]->model;
    struct entry entry;
    if (!line)
        return malformed;
    if (parse_line(&combination->parser, LAYOUT_TAGGED, line, &entry)) {
        if (entry.expected.model->name != model->name)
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
    const struct engine_list *engines = combination->engines;
    struct sums *whole = &combination->whole;
    if (piece->size == 0 && piece->crc != crc_compute(engines->each[0], "", 0))
        return "no empty piece has this CRC";
    if (__builtin_add_overflow(whole->size, piece->size, &whole->size))
        return "the total size does not fit 64 bits";
    for (size_t i = 0; i < engines->count; i++)
        whole->crcs[i] = crc_combine(engines->each[i], whole->crcs[i], piece->crc, piece->size);
    combination->pieces++;
    return NULL;
}

/* Only a source's first problem is reported. */
static void fail(struct combination *combination, uint64_t line, const char *problem)
{
    if (problem && !combination->failed)
        run_error(combination->run, combination->name, line, "%s", problem);
    combination->failed |= problem != NULL;
}

static void take_line(void *context, uint64_t number, const char *line)
{
    struct combination *combination = context;
    if (line && *line == '#')
        return;
    struct value piece;
    const char *problem = read_piece(combination, line, &piece);
    fail(combination, number, problem ? problem : add_piece(combination, &piece));
}

static int take_block(void *context, struct span block)
{
    struct combination *combination = context;
    const enum text_status status = text_feed(&combination->text, block);
    fail(combination, combination->text.count + 1, text_status_text(status));
    /* A source without a line is a piece that was lost on the way. */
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
    combination->failed = false;
    stream_source(combination->run, source, (struct stage){take_block, combination});
    text_free(&combination->text);
}

void combine_sources(struct run *run, const struct engine_list *engines,
                     const struct job_handler *handler)
{
    struct combination combination = {run, engines};
    for (size_t i = 0; i < engines->count; i++)
        combination.whole.crcs[i] = crc_compute(engines->each[i], "", 0);
    for_each_source(run, take_source, &combination);
    parser_free(&combination.parser);

    if (verdicts_failures(&run->counts) > 0)
        return;
    if (combination.had_source)
        handler->report(handler->context, &(struct job){{"-"}, engines, handler},
                        &(struct result){.sums = combination.whole});
    else
        run_error(run, NULL, 0, "no line to combine");
}
