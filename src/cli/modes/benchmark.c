/* --benchmark: the speed of every runnable kernel on this machine. */
#include "config.h"

#include "cli/bench.h"
#include "cli/modes/modes.h"
#include "cli/options/algorithm.h"
#include "cli/output/output.h"

static bool print_table(const struct options *options, const struct crc_model *model)
{
    static struct crc_engine engines[BENCH_MAX_CONTENDERS];
    struct contender contenders[BENCH_MAX_CONTENDERS];
    size_t count = 0;
    struct crc_kernel_report report;
    for (size_t i = 0; count < BENCH_MAX_CONTENDERS && crc_kernel_describe(i, model, &report);
         i++) {
        if (crc_engine_init(&engines[count], model, report.name) != CRC_OK)
            continue;
        contenders[count] = (struct contender){bench_engine, &engines[count]};
        count++;
    }

    const char *selected = engine_for(options, model)->kernel;
    output_printf("\n%s\n%8s", model_title(model), "bytes");
    for (size_t k = 0; k < count; k++)
        output_printf(" %9s%s", engines[k].kernel, strcmp(engines[k].kernel, selected) ? "" : "*");
    output_printf("\n");

    bool agreed = true;
    for (size_t i = 0; i < BENCH_LENGTH_COUNT; i++) {
        const struct workload workload = bench_workload(bench_lengths[i]);
        bench_compare(contenders, count, &workload);
        output_printf("%8zu", bench_lengths[i]);
        for (size_t k = 0; k < count; k++) {
            output_printf(" %9.2f", (double)bench_lengths[i] / contenders[k].nanoseconds);
            agreed &= contenders[k].sum == contenders[0].sum;
        }
        output_printf("\n");
        output_flush();
    }
    if (!agreed)
        message("the kernels disagree about %s", model_title(model));
    return agreed;
}

bool run_benchmark(const struct options *options)
{
    output_printf("GB/s on one core, in independent calls on cached data. * is auto's choice.\n");
    if (given(options, OPTION_ALGORITHM))
        return print_table(options, options->model);

    static const char *const usual[] = {"crc32", "crc32c", "crc16-xmodem"};
    bool ok = true;
    for (size_t i = 0; i < sizeof usual / sizeof *usual; i++)
        ok &= print_table(options, crc_model_find(usual[i]));
    return ok;
}
