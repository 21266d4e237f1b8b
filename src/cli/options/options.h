/* The command line, parsed and checked. */
#ifndef CLI_OPTIONS_OPTIONS_H
#define CLI_OPTIONS_OPTIONS_H

#include "cli/options/option_table.h"
#include "list/parse.h"
#include "read/read_config.h"

struct argument {
    enum option_id option;
    const char *text;
};

struct options {
    option_set given; /* of options that override one another, only the last */
    const struct crc_model *model;
    const char *kernel;
    struct reading reading; /* as far as the options decide it */
    struct expected_crc expected;
    const char *names_from;
    const char *const *operands; /* "-" if no input is named at all */
    size_t operand_count;
    bool input_is_unnamed;
    struct argument *arguments; /* of every option that takes one, in order; then a NULL text */
};

static inline bool given(const struct options *options, enum option_id id)
{
    return options->given >> id & 1;
}

/* NULL without -a. */
static inline const struct crc_model *chosen_model(const struct options *options)
{
    return given(options, OPTION_ALGORITHM) ? options->model : NULL;
}

/* Steps through the arguments of these options, from *argument = NULL. False after the last. */
bool next_argument(const struct options *options, option_set set, const struct argument **argument);

/* It carries out -C. A usage error is fatal. */
void options_parse(struct options *options, int argc, char **argv);

#endif
