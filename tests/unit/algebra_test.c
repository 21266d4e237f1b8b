#include "oracle.h"
#include "suites.h"

static struct crc_engine engine;

START_TEST(combine_gives_the_crc_of_both_parts)
{
    uint8_t data[700];
    random_fill(data, sizeof data);
    for (size_t i = 0; i < crc_catalogue_size; i++) {
        const struct crc_model *model = &crc_catalogue[i];
        ck_assert_int_eq(crc_engine_init(&engine, model, NULL), CRC_OK);
        const size_t cuts[] = {0, 1, random_below(sizeof data), sizeof data};
        for (size_t c = 0; c < sizeof cuts / sizeof *cuts; c++) {
            const size_t rest = sizeof data - cuts[c];
            ck_assert_uint_eq(crc_combine(&engine, oracle_crc(model, data, cuts[c]),
                                          oracle_crc(model, data + cuts[c], rest), rest),
                              oracle_crc(model, data, sizeof data));
        }
    }
}
END_TEST

START_TEST(zeros_are_like_zero_bytes)
{
    uint8_t data[3000] = {1, 2, 3};
    for (size_t i = 0; i < crc_catalogue_size; i++) {
        ck_assert_int_eq(crc_engine_init(&engine, &crc_catalogue[i], NULL), CRC_OK);
        const size_t count = i == 0 ? 0 : random_below(sizeof data - 3);
        const uint64_t state = crc_update(&engine, crc_start(&engine), data, 3);
        ck_assert_uint_eq(crc_finish(&engine, crc_zeros(&engine, state, count)),
                          oracle_crc(&crc_catalogue[i], data, 3 + count));
    }
}
END_TEST

/* The value is gzip's. CRC-32's polynomial is primitive, so x has order 2^32 - 1. */
START_TEST(zeros_beyond_32_bits)
{
    ck_assert_int_eq(crc_engine_init(&engine, crc_model_find("crc32"), NULL), CRC_OK);
    const uint64_t start = crc_start(&engine);
    ck_assert_uint_eq(crc_finish(&engine, crc_zeros(&engine, start, UINT64_C(5) << 30)),
                      0x193838c3);
    ck_assert_uint_eq(crc_zeros(&engine, start, UINT64_MAX), start);
}
END_TEST

void add_algebra_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "algebra");
    tcase_add_test(tests, combine_gives_the_crc_of_both_parts);
    tcase_add_test(tests, zeros_are_like_zero_bytes);
    tcase_add_test(tests, zeros_beyond_32_bits);
}
