/* The command line, parsed and checked. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/option_table.h"
#include "crc/crc.h"

struct options {
    option_set given; /* of options that override one another, only the last */
    const struct crc_model *model;
    const char *kernel;
    size_t jobs; /* 0: by default */
    const char *names_from;
    const char *const *operands; /* "-" if no input is named at all */
    size_t operand_count;
};

static inline bool given(const struct options *options, enum option_id id)
{
    return options->given >> id & 1;
}

/* A usage error is fatal. */
void options_parse(struct options *options, int argc, char **argv);

#endif
