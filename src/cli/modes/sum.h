#ifndef CLI_MODES_SUM_H
#define CLI_MODES_SUM_H

#include "cli/options/options.h"
#include "list/format.h"

/* The lines that the options ask for. */
struct format format_for(const struct options *options);

#endif
