#include "config.h"

#include "cli/modes/modes.h"
#include "cli/output/output.h"
#include "os/descriptor.h"

static bool run(const struct options *options)
{
    static const struct {
        enum option_id option;
        bool (*run)(const struct options *options);
    } modes[] = {
        {OPTION_HELP, run_help},
        {OPTION_VERSION, run_version},
        {OPTION_LIST_ALGORITHMS, run_list_algorithms},
        {OPTION_LIST_KERNELS, run_list_kernels},
        {OPTION_BENCHMARK, run_benchmark},
        {OPTION_CHECK, run_check},
        {OPTION_CHECK_EMBEDDED, run_check_embedded},
        {OPTION_EXPECT, run_expect},
        {OPTION_LINES, run_lines},
        {OPTION_KEYSLOT, run_lines},
    };
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        if (given(options, modes[i].option))
            return modes[i].run(options);
    return run_sum(options);
}

int main(int argc, char **argv)
{
    static struct options options;
    descriptor_guard_standard();
    options_parse(&options, argc, argv);
    if (given(&options, OPTION_TEE))
        output_divert();
    output_exit(run(&options));
}
