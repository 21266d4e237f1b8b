/* Each file of tests adds its cases to the one suite. */
#ifndef TESTS_SUITES_H
#define TESTS_SUITES_H

#include <check.h>

TCase *add_case(Suite *suite, const char *name);

/* Runs the test once for each row of an array. */
#define ADD_LOOP_TEST(tests, test, rows)                                                           \
    tcase_add_loop_test(tests, test, 0, sizeof(rows) / sizeof *(rows))

/* Shows a case that cannot run here as skipped. */
void skip_case(const char *name, const char *reason);

void add_kernel_tests(Suite *suite);
void add_algebra_tests(Suite *suite);
void add_matrices_tests(Suite *suite);
void add_cpu_tests(Suite *suite);
void add_model_tests(Suite *suite);
void add_resources_tests(Suite *suite);
void add_line_tests(Suite *suite);
void add_reader_tests(Suite *suite);
void add_base_tests(Suite *suite);
void add_options_tests(Suite *suite);
void add_verdict_tests(Suite *suite);
void add_identify_tests(Suite *suite);
void add_flipped_bit_tests(Suite *suite);
void add_decide_tests(Suite *suite);
void add_proof_tests(Suite *suite);
void add_path_tests(Suite *suite);
void add_stamp_tests(Suite *suite);
void add_tree_tests(Suite *suite);
void add_cold_queue_tests(Suite *suite);
void add_pace_tests(Suite *suite);

#endif
