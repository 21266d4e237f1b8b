/* Two CRCs for the price of one: a remainder modulo P Q holds those modulo P and modulo Q. */
#include "crc/kernels/kernel.h"

bool crc_pair_init(struct crc_engine *pair, const struct crc_engine *const engines[2])
{
    const struct crc_model *a = &engines[0]->model;
    const struct crc_model *b = &engines[1]->model;
    if (a->width + b->width != 64 || a->refin != b->refin)
        return false;
    /* The product of the two leading terms is the implied x^64. */
    uint64_t product = a->poly << b->width ^ b->poly << a->width;
    for (unsigned bit = 0; bit < b->width; bit++)
        product ^= (b->poly >> bit & 1) * (a->poly << bit);
    const struct crc_model model = {NULL, 64, a->refin, a->refin, product};
    return crc_engine_init(pair, &model, engines[0]->kernel) == CRC_OK;
}

/* The pair's state, XORed into the last 8 bytes, is a message that both CRCs take for the whole. */
void crc_pair_update(const struct crc_engine *pair, const struct crc_engine *const engines[2],
                     uint64_t states[2], const void *data, size_t size)
{
    const uint64_t state = crc_update(pair, 0, data, size - 8);
    const uint64_t last = load_bytes((const uint8_t *)data + size - 8, 8);
    const uint64_t whole = little_endian(last ^ in_message_order(state, pair->model.refin));
    for (size_t i = 0; i < 2; i++)
        states[i] = crc_update(engines[i], crc_zeros(engines[i], states[i], size - 8), &whole, 8);
}
