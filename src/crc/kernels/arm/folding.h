/* The body of both AArch64 folding kernels. The including file defines its tuning numbers. */
#include "crc/kernels/arm/instruction.h"

#include <arm_neon.h>

typedef uint64x2_t lane;
typedef uint64x2_t vector;

/* These were not timed on Arm. They follow x86/pclmul.c, with a margin for a faster multiplier. */
enum {
    INSTRUCTION_BELOW = 128,
    FUSED_FROM = 1024,
    CCITT_XOR_FROM = 4096,
};

INLINE lane lane_of(uint64_t low, uint64_t high)
{
    return (lane){low, high};
}

INLINE vector vector_of(uint64_t word)
{
    return lane_of(word, 0);
}

INLINE lane lane_multiply_low(lane a, lane b)
{
    return vreinterpretq_u64_p128(vmull_p64((poly64_t)a[0], (poly64_t)b[0]));
}

INLINE lane lane_multiply_high(lane a, lane b)
{
    return vreinterpretq_u64_p128(
        vmull_high_p64(vreinterpretq_p64_u64(a), vreinterpretq_p64_u64(b)));
}

INLINE vector swap_lanes(vector v)
{
    const uint8x16_t reversal = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    return vreinterpretq_u64_u8(vqtbl1q_u8(vreinterpretq_u8_u64(v), reversal));
}

INLINE vector broadcast(lane value)
{
    return value;
}

INLINE vector multiply_low(vector v, vector w, bool crossed)
{
    return lane_multiply_low(v, crossed ? vextq_u64(w, w, 1) : w);
}

INLINE vector multiply_high(vector v, vector w, bool crossed)
{
    return lane_multiply_high(v, crossed ? vextq_u64(w, w, 1) : w);
}

/* The order is the compiler's to choose: some cores fuse a multiply with the XOR after it. */
INLINE vector keep_order(vector v)
{
    return v;
}

INLINE vector keep_grouping(vector v)
{
    return v;
}

INLINE lane add_lanes(vector v)
{
    return v;
}

#include "crc/kernels/fused_template.h"
#include "crc/kernels/xor_template.h"

DEFINE_FUSED(crc32, INSTRUCTION_CRC32)
DEFINE_FUSED(crc32c, INSTRUCTION_CRC32C)

static void prepare_folding(struct crc_engine *engine, uint32_t features)
{
    (void)features;
    use_folding(engine);
    offer_xor_ccitt(engine, CCITT_XOR_FROM);
    if (instruction_for(&engine->model) == INSTRUCTION_CRC32)
        use_fused_crc32(engine);
    if (instruction_for(&engine->model) == INSTRUCTION_CRC32C)
        use_fused_crc32c(engine);
}

static void bind_folding(struct crc_named_calls *calls, uint32_t features)
{
    (void)features;
    calls->crc32 = named_fused_crc32;
    calls->crc32c = named_fused_crc32c;
    calls->crc16_xmodem = named_crc16_xmodem;
}
