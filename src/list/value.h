/* A CRC as text. */
#ifndef LIST_VALUE_H
#define LIST_VALUE_H

#include "base/buffer.h"

#include <stdint.h>

void value_add_hex(struct buffer *out, uint64_t crc, unsigned width, bool upper_case);

/* Exactly `length` hex digits. Stops at the first byte that is not one, so at a NUL. */
bool value_read_hex(const char *text, size_t length, uint64_t *number);

/* A value of that width, with all its digits. */
bool value_read(const char *text, size_t length, unsigned width, uint64_t *crc);

#endif
