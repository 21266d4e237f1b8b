/* The modes that describe the program: --help, --version and the two listings. */
#include "config.h"

#include "cli/modes/modes.h"
#include "cli/options/algorithm.h"
#include "cli/output/output.h"

#include <inttypes.h>
#include <stdio.h>

static void describe_option(const struct option_spec *spec)
{
    char letter[sizeof "-a,"] = "";
    if (spec->letter)
        snprintf(letter, sizeof letter, "-%c,", spec->letter);
    char name[32];
    snprintf(name, sizeof name, "--%s%s%s", spec->name, spec->argument ? "=" : "",
             spec->argument ? spec->argument : "");
    output_printf("  %3s %-18s  %s\n", letter, name, spec->help);
}

bool run_help(const struct options *options)
{
    (void)options;
    output_printf("Usage: crcsum [OPTION]... [FILE]...\n"
                  "Print or check CRCs. With no FILE, or when FILE is -, read standard input.\n");
    for (const struct option_spec *spec = option_specs; spec->name; spec++) {
        if (spec->heading)
            output_printf("\n%s:\n", spec->heading);
        describe_option(spec);
    }
    output_printf("\nThe exit status is 0 only if everything was read, verified and written.\n"
                  "'man crcsum' is the full reference, with examples.\n");
    return true;
}

bool run_version(const struct options *options)
{
    (void)options;
    output_printf("%s\nCopyright (c) 2026 The crcsum authors. MIT License.\n", PACKAGE_STRING);
    return true;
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

bool run_list_algorithms(const struct options *options)
{
    (void)options;
    for (size_t i = 0; i < crc_catalogue_size; i++)
        describe_model(&crc_catalogue[i]);
    return true;
}

bool run_list_kernels(const struct options *options)
{
    const char *selected = engine_for(options, options->model)->kernel;
    struct crc_kernel_report report;
    for (size_t i = 0; crc_kernel_describe(i, options->model, &report); i++) {
        const char *state = report.status == CRC_OK ? "available" : "unavailable";
        output_printf("%-9s %-12s %s\n", report.name,
                      strcmp(report.name, selected) == 0 ? "selected" : state, report.reason);
    }
    return true;
}
