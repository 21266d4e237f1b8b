/* Verifies one list. */
#ifndef CLI_MODES_CHECK_LIST_H
#define CLI_MODES_CHECK_LIST_H

#include "cli/modes/check_entry.h"

void check_list(struct check *check, const struct source *source);

/* Whether the check is to end with a total, as far as its lists have been read. */
bool check_shows_total(const struct check *check);

#endif
