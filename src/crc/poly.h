/*
 * Arithmetic modulo G = P x^(64 - width), on polynomials in the state's bit order:
 * x^0 is bit 0 for an MSB-first model, and bit 63 for a reflected one.
 */
#ifndef CRC_POLY_H
#define CRC_POLY_H

#include "crc/crc.h"

static inline uint64_t poly_one(const struct crc_engine *engine)
{
    return engine->model.refin ? UINT64_C(1) << 63 : 1;
}

/* Returns a x^exponent mod G, computed a bit at a time. */
uint64_t poly_shift(const struct crc_engine *engine, uint64_t a, unsigned exponent);

uint64_t poly_multiply(const struct crc_engine *engine, uint64_t a, uint64_t b);

/* The crc_multiply_fn for kernels that have no carry-less multiply. */
crc_multiply_fn poly_multiply_portable;

/* Sets the start state, the generator and the value's place in the state. */
void poly_prepare(struct crc_engine *engine);

/* Sets engine->multiply and engine->powers, which crc_zeros needs. */
void poly_prepare_powers(struct crc_engine *engine, crc_multiply_fn *multiply);

/* Does the same, and also sets the constants in engine->fold. */
void poly_prepare_folding(struct crc_engine *engine, crc_multiply_fn *multiply);

/*
 * The weights of successive 8-byte words, the first of which starts `distance` bytes before the
 * end of the message. Distances that differ by 8 share a row, so one load fetches a vector's.
 */
static inline const uint8_t *poly_weights(const struct crc_engine *engine, size_t distance)
{
    /* &weights[distance % 8][CRC_WEIGHT_SPAN / 8 - distance / 8], in three operations */
    const size_t row_size = sizeof engine->fold.weights[0];
    const uint8_t *origin = (const uint8_t *)engine->fold.weights + CRC_WEIGHT_SPAN;
    return origin + distance % 8 * (row_size + 1) - distance;
}

#endif
