/* Usage: standalone KERNEL...   Runs the trials without libcheck; each kernel must be runnable. */
#include "trials.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    unsigned passed = 0;
    unsigned failed = 0;
    for (int i = 1; i < argc; i++) {
        for (size_t t = 0; t < trial_count; t++) {
            const char *problem = trials[t].run(argv[i]);
            if (problem)
                printf("FAIL %s, %s: %s\n", argv[i], trials[t].name, problem);
            passed += !problem;
            failed += !!problem;
        }
    }
    printf("%u passed, %u failed\n", passed, failed);
    return failed > 0 || passed == 0;
}
