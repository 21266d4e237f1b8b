/* The causes that the values and the size can show. A pipe gets these too. */
#ifndef CLI_EXPLAIN_VALUES_H
#define CLI_EXPLAIN_VALUES_H

#include "cli/explain/failure.h"

bool explain_as_sum_list(struct failure *failure);
bool explain_as_swapped(struct failure *failure);
bool explain_as_inverted(struct failure *failure);
bool explain_as_decimal(struct failure *failure);
bool explain_as_line_feed(struct failure *failure);
bool explain_as_flipped_bit(struct failure *failure);
bool explain_as_upload_in_parts(struct failure *failure);

/* The test of explain_as_decimal, for any algorithm and what it gives. */
bool explain_as_decimal_of(struct failure *failure, const struct crc_engine *engine, uint64_t crc);

#endif
