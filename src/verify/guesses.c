/* Makes the guesses of --identify, and tries them on each sample. */
#include "config.h"

#include "verify/guesses.h"

#include "list/pasted.h"

#include <stdlib.h>

enum {
    /* A guess is given up once its misses pass these many, and so many more for each hit. */
    MISSES_ALLOWED = 128,
    MISSES_ALLOWED_PER_HIT = 8,

    ENDS = MOST_LEFT_OUT + 1,
    MOST_GUESSES = MAX_ENGINES * MOST_WORD_ORDERS * ENDS * ENDS * 2 * 2,
};

/*
 * The value is read as --expect would read it for this CRC and byte order. A narrow CRC may also
 * have been printed in a wider field.
 */
static bool read_expected(const char *text, const struct crc_model *model, bool little_endian,
                          struct value *value)
{
    struct expected_crc expected = {.model = model};
    if (pasted_read(text, little_endian, &expected) != PASTED_VALUE) {
        expected.model = NULL;
        if (little_endian || pasted_read(text, little_endian, &expected) != PASTED_VALUE ||
            expected.value.width < model->width || expected.value.crc > crc_mask(model->width))
            return false;
    }
    *value = expected.value;
    return (!expected.model || expected.model == model) && expected.value.parts == 0 &&
           (little_endian || !expected.value.little_endian);
}

static struct reading make_reading(const struct search_config *config,
                                   const struct crc_model *model, bool little_endian)
{
    struct reading reading = {0};
    if (config->expected_text &&
        !read_expected(config->expected_text, model, little_endian, &reading.expected))
        return reading;
    const bool has_order = model->width > 8 && reading.expected.notation != NOTATION_DECIMAL;
    const bool is_skipped = little_endian ? config->skips_little_endian : config->skips_big_endian;
    reading.is_tried = has_order ? !is_skipped : !little_endian;
    return reading;
}

static bool is_inverse_named(const struct crc_model *model)
{
    struct crc_model inverse = *model;
    inverse.xorout ^= crc_mask(model->width);
    for (size_t i = 0; i < crc_catalogue_size; i++)
        if (models_equal(&crc_catalogue[i], &inverse))
            return true;
    return false;
}

void search_expect(struct search *search, const char *text)
{
    search->config.expected_text = text;
    for (size_t i = 0; i < crc_catalogue_size; i++)
        for (size_t little_endian = 0; little_endian < 2; little_endian++)
            search->readings[i][little_endian] =
                make_reading(&search->config, &crc_catalogue[i], little_endian);
}

bool search_init(struct search *search, struct engine_cache *cache, struct search_config config)
{
    search->config = config;
    search_expect(search, config.expected_text);
    for (size_t i = 0; i < crc_catalogue_size; i++)
        search->is_inverse_named[i] = is_inverse_named(&crc_catalogue[i]);
    search->guesses = xmalloc(MOST_GUESSES * sizeof *search->guesses);
    const size_t word_sizes[MOST_WORD_ORDERS] = {config.word_size, 4, 2};
    return all_crcs_init(&search->crcs, cache, word_sizes,
                         config.word_size > 0 ? 1 : MOST_WORD_ORDERS);
}

static void add_byte_orders(struct search *search, struct guess guess)
{
    const size_t model = (size_t)(guess.model - crc_catalogue);
    guess.difference_varies = !guess_is_plain(&guess);
    for (size_t order = 0; order < 2; order++) {
        guess.little_endian = order == 1;
        if (search->readings[model][order].is_tried)
            search->guesses[search->guess_count++] = guess;
    }
}

/* Swapped words must keep their places, so the head that is left out is whole words. */
static void add_variations(struct search *search, struct guess guess)
{
    const size_t head_step = guess.scope.word_size > 0 ? guess.scope.word_size : 1;
    for (size_t tail = 0; tail <= MOST_LEFT_OUT; tail++) {
        for (size_t head = 0; head <= MOST_LEFT_OUT; head += head_step) {
            guess.scope.head = (uint8_t)head;
            guess.scope.tail = (uint8_t)tail;
            guess.is_inverted = false;
            if (!guess_is_plain(&guess))
                add_byte_orders(search, guess);
            guess.is_inverted = true;
            if (!search->is_inverse_named[guess.model - crc_catalogue])
                add_byte_orders(search, guess);
        }
    }
}

/* The catalogue is in the order of the widths. */
static void add_for_each_model(struct search *search, unsigned least_width,
                               void (*add)(struct search *search, struct guess guess))
{
    for (size_t end = crc_catalogue_size, start = end; end > 0; end = start) {
        const unsigned width = crc_catalogue[end - 1].width;
        while (start > 0 && crc_catalogue[start - 1].width == width)
            start--;
        for (size_t model = start; width >= least_width && model < end; model++) {
            for (size_t i = 0; i < search->crcs.order_count; i++) {
                const uint8_t word_size = (uint8_t)search->crcs.orders[i].swap.word_size;
                add(search, (struct guess){.model = &crc_catalogue[model],
                                           .scope = {.word_size = word_size}});
            }
        }
    }
}

void search_start(struct search *search, unsigned least_varied_width)
{
    search->guess_count = 0;
    add_for_each_model(search, 0, add_byte_orders);
    add_for_each_model(search, least_varied_width, add_variations);
    search->missed_names.size = 0;
    search->sample_count = 0;
    search->all_are_blank = true;
    search->samples_differ = search->lengths_differ = false;
    memset(search->end_varies, 0, sizeof search->end_varies);
    for (size_t tail = 0; tail <= MOST_LEFT_OUT; tail++)
        for (size_t size = 0; size <= sizeof(uint64_t); size++)
            search->seen[tail][size].count = 0;
}

static void note_sample(struct search *search, uint64_t fingerprint)
{
    const struct trailer_filter *end = &search->crcs.end;
    const bool is_first = search->sample_count++ == 0;
    if (is_first) {
        search->first_fingerprint = fingerprint;
        search->first_length = search->crcs.size;
    }
    search->lengths_differ |= search->crcs.size != search->first_length;
    search->samples_differ |= fingerprint != search->first_fingerprint;
    search->all_are_blank &= all_crcs_is_blank(&search->crcs);
    for (size_t i = 0; i < LONGEST_TRAILER; i++) {
        const char *byte = i < end->held_size ? &end->held[end->held_size - 1 - i] : NULL;
        if (byte && is_first)
            search->first_end[i] = *byte;
        search->end_varies[i] |= !byte || *byte != search->first_end[i];
    }
}

size_t search_common_end(const struct search *search, size_t left_out)
{
    size_t end = left_out;
    while (search->samples_differ && end < LONGEST_TRAILER && !search->end_varies[end])
        end++;
    return end - left_out;
}

/* Whether no earlier sample has had this value. */
static bool is_new(struct value_set *set, uint64_t value, uint64_t sample)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->values[i] == value)
            return set->samples[i] == sample;
    if (set->count < MOST_REMEMBERED) {
        set->values[set->count] = value;
        set->samples[set->count++] = sample;
    }
    return true;
}

/* One sample, as the guesses of one model and scope see it. */
struct trial {
    const struct crc_model *model;
    struct crc_scope scope;
    bool has_crc;
    uint64_t crc, size;
    const char *trailer;
    size_t trailer_size;
    uint64_t fingerprint;
};

/* Guesses that share their computing are neighbours. */
static void prepare_trial(struct search *search, const struct guess *guess, struct trial *trial)
{
    if (trial->model && trial->model == guess->model &&
        memcmp(&trial->scope, &guess->scope, sizeof trial->scope) == 0)
        return;
    trial->model = guess->model;
    trial->scope = guess->scope;
    trial->trailer_size = search->config.expected_text ? 0 : crc_bytes(guess->model->width);
    struct crc_scope data = guess->scope;
    data.tail = (uint8_t)(data.tail + trial->trailer_size);
    trial->size = search->crcs.size - data.head - data.tail;
    trial->has_crc = all_crcs_get(&search->crcs, guess->model, data, &trial->crc);
    trial->trailer = trial->has_crc ? all_crcs_end(&search->crcs, data.tail) : NULL;
}

/* The CRC that the sample has, and what it differs by. False if the guess cannot apply. */
static bool compare(const struct search *search, const struct guess *guess,
                    const struct trial *trial, uint64_t *stored, uint64_t *difference)
{
    const struct value *expected =
        &search->readings[guess->model - crc_catalogue][guess->little_endian].expected;
    if (!trial->has_crc || (expected->has_size && expected->size != trial->size))
        return false;
    const uint64_t mask = crc_mask(guess->model->width);
    uint64_t crc = trial->crc;
    if (expected->notation == NOTATION_DECIMAL && !guess->is_inverted)
        crc = value_as_cksum(all_crcs_engine(&search->crcs, guess->model), crc, trial->size);
    *stored = trial->trailer_size > 0
                  ? crc_from_bytes(trial->trailer, trial->trailer_size, guess->little_endian)
                  : expected->crc;
    *difference = *stored ^ crc ^ (guess->is_inverted ? mask : 0);
    return *difference <= mask;
}

/* Padding matches the CRC of padding, and a repeat proves nothing. */
static bool is_fresh_evidence(struct search *search, const struct guess *guess,
                              const struct trial *trial, uint64_t stored)
{
    if (stored == 0 || stored == crc_mask(guess->model->width))
        return false;
    struct value_set *set = &search->seen[guess->scope.tail][trial->trailer_size];
    if (trial->trailer_size > 0)
        return is_new(set, table_hash(trial->trailer, trial->trailer_size), search->sample_count);
    /* With one value for all, the samples must differ, and may do so only in what is left out. */
    const bool sees_all = guess->scope.head == 0 && guess->scope.tail == 0;
    return sees_all ? is_new(set, trial->fingerprint, search->sample_count) : guess->values == 0;
}

/* Returns whether it fits. */
static bool try_guess(struct search *search, struct guess *guess, struct trial *trial)
{
    prepare_trial(search, guess, trial);
    uint64_t stored = 0;
    uint64_t difference = 0;
    const bool applies = compare(search, guess, trial, &stored, &difference);
    if (search->sample_count == 1)
        guess->difference = difference;
    guess->difference_varies |= !applies || difference != guess->difference;
    const bool fits = applies && difference == 0;
    guess->hits += fits;
    if (fits || !guess->difference_varies)
        guess->values += is_fresh_evidence(search, guess, trial, stored);
    return fits;
}

void search_add_sample(struct search *search, const char *name)
{
    struct trial trial = {.fingerprint = all_crcs_fingerprint(&search->crcs)};
    note_sample(search, trial.fingerprint);
    const size_t name_place = search->missed_names.size;
    bool needs_name = false;
    size_t kept = 0;
    for (size_t i = 0; i < search->guess_count; i++) {
        struct guess *guess = &search->guesses[i];
        const bool fits = try_guess(search, guess, &trial);
        const uint64_t misses = search->sample_count - guess->hits;
        if (!fits && misses == 1) {
            guess->missed_name = name_place;
            needs_name = true;
        }
        if (!guess->difference_varies ||
            misses <= MISSES_ALLOWED + MISSES_ALLOWED_PER_HIT * guess->hits)
            search->guesses[kept++] = *guess;
    }
    search->guess_count = kept;
    if (needs_name)
        buffer_add(&search->missed_names, name, strlen(name) + 1);
}

void search_free(struct search *search)
{
    free(search->guesses);
    buffer_free(&search->missed_names);
}
