/* The x86 kernel for CPUs that have SSE4.2's crc32 instruction but no carry-less multiply. */
#include "config.h"
#include "crc/kernels/kernel.h"

#define TARGET __attribute__((target("sse4.2")))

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
#endif

const struct crc_kernel crc_sse42 = {
    .name = "sse42",
    .method = "three streams of crc32 instructions",
    .features = CPU_SSE42,
    .supports = has_instruction,
    .limit = "it computes only CRC-32C's polynomial, reflected",
#if HAVE_KERNEL_SSE42
    .prepare = prepare_streams,
#endif
};
