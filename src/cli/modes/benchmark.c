/* --benchmark: the speed of every runnable kernel on this machine. */
#include "config.h"

#include "cli/bench.h"
#include "cli/modes/modes.h"
#include "cli/options/algorithm.h"
#include "cli/output/output.h"

static bool print_table(const struct options *options, const struct crc_model *model)
{
    static struct crc_engine engines[RACE_MAX_RUNNERS];
    struct runner runners[RACE_MAX_RUNNERS];
    size_t count = 0;
    struct crc_kernel_report report;
    for (size_t i = 0; count < RACE_MAX_RUNNERS && crc_kernel_describe(i, model, &report); i++) {
        if (crc_engine_init(&engines[count], model, report.name) != CRC_OK)
            continue;
        runners[count] = (struct runner){race_engine, &engines[count]};
        count++;
    }

    const char *selected = engine_for(options, model)->kernel;
    output_printf("\n%s\n%8s", model_title(model), "bytes");
    for (size_t k = 0; k < count; k++)
        output_printf(" %9s%s", engines[k].kernel, strcmp(engines[k].kernel, selected) ? "" : "*");
    output_printf("\n");

    bool agreed = true;
    for (size_t i = 0; i < RACE_LENGTH_COUNT; i++) {
        const struct course course = race_course(race_lengths[i]);
        race(runners, count, &course);
        output_printf("%8zu", race_lengths[i]);
        for (size_t k = 0; k < count; k++) {
            output_printf(" %9.2f", (double)race_lengths[i] / runners[k].nanoseconds);
            agreed &= runners[k].sum == runners[0].sum;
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
