/* Tests of combining CRCs, appending zeros, and computing two CRCs in one pass. */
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

/* Every two catalogue CRCs that can be paired, after a start that leaves their states apart. */
START_TEST(a_pair_gives_both_crcs)
{
    static struct crc_engine other;
    static struct crc_engine pair;
    const struct crc_engine *const engines[] = {&engine, &other};
    uint8_t data[700];
    random_fill(data, sizeof data);
    size_t pairs = 0;
    for (size_t i = 0; i < crc_catalogue_size * crc_catalogue_size; i++) {
        const struct crc_model *a = &crc_catalogue[i / crc_catalogue_size];
        const struct crc_model *b = &crc_catalogue[i % crc_catalogue_size];
        if (a->width + b->width != 64)
            continue;
        crc_engine_init(&engine, a, NULL);
        crc_engine_init(&other, b, NULL);
        ck_assert(crc_pair_init(&pair, engines) == (a->refin == b->refin));
        if (a->refin != b->refin)
            continue;
        const size_t size = 8 + random_below(sizeof data - 10);
        uint64_t states[] = {crc_update(&engine, crc_start(&engine), data, 3),
                             crc_update(&other, crc_start(&other), data, 3)};
        crc_pair_update(&pair, engines, states, data + 3, size);
        ck_assert_uint_eq(crc_finish(&engine, states[0]), oracle_crc(a, data, 3 + size));
        ck_assert_uint_eq(crc_finish(&other, states[1]), oracle_crc(b, data, 3 + size));
        pairs++;
    }
    ck_assert_uint_gt(pairs, 0);
}
END_TEST

void add_algebra_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "algebra");
    tcase_add_test(tests, combine_gives_the_crc_of_both_parts);
    tcase_add_test(tests, zeros_are_like_zero_bytes);
    tcase_add_test(tests, zeros_beyond_32_bits);
    tcase_add_test(tests, a_pair_gives_both_crcs);
}
