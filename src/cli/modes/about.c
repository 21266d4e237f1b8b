/* The modes that describe the program: --help, --version and the two listings. */
#include "config.h"

#include "cli/modes/modes.h"
#include "cli/options/option_table.h"
#include "cli/output/output.h"

#include <inttypes.h>

void run_help(struct run *run)
{
    (void)run;
    option_table_describe(output_begin());
    output_end();
}

void run_version(struct run *run)
{
    (void)run;
    output_printf("%s\nCopyright (c) 2026 The crcsum authors. MIT License.\n", PACKAGE_STRING);
}

static void describe_model(const struct crc_model *model)
{
    const int digits = (int)value_hex_digits(model->width);
    output_printf("%-23s width=%u poly=0x%0*" PRIx64 " init=0x%0*" PRIx64 " refin=%s refout=%s"
                  " xorout=0x%0*" PRIx64 " check=0x%0*" PRIx64 "%s%s\n",
                  model->name, model->width, digits, model->poly, digits, model->init,
                  model->refin ? "true" : "false", model->refout ? "true" : "false", digits,
                  model->xorout, digits, model->check, *model->aliases ? "  aliases: " : "",
                  model->aliases);
}

void run_list_algorithms(struct run *run)
{
    (void)run;
    for (size_t i = 0; i < crc_catalogue_size; i++)
        describe_model(&crc_catalogue[i]);
}

void run_list_kernels(struct run *run)
{
    const struct crc_model *model = run->settings->model;
    const char *selected = run_engines(run, model)->each[0]->kernel;
    struct crc_kernel_report report;
    for (size_t i = 0; crc_kernel_describe(i, model, &report); i++) {
        const char *state = report.status == CRC_OK ? "available" : "unavailable";
        output_printf("%-9s %-12s %s\n", report.name,
                      strcmp(report.name, selected) == 0 ? "selected" : state, report.reason);
    }
}
