/* argv -> the options as they were given, checked against the table's rules for combining them. */
#ifndef CLI_OPTIONS_FLAGS_H
#define CLI_OPTIONS_FLAGS_H

#include "base/buffer.h"
#include "cli/options/option_table.h"

#define TRY_HELP "\nTry 'crcsum --help' for more information."

struct flags {
    option_set given; /* of options that override one another, only the last */
    struct argument {
        enum option_id option;
        const char *text;
    } * arguments; /* of every option that takes one, in order; the caller frees them */
    size_t argument_count;
    char **operands;
    size_t operand_count;
};

/* It stops at --help or --version. For a bad command line it adds a message and returns false. */
bool flags_read(struct flags *flags, int argc, char **argv, struct buffer *messages);

#endif
