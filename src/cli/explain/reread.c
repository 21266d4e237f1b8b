/* Reads a failed input again, for its other line ends and for every CRC of the catalogue. */
#include "config.h"

#include "cli/explain/reread.h"

#include "base/sizes.h"
#include "cli/output/commands.h"
#include "cli/output/hints.h"
#include "cli/output/quote.h"
#include "read/stages/line_ends.h"
#include "read/stream.h"
#include "verify/candidates.h"

#include <stdlib.h>

enum {
    LARGEST_REREAD = 64 * MEBIBYTE,
    MOST_REREAD = 80 * MEBIBYTE,   /* in a run; it takes well under a second */
    COST_OF_SEARCH = MEBIBYTE / 2, /* it takes as long as reading so much */
    /* One sample cannot show more than a plain guess for a CRC that is narrower than this. */
    NARROWEST_VARIED = 32,
    /* A narrower one must fill the bytes of the value, since a short number proves little. */
    NARROWEST_PADDED = 16,
};

struct rereader {
    struct search search;
    struct engine_cache engines; /* the run's may be bound to a kernel, or announce each */
    struct line_ends line_ends;
    struct buffer expected_text;
};

static struct rereader *rereader_of(struct explainer *explainer)
{
    if (!explainer->rereader) {
        struct rereader *rereader = xcalloc(1, sizeof *rereader);
        const struct search_config config = {.word_size = explainer->run->read.word_size};
        search_init(&rereader->search, &rereader->engines, config);
        explainer->rereader = rereader;
    }
    return explainer->rereader;
}

void rereader_free(struct rereader *rereader)
{
    if (!rereader)
        return;
    search_free(&rereader->search);
    engine_cache_free(&rereader->engines);
    buffer_free(&rereader->expected_text);
    free(rereader);
}

/* As it was written, since another CRC may have another width. NULL for a trailer. */
static const char *expected_text_of(const struct failure *failure, struct buffer *text)
{
    const struct settings *settings = failure->explainer->run->settings;
    if (settings->mode == MODE_EXPECT)
        return settings->verify.expected_text;
    struct value value = failure->verdict->expected;
    value.has_size = false;
    text->size = 0;
    if (value.notation == NOTATION_DECIMAL)
        buffer_add_string(text, "000000000"); /* so that it cannot be hex */
    value_add(text, &value);
    return buffer_string(text) + value.dropped_zeros;
}

static int take_block(void *context, struct span block)
{
    struct rereader *rereader = context;
    line_ends_write(&rereader->line_ends, block);
    return all_crcs_write(&rereader->search.crcs, block);
}

static bool read_again(struct failure *failure, struct rereader *rereader)
{
    struct run *run = failure->explainer->run;
    search_expect(&rereader->search, expected_text_of(failure, &rereader->expected_text));
    search_start(&rereader->search, NARROWEST_VARIED);
    all_crcs_start(&rereader->search.crcs);
    line_ends_start(&rereader->line_ends, &failure->engines);

    struct read_config quietly = run->read;
    quietly.tee.write = NULL;
    quietly.count_bytes = NULL;
    struct source source = failure->job->source;
    source.name = job_path(failure->job, failure->result);
    struct input input;
    int error = input_open(&input, &quietly, &source);
    if (!error)
        error = stream_read_ahead(&input, stage_of(take_block, rereader),
                                  pipeline_main_worker(run->pipeline)->scratch, BLOCK_SIZE);
    input_close(&input);
    search_add_sample(&rereader->search, source.name);
    return !error;
}

/* NULL if the input is gone, as a pipe's is, or is too much to read. */
static const struct rereader *reread(struct failure *failure)
{
    struct explainer *explainer = failure->explainer;
    if (failure->rereading == NOT_REREAD) {
        const uint64_t size = failure->verdict->size;
        const bool may_read = size <= LARGEST_REREAD &&
                              explainer->bytes_reread + size <= MOST_REREAD &&
                              job_rewind(failure->job, failure->result);
        explainer->bytes_reread += may_read ? size + COST_OF_SEARCH : 0;
        failure->rereading =
            may_read && read_again(failure, rereader_of(explainer)) ? REREAD : CANNOT_REREAD;
    }
    return failure->rereading == REREAD ? explainer->rereader : NULL;
}

bool explain_as_line_ends(struct failure *failure)
{
    const struct rereader *rereader = failure_takes_all_bytes(failure) ? reread(failure) : NULL;
    const struct value *expected = &failure->verdict->expected;
    for (enum line_end_form form = 0; rereader && form < LINE_END_FORM_COUNT; form++) {
        const struct sums *sums = &rereader->line_ends.sums[form];
        const int64_t growth = (int64_t)(sums->size - failure->verdict->size);
        if (growth == 0 || !failure_fits_size(failure, growth))
            continue;
        for (size_t i = 0; i < failure->engines.count; i++) {
            const struct value found = value_found(expected, &failure->engines, sums, i);
            if (!failure_may_try(failure, chance_of_bits(found.width)) ||
                found.crc != expected->crc)
                continue;
            failure_hint(
                failure,
                "its line ends have been converted, and it matches with %s; to see that: %s",
                form == ALL_LF ? "LF" : "CRLF",
                command_convert_and_check(failure->explainer->run->settings,
                                          form == ALL_LF ? "s/\\r\\n/\\n/" : "s/\\r?\\n/\\r\\n/",
                                          failure->verdict->path, &failure->engines.each[i]->model,
                                          sums->crcs[i]));
            return true;
        }
    }
    return false;
}

static bool was_tried(const struct failure *failure, const struct crc_model *model)
{
    for (size_t i = 0; i < failure->engines.count; i++)
        if (models_equal(&failure->engines.each[i]->model, model))
            return true;
    return false;
}

/* Of the value as it was written. */
static size_t written_bytes(const struct failure *failure)
{
    const struct value *expected = &failure->verdict->expected;
    return (value_hex_digits(expected->width) - expected->dropped_zeros + 1) / 2;
}

static bool is_plausible(const struct failure *failure, const struct guess *guess)
{
    const struct crc_model *model = guess->model;
    const bool is_as_tried = guess_is_plain(guess) && was_tried(failure, model) &&
                             guess->scope.word_size == failure->explainer->run->read.word_size;
    return !is_as_tried &&
           (model->width >= NARROWEST_PADDED ||
            (!failure_has_trailer(failure) && crc_bytes(model->width) == written_bytes(failure)));
}

/* Of the value that a guess must match: a trailer of its own size, or all that was written. */
static unsigned bits_to_match(const struct failure *failure, const struct guess *guess)
{
    const size_t own = crc_bytes(guess->model->width);
    const bool is_padded = !failure_has_trailer(failure) && written_bytes(failure) > own;
    return 8 * (unsigned)(is_padded ? written_bytes(failure) : own);
}

/*
 * So many guesses are tried that for a short value one often fits. In a list that will still do if
 * the same guess fits another of the few failures that are looked at. False if neither is sure.
 */
static bool choose_evidence(struct failure *failure, const struct search *search,
                            enum evidence *evidence)
{
    double once = 0;
    double twice = 0;
    for (size_t i = 0; i < search->guess_count; i++) {
        const struct guess *guess = &search->guesses[i];
        const double chance =
            is_plausible(failure, guess) ? chance_of_bits(bits_to_match(failure, guess)) : 0;
        once += chance;
        twice += chance * chance * (MOST_EXPLAINED - 1);
    }
    *evidence = failure_may_try(failure, once) ? SURE_AT_ONCE : SURE_IF_REPEATED;
    return *evidence == SURE_AT_ONCE || (failure->verdict->list && failure_may_try(failure, twice));
}

static void hint_guess(const struct failure *failure, const struct search *search,
                       const struct guess *guess, enum evidence evidence)
{
    const struct read_config *read = &failure->explainer->run->read;
    const struct crc_model *model = guess->model;
    const bool is_decimal =
        search->readings[model - crc_catalogue][guess->little_endian].expected.notation ==
        NOTATION_DECIMAL;
    const bool is_swapped = model->width > 8 &&
                            guess->little_endian != failure_is_little_endian(failure) &&
                            !is_decimal;
    const bool has_other_words = guess->scope.word_size != read->word_size;
    const char *options = command_options(guess, &read->range);
    if (failure_has_trailer(failure))
        failure_hint_once(failure, evidence, "its trailer fits %s", options);
    else if (guess->scope.head > 0 || guess->scope.tail > 0)
        failure_hint(failure, "%s gives that value", options);
    else if (guess->is_inverted)
        failure_hint_once(failure, evidence, "%s gives that value", options);
    else if (is_swapped)
        failure_hint_once(failure, evidence, "%s gives that value with its bytes swapped; give %s",
                          model->name, options);
    else if (has_other_words)
        failure_hint_once(failure, evidence, "-a %s --swap=%d gives that value", model->name,
                          guess->scope.word_size);
    else
        failure_hint_once(failure, evidence, "-a %s gives that value", model->name);
}

bool explain_as_other_crc(struct failure *failure)
{
    const bool is_edit = failure->verdict->kind == VERDICT_MODIFIED;
    const struct rereader *rereader = is_edit ? NULL : reread(failure);
    if (!rereader)
        return false;
    const struct search *search = &rereader->search;
    struct fits fits;
    identify_fits(search, &fits);
    bool is_explained = false;
    enum evidence evidence;
    const size_t count = choose_evidence(failure, search, &evidence) ? fits.count : 0;
    for (size_t i = 0; i < count; i++) {
        if (is_plausible(failure, fits.each[i])) {
            hint_guess(failure, search, fits.each[i], evidence);
            is_explained = true;
        }
    }

    const struct crc_scope whole = {.word_size = (uint8_t)search->config.word_size};
    for (const struct crc_model *model = crc_catalogue; model < crc_catalogue + crc_catalogue_size;
         model++) {
        uint64_t crc;
        if (!is_explained && all_crcs_get(&search->crcs, model, whole, &crc))
            is_explained =
                explain_as_decimal_of(failure, all_crcs_engine(&search->crcs, model), crc);
    }
    return is_explained;
}
