#include "config.h"
#include "crc/kernel.h"

#define TARGET __attribute__((target("sse4.2")))
#define FEATURES CPU_SSE42

static bool has_instruction(const struct crc_model *model)
{
    return model->refin && has_generator(model, 32, POLY_CRC32C);
}

#if HAVE_KERNEL_SSE42
#include <immintrin.h>

static TARGET uint64_t update(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                              size_t size)
{
    (void)engine;
    for (; size >= 8; data += 8, size -= 8)
        state = _mm_crc32_u64(state, load_bytes(data, 8));
    for (; size > 0; data++, size--)
        state = _mm_crc32_u8((uint32_t)state, *data);
    return state;
}

static void prepare(struct crc_engine *engine)
{
    engine->update = update;
}
#endif

const struct crc_kernel crc_sse42 = {
    .name = "sse42",
    .method = "the crc32 instruction",
    .features = FEATURES,
    .supports = has_instruction,
    .limit = "it computes only CRC-32C's polynomial, reflected",
#if HAVE_KERNEL_SSE42
    .prepare = prepare,
#endif
};
