/* Verifies one list. */
#ifndef CLI_MODES_CHECK_LIST_H
#define CLI_MODES_CHECK_LIST_H

#include "cli/modes/check_entry.h"

void check_list(struct check *check, const struct source *source);

#endif
