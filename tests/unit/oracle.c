/* A CRC computed a bit at a time, and repeatable random numbers. */
#include "oracle.h"

static uint64_t low_bits(uint64_t word, unsigned width)
{
    return word & UINT64_MAX >> (64 - width);
}

uint64_t oracle_update(const struct crc_model *model, uint64_t reg, const uint8_t *data,
                       size_t size)
{
    for (size_t i = 0; i < size; i++) {
        for (unsigned bit = 0; bit < 8; bit++) {
            const uint64_t in = data[i] >> (model->refin ? bit : 7 - bit);
            const uint64_t carry = (reg >> (model->width - 1) ^ in) & 1;
            reg = reg << 1 ^ (model->poly & -carry);
        }
    }
    return low_bits(reg, model->width);
}

uint64_t oracle_finish(const struct crc_model *model, uint64_t reg)
{
    uint64_t mirrored = 0;
    for (unsigned bit = 0; bit < model->width; bit++)
        mirrored = mirrored << 1 | (reg >> bit & 1);
    return (model->refout ? mirrored : reg) ^ model->xorout;
}

uint64_t oracle_crc(const struct crc_model *model, const void *data, size_t size)
{
    return oracle_finish(model, oracle_update(model, model->init, data, size));
}

/* A counter, scrambled by multiplications: not linear over GF(2), as a CRC is. */
uint64_t random_word(void)
{
    static uint64_t counter = 2026;
    uint64_t word = counter++;
    for (int round = 0; round < 3; round++) {
        word *= 0x9e3779b97f4a7c15;
        word ^= word >> 29;
    }
    return word;
}

uint64_t random_bits(unsigned width)
{
    return low_bits(random_word(), width);
}

size_t random_below(size_t limit)
{
    return (size_t)(random_word() % limit);
}

void random_fill(uint8_t *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        data[i] = (uint8_t)random_word();
}
