/* Runs every trial of trials.c on every kernel that this machine can run. */
#include "crc/crc.h"
#include "suites.h"
#include "trials.h"

/* Every kernel can do crc32c, so only the CPU and the build can rule one out. */
static bool describe(size_t index, struct crc_kernel_report *report)
{
    return crc_kernel_describe(index, crc_model_find("crc32c"), report);
}

START_TEST(agrees_with_the_oracle)
{
    const struct trial *trial = &trials[(size_t)_i % trial_count];
    struct crc_kernel_report report;
    ck_assert(describe((size_t)_i / trial_count, &report));
    const char *problem = trial->run(report.name);
    ck_assert_msg(!problem, "%s: %s", trial->name, problem);
}
END_TEST

START_TEST(the_matrix_methods_are_taken_and_agree_with_the_oracle)
{
    const char *problem = ring_trials[_i].run("avx512");
    ck_assert_msg(!problem, "%s: %s", ring_trials[_i].name, problem);
}
END_TEST

void add_kernel_tests(Suite *suite)
{
    if (ring_can_run())
        tcase_add_loop_test(add_case(suite, "matrix ring and matrix folding"),
                            the_matrix_methods_are_taken_and_agree_with_the_oracle, 0,
                            (int)ring_trial_count);
    else
        skip_case("matrix ring and matrix folding", "it needs the avx512 kernel, and GFNI");
    struct crc_kernel_report report;
    for (size_t i = 0; describe(i, &report); i++) {
        if (report.status != CRC_OK)
            skip_case(report.name, report.reason);
        else
            tcase_add_loop_test(add_case(suite, report.name), agrees_with_the_oracle,
                                (int)(i * trial_count), (int)((i + 1) * trial_count));
    }
}
