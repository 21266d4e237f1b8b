#include "config.h"
#include "crc/kernels/kernel.h"

#define TARGET __attribute__((target("sse4.2")))
#define FEATURES CPU_SSE42

static bool has_instruction(const struct crc_model *model)
{
    return instruction_for(model) == INSTRUCTION_CRC32C;
}

#if HAVE_KERNEL_SSE42
#include "crc/kernels/x86/instruction.h"

#include "crc/kernels/streams_template.h"

ENTRY_POINT(update)
{
    return update_by_streams(engine, state, data, size, INSTRUCTION_CRC32C);
}

static void prepare(struct crc_engine *engine, uint32_t features)
{
    (void)features;
    prepare_streams(engine);
    engine->update = update;
}
#endif

const struct crc_kernel crc_sse42 = {
    .name = "sse42",
    .method = "three streams of crc32 instructions",
    .features = FEATURES,
    .supports = has_instruction,
    .limit = "it computes only CRC-32C's polynomial, reflected",
#if HAVE_KERNEL_SSE42
    .prepare = prepare,
#endif
};
