/* Unsigned numbers as digits, and back. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/buffer.h"

#include <stdint.h>

#define DECIMAL_DIGITS "0123456789"
#define HEX_DIGITS DECIMAL_DIGITS "abcdefABCDEF"

enum {
    LONGEST_DECIMAL = 20
};

char *number_put_hex(char *at, uint64_t number, size_t length, bool upper_case);
char *number_put_decimal(char *at, uint64_t number);

/* Digits alone, at least one, that fit 64 bits. Reading stops at the first byte that is none. */
bool number_read(struct span text, unsigned base, uint64_t *number);

/* Takes 0x or 0X off the text, if more follows. */
bool number_skip_0x(struct span *text);

#endif
