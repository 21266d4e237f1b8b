/* Explains why an input does not have the expected value: both values, and what would give it. */
#ifndef CLI_MODES_MISMATCH_H
#define CLI_MODES_MISMATCH_H

#include "cli/modes/run.h"

void mismatch_explain(struct run *run, const struct value *expected, const struct job *job,
                      const struct result *result);

#endif
