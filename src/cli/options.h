/* The command line, parsed and checked. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/option_table.h"
#include "crc/crc.h"

struct options {
    option_set given; /* of options that override one another, only the last */
    const struct crc_model *model;
    const char *kernel;
    const char *const *operands; /* "-" if there were none */
    size_t operand_count;
};

static inline bool given(const struct options *options, enum option_id id)
{
    return options->given >> id & 1;
}

/* A usage error is fatal. */
void options_parse(struct options *options, int argc, char **argv);

#endif
