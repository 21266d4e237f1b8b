/* The AArch64 kernel for CPUs that have the CRC instructions but no carry-less multiply. */
#include "config.h"
#include "crc/kernels/kernel.h"

#define TARGET __attribute__((target("+crc")))

static bool has_instruction(const struct crc_model *model)
{
    return instruction_for(model) != INSTRUCTION_NONE;
}

#if HAVE_KERNEL_ARMCRC
#include "crc/kernels/arm/instruction.h"

#include "crc/kernels/streams_template.h"

ENTRY_POINT(update)
{
    return engine->model.poly == POLY_CRC32
               ? update_by_streams(engine, state, data, size, INSTRUCTION_CRC32)
               : update_by_streams(engine, state, data, size, INSTRUCTION_CRC32C);
}
#endif

const struct crc_kernel crc_armcrc = {
    .name = "armcrc",
    .method = "three streams of CRC instructions",
    .features = CPU_ARM_CRC32,
    .supports = has_instruction,
    .limit = "it computes only CRC-32's and CRC-32C's polynomials, reflected",
#if HAVE_KERNEL_ARMCRC
    .prepare = prepare_streams,
#endif
};
