/* --benchmark: the speed of every runnable kernel on this machine. */
#include "config.h"

#include "base/sizes.h"
#include "cli/bench.h"
#include "cli/modes/modes.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"

static void print_table(struct run *run, const struct crc_model *model)
{
    static struct crc_engine engines[BENCH_MAX_CONTENDERS];
    struct contender contenders[BENCH_MAX_CONTENDERS];
    size_t count = 0;
    struct crc_kernel_report report;
    for (size_t i = 0; count < BENCH_MAX_CONTENDERS && crc_kernel_describe(i, model, &report);
         i++) {
        if (crc_engine_init(&engines[count], model, report.name) != CRC_OK)
            continue;
        contenders[count] = (struct contender){.run = bench_engine, .context = &engines[count]};
        count++;
    }

    const char *selected = run_engines(run, model)->each[0]->kernel;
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
        run_error(run, "the kernels disagree about %s", model_title(model));
}

void run_benchmark(struct run *run)
{
    static const char *const usual[] = {"crc32", "crc32c", "crc16-xmodem"};
    const struct crc_model *chosen = settings_chosen_model(run->settings);
    output_printf("GB/s on one core, in independent calls on cached data. * is auto's choice.\n");
    for (size_t i = 0; i < (chosen ? 1 : COUNT_OF(usual)); i++)
        print_table(run, chosen ? chosen : crc_model_find(usual[i]));
}
