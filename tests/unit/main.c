/* Runs the unit tests, and reports them in TAP for `make check`. */
#include "suites.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TIMEOUT_SECONDS = 300 /* only against a hang: sanitizers and emulators are slow */
};

static int reported;

TCase *add_case(Suite *suite, const char *name)
{
    TCase *added = tcase_create(name);
    tcase_set_timeout(added, TIMEOUT_SECONDS);
    suite_add_tcase(suite, added);
    return added;
}

void skip_case(const char *name, const char *reason)
{
    printf("ok %d - %s # SKIP %s\n", ++reported, name, reason);
    fflush(stdout);
}

int main(void)
{
    Suite *suite = suite_create("crcsum");
    add_kernel_tests(suite);
    add_algebra_tests(suite);
    add_matrices_tests(suite);
    add_cpu_tests(suite);
    add_model_tests(suite);
    add_resources_tests(suite);
    add_line_tests(suite);
    add_reader_tests(suite);
    add_base_tests(suite);
    add_options_tests(suite);
    add_verdict_tests(suite);
    add_identify_tests(suite);
    add_flipped_bit_tests(suite);
    add_decide_tests(suite);
    add_proof_tests(suite);
    add_path_tests(suite);
    add_stamp_tests(suite);
    add_tree_tests(suite);
    add_cold_queue_tests(suite);
    add_pace_tests(suite);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    TestResult **results = srunner_results(runner);
    for (int i = 0; i < srunner_ntests_run(runner); i++) {
        const bool passed = tr_rtype(results[i]) == CK_PASS;
        printf("%s %d - %s, line %d%s%s\n", passed ? "ok" : "not ok", ++reported,
               tr_tcname(results[i]), tr_lno(results[i]), passed ? "" : ": ",
               passed ? "" : tr_msg(results[i]));
    }
    printf("1..%d\n", reported);
    const int failed = srunner_ntests_failed(runner);
    free(results);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
