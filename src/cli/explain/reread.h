/* The causes that take a second reading. They share one, and all failures share a limit on that. */
#ifndef CLI_EXPLAIN_REREAD_H
#define CLI_EXPLAIN_REREAD_H

#include "cli/explain/causes.h"

bool explain_as_line_ends(struct failure *failure);

/* Or another range, byte order or word order. It is the search of --identify, with one sample. */
bool explain_as_other_crc(struct failure *failure);

/* It may be NULL. */
void rereader_free(struct rereader *rereader);

#endif
