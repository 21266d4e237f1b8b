/* Messages that guess what the user meant. None of them changes a verdict. */
#ifndef CLI_OUTPUT_HINTS_H
#define CLI_OUTPUT_HINTS_H

#include "cli/settings.h"

/* For a list whose missing files lie in the other place: gives the command that checks those. */
void hint_other_base(const struct settings *settings, const char *list_name, bool is_sfv);

#endif
