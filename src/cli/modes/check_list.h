/* Verifies the entries of one list, and then says what is wrong with the list as a whole. */
#ifndef CLI_MODES_CHECK_LIST_H
#define CLI_MODES_CHECK_LIST_H

#include "cli/modes/run.h"
#include "verify/audit.h"

/* The audit may be NULL. Returns whether it was a list, and was read to its end. */
bool check_list(struct run *run, struct audit *audit, const struct source *source);

#endif
