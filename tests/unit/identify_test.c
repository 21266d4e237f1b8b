#include "oracle.h"
#include "suites.h"

#include "verify/identify.h"

#include <string.h>

enum {
    SAMPLE_COUNT = 8,
    LONGEST_DATA = 300,
};

static struct identify identify;

/* In blocks of random sizes. */
static void add_sample(const struct crc_model *model, bool little_endian, size_t word_size)
{
    uint8_t data[LONGEST_DATA];
    uint8_t sample[LONGEST_DATA + 8];
    const size_t words =
        1 + random_below(random_below(2) ? 24 / word_size : LONGEST_DATA / word_size);
    size_t size = words * word_size;
    random_fill(data, size);
    for (size_t i = 0; i < size; i++)
        sample[i] = data[i ^ (word_size - 1)];
    const uint64_t crc = oracle_crc(model, data, size);
    const unsigned bytes = (model->width + 7) / 8;
    for (unsigned i = 0; i < bytes; i++)
        sample[size++] = (uint8_t)(crc >> 8 * (little_endian ? i : bytes - 1 - i));

    all_crcs_start(&identify.crcs);
    for (size_t done = 0, block = 0; done < size; done += block) {
        block = 1 + random_below(size - done);
        all_crcs_write(&identify.crcs, (struct span){(const char *)sample + done, block});
    }
    identify_add_sample(&identify, "sample");
}

/*
 * Bit 0 of the index is the byte order, and bit 1 the swap. A narrower CRC may fit too: the
 * generator of crc16-arc divides that of crc32-cd-rom-edc.
 */
START_TEST(every_catalogue_crc_is_the_first_fit_for_its_frames)
{
    const bool little_endian = _i & 1;
    const size_t word_size = _i & 2 ? 4 : 0;
    static struct engine_cache cache;
    ck_assert(identify_init(&identify, &cache, (struct identify_config){0}));
    for (size_t model = 0; model < crc_catalogue_size; model++) {
        for (size_t i = 0; i < SAMPLE_COUNT * (crc_catalogue[model].width < 8 ? 2 : 1); i++)
            add_sample(&crc_catalogue[model], little_endian, word_size > 0 ? word_size : 1);
        size_t fits = 0;
        for (size_t i = 0; i < identify.guess_count; i++) {
            const struct guess *guess = &identify.guesses[i];
            if (!identify_fits(&identify, guess) ||
                (fits > 0 && guess->engine->model.width < crc_catalogue[model].width))
                continue;
            fits++;
            ck_assert_str_eq(guess->engine->model.name, crc_catalogue[model].name);
            ck_assert_uint_eq(guess->word_size, word_size);
            ck_assert(guess->little_endian == (little_endian && crc_catalogue[model].width > 8));
        }
        ck_assert_msg(fits == 1, "%zu fits for %s", fits, crc_catalogue[model].name);
        identify_reset(&identify);
    }
}
END_TEST

void add_identify_tests(Suite *suite)
{
    tcase_add_loop_test(add_case(suite, "identify"),
                        every_catalogue_crc_is_the_first_fit_for_its_frames, 0, 4);
}
