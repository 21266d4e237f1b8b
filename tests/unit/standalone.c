/*
 * Usage: standalone KERNEL|ring...
 *
 * Runs the trials without libcheck. Each kernel must be runnable, and so must the matrix ring.
 */
#include "trials.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    unsigned passed = 0;
    unsigned failed = 0;
    for (int i = 1; i < argc; i++) {
        const bool is_ring = strcmp(argv[i], "ring") == 0;
        const struct trial *each = is_ring ? ring_trials : trials;
        for (size_t t = 0; t < (is_ring ? ring_trial_count : trial_count); t++) {
            const char *problem = each[t].run(is_ring ? "avx512" : argv[i]);
            if (problem)
                printf("FAIL %s, %s: %s\n", argv[i], each[t].name, problem);
            passed += !problem;
            failed += !!problem;
        }
    }
    printf("%u passed, %u failed\n", passed, failed);
    return failed > 0 || passed == 0;
}
