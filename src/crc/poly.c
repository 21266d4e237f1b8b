/* Polynomial arithmetic, and the operations on CRCs that follow from it. See src/crc/README. */
#include "crc/poly.h"

#include <string.h>

uint64_t crc_reflect(uint64_t word, unsigned width)
{
    word = __builtin_bswap64(word);
    word = (word >> 4 & 0x0f0f0f0f0f0f0f0f) | (word & 0x0f0f0f0f0f0f0f0f) << 4;
    word = (word >> 2 & 0x3333333333333333) | (word & 0x3333333333333333) << 2;
    word = (word >> 1 & 0x5555555555555555) | (word & 0x5555555555555555) << 1;
    return word >> (64 - width);
}

/* The coefficient of x^63. */
static uint64_t leading_bit(const struct crc_engine *engine, uint64_t a)
{
    return engine->model.refin ? a & 1 : a >> 63;
}

static uint64_t times_x_truncated(const struct crc_engine *engine, uint64_t a)
{
    return engine->model.refin ? a >> 1 : a << 1;
}

static uint64_t times_x(const struct crc_engine *engine, uint64_t a)
{
    return times_x_truncated(engine, a) ^ (engine->generator & -leading_bit(engine, a));
}

uint64_t poly_shift(const struct crc_engine *engine, uint64_t a, unsigned exponent)
{
    for (; exponent > 0; exponent--)
        a = times_x(engine, a);
    return a;
}

/* Horner's rule over the coefficients of b. */
uint64_t poly_multiply(const struct crc_engine *engine, uint64_t a, uint64_t b)
{
    uint64_t product = 0;
    for (int i = 0; i < 64; i++) {
        product = times_x(engine, product) ^ (a & -leading_bit(engine, b));
        b = times_x_truncated(engine, b);
    }
    return product;
}

/* The 64 lowest coefficients of floor(x^exponent / G): the carries of the long division. */
static uint64_t quotient_of_power(const struct crc_engine *engine, unsigned exponent)
{
    uint64_t quotient = 0;
    uint64_t remainder = poly_one(engine);
    for (; exponent > 0; exponent--) {
        quotient = times_x_truncated(engine, quotient) ^
                   (poly_one(engine) & -leading_bit(engine, remainder));
        remainder = times_x(engine, remainder);
    }
    return quotient;
}

/* A catalogue parameter times x^(64 - width), in the state's bit order. */
static uint64_t scaled(const struct crc_model *model, uint64_t parameter)
{
    return model->refin ? crc_reflect(parameter, model->width) : parameter << (64 - model->width);
}

void poly_prepare(struct crc_engine *engine)
{
    const struct crc_model *model = &engine->model;
    engine->generator = scaled(model, model->poly);
    engine->start = scaled(model, model->init);
    engine->value_reflected = model->refin != model->refout;
    engine->value_shift = model->refin ? 0 : 64 - model->width;
}

/*
 * A carry-less product of reflected words comes out multiplied by x, so each reflected
 * constant is one power of x short. G / x drops G's x^0 term; odd_mask restores it.
 */
void poly_prepare_folding(struct crc_engine *engine, crc_multiply_fn *multiply)
{
    const bool reflected = engine->model.refin;
    for (int half = 0; half < 2; half++) {
        engine->fold.inverse[half] = quotient_of_power(engine, 128 - reflected);
        engine->fold.half_inverse[half] = quotient_of_power(engine, 127);
        engine->fold.divisor[half] = reflected ? engine->generator << 1 | 1 : engine->generator;
    }
    engine->fold.odd_mask = engine->generator & poly_one(engine) ? UINT64_MAX : 0;

    poly_prepare_powers(engine, multiply);

    /* Each weight is its neighbour in the row, which is 8 bytes nearer the end, times x^64. */
    memset(engine->fold.weights, 0, sizeof engine->fold.weights);
    for (unsigned distance = 1; distance <= CRC_WEIGHT_SPAN; distance++) {
        uint64_t *weight = &engine->fold.weights[distance % 8][CRC_WEIGHT_SPAN / 8 - distance / 8];
        *weight = distance <= 8 ? poly_shift(engine, poly_one(engine), 8 * distance - reflected)
                                : multiply(engine, weight[1], engine->powers[3]);
    }
}

uint64_t poly_multiply_portable(const struct crc_engine *engine, uint64_t a, uint64_t b)
{
    return poly_shift(engine, poly_multiply(engine, a, b), engine->model.refin);
}

/* A reflected power lacks one factor x. Squaring keeps it so, because `multiply` supplies one. */
void poly_prepare_powers(struct crc_engine *engine, crc_multiply_fn *multiply)
{
    engine->multiply = multiply;
    engine->powers[0] = poly_shift(engine, poly_one(engine), 8 - engine->model.refin);
    for (size_t k = 1; k < 64; k++)
        engine->powers[k] = engine->multiply(engine, engine->powers[k - 1], engine->powers[k - 1]);
}

/* Computes state x^(8 count), with one multiplication for each bit that is set in the count. */
uint64_t crc_zeros(const struct crc_engine *engine, uint64_t state, uint64_t count)
{
    for (; count > 0; count &= count - 1)
        state = engine->multiply(engine, state, engine->powers[__builtin_ctzll(count)]);
    return state;
}

/* B's state includes the term start x^(8 size_b). Replace `start` in that term by A's state. */
uint64_t crc_combine(const struct crc_engine *engine, uint64_t a, uint64_t b, uint64_t size_b)
{
    const uint64_t correction = crc_zeros(engine, crc_resume(engine, a) ^ engine->start, size_b);
    return crc_finish(engine, crc_resume(engine, b) ^ correction);
}
