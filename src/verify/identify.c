#include "config.h"

#include "verify/identify.h"

#include "list/pasted.h"

#include <stdlib.h>

/*
 * The value is read as --expect would read it for this CRC and byte order. A narrow CRC may also
 * have been printed in a wider field.
 */
static bool read_expected(const char *text, struct guess *guess)
{
    const struct crc_model *model = &crc_catalogue[guess->model];
    struct expected_crc expected = {.model = model};
    if (!pasted_read(text, guess->little_endian, &expected)) {
        expected.model = NULL;
        if (guess->little_endian || !pasted_read(text, false, &expected) ||
            expected.value.width < model->width || expected.value.crc > crc_mask(model->width))
            return false;
    }
    guess->expected = expected.value;
    return (!expected.model || expected.model == model) && expected.value.parts == 0;
}

static void add_guesses(struct identify *identify, size_t model, struct identify_config config)
{
    const struct all_crcs *crcs = &identify->crcs;
    for (size_t way = 0; way < 2 * crcs->view_count; way++) {
        struct guess guess = {crcs->models[model].engine, model, way / 2,
                              crcs->views[way / 2].swap.word_size, way % 2};
        if (config.expected_text && !read_expected(config.expected_text, &guess))
            continue;
        const bool has_order =
            crc_catalogue[model].width > 8 && guess.expected.notation != NOTATION_DECIMAL;
        const bool is_skipped =
            guess.little_endian ? config.skips_little_endian : config.skips_big_endian;
        if (has_order ? !is_skipped : !guess.little_endian)
            identify->guesses[identify->guess_count++] = guess;
    }
}

bool identify_init(struct identify *identify, struct engine_cache *cache,
                   struct identify_config config)
{
    identify->has_trailers = !config.expected_text;
    identify->guess_count = 0;
    identify->sample_count = 0;
    const size_t word_sizes[MOST_VIEWS] = {config.word_size, 4};
    if (!all_crcs_init(&identify->crcs, cache, word_sizes, config.word_size > 0 ? 1 : 2))
        return false;
    for (unsigned width = 64; width > 0; width--)
        for (size_t model = 0; model < crc_catalogue_size; model++)
            if (crc_catalogue[model].width == width)
                add_guesses(identify, model, config);
    return true;
}

void identify_reset(struct identify *identify)
{
    identify->sample_count = 0;
    for (struct guess *guess = identify->guesses; guess < identify->guesses + identify->guess_count;
         guess++) {
        free(guess->missed);
        guess->missed = NULL;
        guess->misses = 0;
        guess->difference_varies = false;
    }
}

static bool is_repeat(struct identify *identify)
{
    const struct all_crcs *crcs = &identify->crcs;
    const uint64_t fingerprint =
        table_hash(crcs->tail.held, crcs->tail.held_size) ^ crcs->views[0].states[0] ^
        table_hash(crcs->views[0].swap.partial, crcs->views[0].swap.partial_size) * 3 ^
        crcs->size << 32;
    for (size_t i = 0; i < identify->sample_count && i < MOST_REMEMBERED; i++)
        if (identify->fingerprints[i] == fingerprint)
            return true;
    if (identify->sample_count < MOST_REMEMBERED)
        identify->fingerprints[identify->sample_count] = fingerprint;
    return false;
}

/* The CRC that the sample has, XOR the one that the guess gives. False if there is no such pair. */
static bool compare(const struct identify *identify, struct guess *guess, uint64_t *difference)
{
    const struct all_crcs *crcs = &identify->crcs;
    const struct value *expected = &guess->expected;
    const size_t trailer_size = identify->has_trailers ? crc_bytes(guess->engine->model.width) : 0;
    guess->has_crc = all_crcs_get(crcs, guess->model, guess->view, trailer_size, &guess->crc);
    if (!guess->has_crc || (expected->has_size && expected->size != crcs->size))
        return false;
    if (identify->has_trailers)
        *difference = guess->crc ^ crc_from_bytes(all_crcs_trailer(crcs, trailer_size),
                                                  trailer_size, guess->little_endian);
    else if (expected->notation == NOTATION_DECIMAL)
        *difference = expected->crc ^ value_as_cksum(guess->engine, guess->crc, crcs->size);
    else
        *difference = expected->crc ^ guess->crc;
    return *difference <= crc_mask(guess->engine->model.width);
}

void identify_add_sample(struct identify *identify, const char *name)
{
    if (is_repeat(identify))
        return;
    const bool is_first = identify->sample_count++ == 0;
    for (struct guess *guess = identify->guesses; guess < identify->guesses + identify->guess_count;
         guess++) {
        if (guess->misses == 2 && guess->difference_varies)
            continue;
        uint64_t difference = 0;
        const bool is_comparable = compare(identify, guess, &difference);
        if (is_first)
            guess->difference = difference;
        guess->difference_varies |= !is_comparable || difference != guess->difference;
        if ((is_comparable && difference == 0) || guess->misses == 2)
            continue;
        if (guess->misses++ == 0)
            guess->missed = strdup(name);
    }
}

bool identify_fits(const struct identify *identify, const struct guess *guess)
{
    for (const struct guess *other = guess;
         other > identify->guesses && (--other)->model == guess->model;)
        if (other->view < guess->view && other->little_endian == guess->little_endian &&
            other->misses == 0)
            return false;
    return guess->misses == 0 && identify->sample_count > 0;
}

static uint64_t bits_in_sample(const struct guess *guess)
{
    return 8 * (uint64_t)crc_bytes(guess->engine->model.width);
}

uint64_t identify_evidence(const struct identify *identify, const struct guess *guess)
{
    return identify->sample_count * bits_in_sample(guess);
}

/* Any XOR can be made to fit one sample, so that counts only if it is none or all of the bits. */
static struct near_miss with_other_xorout(const struct identify *identify,
                                          const struct guess *guess)
{
    const struct crc_model *model = &guess->engine->model;
    const uint64_t xorout = model->xorout ^ guess->difference;
    const bool is_usual = xorout == 0 || xorout == crc_mask(model->width);
    const uint64_t evidence = identify->sample_count * model->width - (is_usual ? 1 : model->width);
    return (struct near_miss){guess, true, xorout, guess->difference_varies ? 0 : evidence};
}

/* Several CRCs may differ only in their final XOR. The one with the most aliases is best known. */
static struct near_miss nearer(struct near_miss a, struct near_miss b)
{
    if (a.evidence != b.evidence || !a.changes_xorout || !b.changes_xorout)
        return b.evidence > a.evidence ? b : a;
    return strlen(b.guess->engine->model.aliases) > strlen(a.guess->engine->model.aliases) ? b : a;
}

struct near_miss identify_nearest_miss(const struct identify *identify)
{
    struct near_miss best = {.evidence = 7}; /* less than a byte is not worth a word */
    for (size_t i = 0; i < identify->guess_count && identify->sample_count > 0; i++) {
        const struct guess *guess = &identify->guesses[i];
        const uint64_t evidence = identify_evidence(identify, guess) - bits_in_sample(guess);
        if (guess->misses == 1)
            best = nearer(best, (struct near_miss){guess, .evidence = evidence});
        best = nearer(best, with_other_xorout(identify, guess));
    }
    return best;
}
