/* Expected values and test data that owe nothing to the engine. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "crc/crc.h"

/* The textbook shift register, a bit at a time: `width` bits, never reflected. */
uint64_t oracle_update(const struct crc_model *model, uint64_t reg, const uint8_t *data,
                       size_t size);
uint64_t oracle_finish(const struct crc_model *model, uint64_t reg);
uint64_t oracle_crc(const struct crc_model *model, const void *data, size_t size);

/* The same sequence in every run. */
uint64_t random_word(void);
uint64_t random_bits(unsigned width);
size_t random_below(size_t limit);
void random_fill(uint8_t *data, size_t size);

#endif
