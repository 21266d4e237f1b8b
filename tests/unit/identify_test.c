/* --identify on frames that the oracle has made, and on noise. */
#include "oracle.h"
#include "suites.h"

#include "verify/identify.h"

#include <string.h>

enum {
    SAMPLE_COUNT = 8,
    LONGEST_DATA = 300,
    LONGEST_SAMPLE = LONGEST_DATA + 8 + 2 * MOST_LEFT_OUT,
    CAPTURES_OF_EACH_CRC = 30,
    NOISE_SETS = 2000,
};

static struct search search;
static struct engine_cache cache;

static void start(void)
{
    ck_assert(search_init(&search, &cache, (struct search_config){0}));
}

static void finish(void)
{
    search_free(&search);
}

/* In blocks of random sizes. */
static void add_sample(const uint8_t *sample, size_t size)
{
    all_crcs_start(&search.crcs);
    for (size_t done = 0, block = 0; done < size; done += block) {
        block = 1 + random_below(size - done);
        all_crcs_write(&search.crcs, span_at((const char *)sample + done, block));
    }
    search_add_sample(&search, "sample");
}

/* Random data and its CRC, as the guess has it, between the start and the end of `framing`. */
static void add_frame(const struct guess *truth, const uint8_t framing[2 * MOST_LEFT_OUT])
{
    const struct crc_model *model = truth->model;
    const size_t word_size = truth->scope.word_size > 0 ? truth->scope.word_size : 1;
    const size_t longest = random_below(2) ? 24 : LONGEST_DATA;
    const size_t data_size = word_size * (1 + random_below(longest / word_size));
    uint8_t data[LONGEST_DATA];
    random_fill(data, data_size);
    const uint64_t crc =
        oracle_crc(model, data, data_size) ^ (truth->is_inverted ? crc_mask(model->width) : 0);

    uint8_t sample[LONGEST_SAMPLE];
    size_t size = truth->scope.head;
    memcpy(sample, framing, size);
    for (size_t i = 0; i < data_size; i++)
        sample[size++] = data[i ^ (word_size - 1)];
    const unsigned bytes = (model->width + 7) / 8;
    for (unsigned i = 0; i < bytes; i++)
        sample[size++] = (uint8_t)(crc >> 8 * (truth->little_endian ? i : bytes - 1 - i));
    memcpy(sample + size, framing + MOST_LEFT_OUT, truth->scope.tail);
    add_sample(sample, size + truth->scope.tail);
}

static void assert_same_guess(const struct guess *found, const struct guess *truth)
{
    ck_assert_str_eq(found->model->name, truth->model->name);
    ck_assert_uint_eq(found->scope.word_size, truth->scope.word_size);
    ck_assert_uint_eq(found->scope.head, truth->scope.head);
    ck_assert_uint_eq(found->scope.tail, truth->scope.tail);
    ck_assert_int_eq(found->is_inverted, truth->is_inverted);
    ck_assert_int_eq(found->little_endian, truth->little_endian && truth->model->width > 8);
}

static const struct guess plain_forms[] = {
    {.little_endian = false},
    {.little_endian = true},
    {.little_endian = false, .scope.word_size = 4},
    {.little_endian = true, .scope.word_size = 4},
};

/* A narrower CRC may fit too: the generator of crc16-arc divides that of crc32-cd-rom-edc. */
START_TEST(every_catalogue_crc_is_the_first_fit_for_its_frames)
{
    static const uint8_t no_framing[2 * MOST_LEFT_OUT];
    for (size_t i = 0; i < crc_catalogue_size; i++) {
        struct guess truth = plain_forms[_i];
        truth.model = &crc_catalogue[i];
        search_start(&search, 0);
        for (size_t n = 0; n < SAMPLE_COUNT * (truth.model->width < 8 ? 2 : 1); n++)
            add_frame(&truth, no_framing);
        struct fits fits;
        identify_fits(&search, &fits);
        ck_assert_msg(fits.count > 0, "no fit for %s", truth.model->name);
        assert_same_guess(fits.each[0], &truth);
        ck_assert(fits.count == 1 || fits.each[1]->model->width < truth.model->width);
    }
}
END_TEST

static const struct {
    const char *name;
    bool is_inverted;
    uint8_t word_size;
} common_crcs[] = {
    {.name = "crc8-maxim-dow"},
    {.name = "crc16-modbus"},
    {.name = "crc16-xmodem"},
    {.name = "crc16-ibm-3740"},
    {.name = "crc16-ibm-sdlc"},
    {.name = "crc24-openpgp"},
    {.name = "crc32"},
    {.name = "crc32c", .is_inverted = true},
    {.name = "crc32-mpeg-2", .word_size = 4},
    {.name = "crc64-xz"},
};

/* Zeros may belong to the data or to the framing alike, so the framing has none. */
START_TEST(a_common_crc_is_found_behind_random_headers_and_tails)
{
    for (size_t capture = 0; capture < CAPTURES_OF_EACH_CRC; capture++) {
        const uint8_t word_size = common_crcs[_i].word_size;
        const size_t head = random_below(MOST_LEFT_OUT + 1);
        const struct guess truth = {
            .model = crc_model_find(common_crcs[_i].name),
            .scope = {.head = (uint8_t)(word_size > 0 ? head - head % word_size : head),
                      .tail = (uint8_t)random_below(MOST_LEFT_OUT + 1),
                      .word_size = word_size},
            .little_endian = random_below(2),
            .is_inverted = common_crcs[_i].is_inverted,
        };
        search_start(&search, 0);
        for (size_t n = 0; n < SAMPLE_COUNT; n++) {
            uint8_t framing[2 * MOST_LEFT_OUT];
            for (size_t i = 0; i < sizeof framing; i++)
                framing[i] = (uint8_t)(1 + random_below(255));
            add_frame(&truth, framing);
        }
        struct fits fits;
        identify_fits(&search, &fits);
        ck_assert(fits.is_beyond_chance);
        assert_same_guess(fits.each[0], &truth);
    }
}
END_TEST

START_TEST(noise_has_no_fit_that_is_beyond_chance)
{
    for (size_t set = 0; set < NOISE_SETS; set++) {
        search_start(&search, 0);
        for (size_t n = 1 + random_below(3); n > 0; n--) {
            uint8_t sample[64];
            const size_t size = 1 + random_below(sizeof sample);
            random_fill(sample, size);
            add_sample(sample, size);
        }
        struct fits fits;
        identify_fits(&search, &fits);
        ck_assert(!fits.is_beyond_chance);
        ck_assert_int_lt(identify_nearest_miss(&search).measure, BITS_BEYOND_CHANCE);
    }
}
END_TEST

void add_identify_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "identify");
    tcase_add_checked_fixture(tests, start, finish);
    ADD_LOOP_TEST(tests, every_catalogue_crc_is_the_first_fit_for_its_frames, plain_forms);
    ADD_LOOP_TEST(tests, a_common_crc_is_found_behind_random_headers_and_tails, common_crcs);
    tcase_add_test(tests, noise_has_no_fit_that_is_beyond_chance);
}
