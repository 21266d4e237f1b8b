#include "config.h"

#include "cli/modes/mismatch.h"

#include "base/sizes.h"
#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "read/read_ahead.h"
#include "read/stream.h"
#include "verify/candidates.h"

#include <inttypes.h>

enum {
    MOST_TO_REREAD = 64 * MEBIBYTE, /* so that a hint takes well under a second */
    SMALLEST_S3_PART = 5 * MEBIBYTE,
};

static void show_values(const struct value *expected, const struct job *job,
                        const struct sums *sums)
{
    struct buffer text = {0};
    value_add(&text, expected);
    for (size_t i = 0; i < job->engines->count; i++) {
        const struct value found = value_found(expected, job->engines, sums, i);
        buffer_printf(&text, "%s %s gives ", i == 0 ? ", but" : " and",
                      model_title(&job->engines->each[i]->model));
        value_add(&text, &found);
    }
    message("%s: expected %s", quoted(job->source.name), output_string(&text));
    buffer_free(&text);
}

static void hint_swapped(const char *name, const struct crc_model *model, const char *options)
{
    message("%s: hint: %s gives that value with its bytes swapped; give %s", quoted(name),
            model_title(model), options);
}

static void hint_if_decimal(const struct value *expected, const char *name,
                            const struct crc_engine *engine, uint64_t crc, uint64_t size)
{
    const struct crc_model *model = &engine->model;
    const uint64_t written =
        expected->little_endian ? crc_swap_bytes(expected->crc, expected->width) : expected->crc;
    const uint64_t decimal =
        expected->notation == NOTATION_HEX ? number_change_base(written, 16, 10) : 0;
    if (decimal > 0 && crc_bytes(model->width) == crc_bytes(expected->width) &&
        value_as_cksum(engine, crc, size) == decimal)
        message("%s: hint: those digits were read as hex; in decimal they are what %s gives, "
                "0x%0*" PRIx64,
                quoted(name), model_title(model), (int)value_hex_digits(model->width), crc);
}

/* These need no second reading, so a pipe gets them too. */
static void hint_from_result(const struct run *run, const struct value *expected,
                             const struct job *job, const struct sums *sums)
{
    const bool has_trailer = run->read.trailer_size > 0;
    const bool was_little =
        has_trailer ? run->settings->verify.trailer_is_little_endian : expected->little_endian;
    const char *remedy = was_little ? "--endian=big" : "--endian=little";
    for (size_t i = 0; i < job->engines->count; i++) {
        const struct crc_engine *engine = job->engines->each[i];
        const uint64_t crc = value_found(expected, job->engines, sums, i).crc;
        if (crc != expected->crc && crc_swap_bytes(crc, engine->model.width) == expected->crc)
            hint_swapped(job->source.name, &engine->model,
                         expected->notation == NOTATION_DECIMAL ? "it in hex, and --endian=little"
                                                                : remedy);
        else if (crc != expected->crc && !has_trailer)
            hint_if_decimal(expected, job->source.name, engine, crc, sums->size);
    }
}

static bool was_tried(const struct run *run, const struct job *job, const struct guess *guess)
{
    for (size_t i = 0; i < job->engines->count; i++)
        if (models_equal(&job->engines->each[i]->model, &guess->engine->model))
            return guess->word_size == run->read.word_size;
    return false;
}

/* The search of --identify, with this input as its one sample. NULL if that cannot be read again.
 */
static const struct identify *search(struct run *run, const struct job *job,
                                     const struct result *result)
{
    static struct identify identify;
    static struct engine_cache engines; /* the run's may be bound to a kernel, or announce each */
    const struct identify_config config = {run->settings->verify.expected_text,
                                           run->read.word_size};
    if (!job_rewind(job, result) ||
        (identify.guess_count == 0 && !identify_init(&identify, &engines, config)))
        return NULL;
    identify_reset(&identify);
    all_crcs_start(&identify.crcs);

    struct read_config quietly = run->read;
    quietly.tee.write = NULL;
    quietly.count_bytes = NULL;
    struct input input;
    int error = input_open(&input, &quietly, &job->source, AT_FDCWD, job->source.name, NULL);
    if (!error)
        error = read_ahead_start(&input);
    if (!error) {
        error = stream_read(&input, (struct stage){all_crcs_write, &identify.crcs},
                            pipeline_main_worker(run->pipeline)->scratch, BLOCK_SIZE);
        read_ahead_finish(&input);
    }
    input_close(&input);
    identify_add_sample(&identify, job->source.name);
    return error ? NULL : &identify;
}

static void hint_guess(const struct run *run, const struct value *expected, const char *name,
                       const struct guess *guess)
{
    const struct crc_model *model = &guess->engine->model;
    const bool is_swapped = model->width > 8 && guess->little_endian != expected->little_endian &&
                            guess->expected.notation != NOTATION_DECIMAL;
    /* Among the narrow CRCs, some would fit one damaged input in seven by chance. */
    const bool has_trailer = run->read.trailer_size > 0;
    if (model->width < 16 && (has_trailer || crc_bytes(model->width) != crc_bytes(expected->width)))
        return;
    if (has_trailer) {
        message("%s: hint: its trailer fits %s", quoted(name), hint_options(guess, NULL));
    } else if (is_swapped) {
        hint_swapped(name, model, hint_options(guess, NULL));
    } else {
        message("%s: hint: -a %s%s gives that value", quoted(name), model->name,
                guess->word_size != run->read.word_size ? " --swap=4" : "");
    }
}

static void hint_from_search(struct run *run, const struct value *expected, const struct job *job,
                             const struct result *result)
{
    const struct identify *identify = search(run, job, result);
    for (size_t i = 0; identify && i < identify->guess_count; i++) {
        const struct guess *guess = &identify->guesses[i];
        if (was_tried(run, job, guess))
            continue;
        if (identify_fits(identify, guess))
            hint_guess(run, expected, job->source.name, guess);
        else if (!identify->has_trailers && guess->view == 0 && !guess->little_endian &&
                 guess->has_crc)
            hint_if_decimal(expected, job->source.name, guess->engine, guess->crc,
                            result->sums.size);
    }
}

void mismatch_explain(struct run *run, const struct value *expected, const struct job *job,
                      const struct result *result)
{
    if (run->read.parts.keeps_prefixes && result->sums.part_count == 0) {
        message("%s: no part size in whole MiB gives that composite of %" PRIu64
                " parts; if you know the size, give --part-size",
                quoted(job->source.name), expected->parts);
        return;
    }
    show_values(expected, job, &result->sums);
    hint_from_result(run, expected, job, &result->sums);
    if (expected->notation == NOTATION_BASE64 && expected->width == 32 &&
        result->sums.size > SMALLEST_S3_PART && run->read.parts.size == 0 &&
        !run->settings->combine)
        message(
            "%s: hint: if it was uploaded to Amazon S3 in parts, give --part-size, or the value "
            "with its count of parts",
            quoted(job->source.name));
    if (expected->parts == 0 && result->sums.size <= MOST_TO_REREAD)
        hint_from_search(run, expected, job, result);
}
