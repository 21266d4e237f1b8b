/* The matrices, applied bit by bit and judged by the oracle. It needs no special CPU. */
#include "crc/matrices.h"
#include "oracle.h"
#include "suites.h"

enum {
    VECTOR_SIZE = 64
};

static struct crc_engine engine;
static uint64_t matrices[CRC_MOST_TAPS];

static bool solve(const struct crc_model *model, const struct ring_shape *shape)
{
    ck_assert_int_eq(crc_engine_init(&engine, model, "portable"), CRC_OK);
    return matrices_solve(&engine, shape, VECTOR_SIZE, matrices);
}

/* As Intel's manual defines GF2P8AFFINEQB. */
static uint8_t multiply(uint64_t matrix, uint8_t byte)
{
    unsigned product = 0;
    for (unsigned bit = 0; bit < 8; bit++)
        product |= (unsigned)__builtin_parity((unsigned)(matrix >> 8 * (7 - bit)) & byte) << bit;
    return (uint8_t)product;
}

static void assert_dropping_a_vector_keeps_the_crc(const struct ring_shape *shape)
{
    uint8_t message[(LONGEST_RING + 1) * VECTOR_SIZE];
    random_fill(message, sizeof message);
    const uint64_t wanted = oracle_crc(&engine.model, message, sizeof message);
    for (size_t i = 0; i < VECTOR_SIZE; i++) {
        for (size_t tap = 0; tap < shape->taps; tap++)
            message[i + (size_t)shape->distances[tap] * VECTOR_SIZE] ^=
                multiply(matrices[tap], message[i]);
        message[i] = 0;
    }
    ck_assert_uint_eq(oracle_crc(&engine.model, message, sizeof message), wanted);
}

/* The counts are those of an independent search. */
static const struct {
    const struct ring_shape *shape;
    size_t models_served;
} shapes[] = {
    {.shape = &wide_ring, .models_served = 96},
    {.shape = &narrow_ring, .models_served = 65},
};

START_TEST(most_of_the_catalogue_has_matrices_that_keep_its_crc)
{
    size_t count = 0;
    for (size_t i = 0; i < crc_catalogue_size; i++) {
        if (solve(&crc_catalogue[i], shapes[_i].shape)) {
            assert_dropping_a_vector_keeps_the_crc(shapes[_i].shape);
            count++;
        }
    }
    ck_assert_uint_eq(count, shapes[_i].models_served);
}
END_TEST

static void assert_carrying_the_group_keeps_the_crc(uint64_t round[CRC_MOST_TAPS][CRC_MOST_TAPS])
{
    uint8_t message[2][MATRIX_ROUND][VECTOR_SIZE];
    random_fill((uint8_t *)message, sizeof message);
    const uint64_t wanted = oracle_crc(&engine.model, message, sizeof message);
    for (size_t from = 0; from < CRC_MOST_TAPS; from++) {
        uint8_t *old = message[0][group_places[from]];
        for (size_t i = 0; i < VECTOR_SIZE; i++) {
            for (size_t to = 0; to < CRC_MOST_TAPS; to++)
                message[1][group_places[to]][i] ^= multiply(round[from][to], old[i]);
            old[i] = 0;
        }
    }
    ck_assert_uint_eq(oracle_crc(&engine.model, message, sizeof message), wanted);
}

START_TEST(most_of_the_catalogue_has_a_round_that_keeps_its_crc)
{
    size_t count = 0;
    for (size_t i = 0; i < crc_catalogue_size; i++) {
        uint64_t round[CRC_MOST_TAPS][CRC_MOST_TAPS];
        ck_assert_int_eq(crc_engine_init(&engine, &crc_catalogue[i], "portable"), CRC_OK);
        if (matrices_solve_round(&engine, VECTOR_SIZE, round)) {
            assert_carrying_the_group_keeps_the_crc(round);
            count++;
        }
    }
    ck_assert_uint_eq(count, 95);
}
END_TEST

START_TEST(any_matrices_of_a_random_model_keep_its_crc)
{
    size_t count = 0;
    for (unsigned i = 0; i < 8 * 32; i++) {
        const unsigned width = i / 8 + 1;
        const struct crc_model model = {.width = width, .refin = i & 1, .poly = random_bits(width)};
        if (solve(&model, shapes[_i].shape)) {
            assert_dropping_a_vector_keeps_the_crc(shapes[_i].shape);
            count++;
        }
    }
    ck_assert_uint_gt(count, 64);
}
END_TEST

/*
 * Modulo x^16 + x^8 + 1, x has the order 24. So bytes that lie three vectors apart have the same
 * effects, and two taps at that distance span only 8 of the 16 dimensions.
 */
START_TEST(a_model_without_a_solution_is_refused)
{
    const struct crc_model of_order_24 = {.width = 16, .poly = 0x0101};
    const struct ring_shape alike = {.taps = 2, .distances = {4, 1}};
    const struct ring_shape unlike = {.taps = 2, .distances = {2, 1}};
    ck_assert(!solve(&of_order_24, &alike));
    ck_assert(solve(&of_order_24, &unlike));
    ck_assert(!solve(crc_model_find("crc32"), &narrow_ring));
    ck_assert(!solve(crc_model_find("crc64-xz"), &wide_ring));
}
END_TEST

void add_matrices_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "matrices");
    ADD_LOOP_TEST(tests, most_of_the_catalogue_has_matrices_that_keep_its_crc, shapes);
    ADD_LOOP_TEST(tests, any_matrices_of_a_random_model_keep_its_crc, shapes);
    tcase_add_test(tests, most_of_the_catalogue_has_a_round_that_keeps_its_crc);
    tcase_add_test(tests, a_model_without_a_solution_is_refused);
}
