/* Several CRCs in one pass. The remainder modulo P Q determines those modulo P and modulo Q. */
#include "crc/kernels/kernel.h"

bool crc_model_multiply(struct crc_model *product, const struct crc_model *factor)
{
    const struct crc_model a = *product;
    if (a.width > 0 && (a.width + factor->width > 64 || a.refin != factor->refin))
        return false;
    /* The leading terms are not stored: (x^m + a)(x^n + f) = x^(m + n) + f x^m + a (x^n + f). */
    uint64_t poly = factor->poly << a.width;
    for (unsigned bit = 0; a.width > 0 && bit <= factor->width; bit++)
        if (bit == factor->width || factor->poly >> bit & 1)
            poly ^= a.poly << bit;
    *product = (struct crc_model){
        .width = a.width + factor->width,
        .refin = factor->refin,
        .refout = factor->refin,
        .poly = poly,
    };
    return true;
}

/* The product's state, XORed into the next 8 bytes, stands for all the bytes before them. */
uint64_t crc_update_after_product(const struct crc_engine *engine, uint64_t state,
                                  uint64_t product_state, uint64_t skipped, const void *data,
                                  size_t size)
{
    const uint64_t first =
        little_endian(load_bytes(data, 8) ^ in_message_order(product_state, engine->model.refin));
    state = crc_update(engine, crc_zeros(engine, state, skipped), &first, 8);
    return crc_update(engine, state, (const uint8_t *)data + 8, size - 8);
}

bool crc_pair_init(struct crc_engine *pair, const struct crc_engine *const engines[2])
{
    struct crc_model product = engines[0]->model;
    return crc_model_multiply(&product, &engines[1]->model) && product.width == 64 &&
           crc_engine_init(pair, &product, engines[0]->kernel) == CRC_OK;
}

void crc_pair_update(const struct crc_engine *pair, const struct crc_engine *const engines[2],
                     uint64_t states[2], const void *data, size_t size)
{
    const size_t head = size - 8;
    const uint64_t state = crc_update(pair, 0, data, head);
    for (size_t i = 0; i < 2; i++)
        states[i] = crc_update_after_product(engines[i], states[i], state, head,
                                             (const uint8_t *)data + head, 8);
}
