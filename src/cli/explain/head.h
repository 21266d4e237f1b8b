/* The causes of failure that the first bytes of an input show. */
#ifndef CLI_EXPLAIN_HEAD_H
#define CLI_EXPLAIN_HEAD_H

#include "cli/explain/causes.h"

bool explain_as_rom_header(struct failure *failure);
bool explain_as_container(struct failure *failure);

#endif
