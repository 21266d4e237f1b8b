/* The body of every x86 folding kernel. The including file defines its vector type and tuning. */
#include "crc/kernels/x86/instruction.h"

INLINE vector swap_lanes(vector v)
{
    const lane reversal = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return VECTOR_SHUFFLE(v, broadcast(reversal));
}

INLINE vector multiply_low(vector v, vector w, bool crossed)
{
    return crossed ? VECTOR_CLMUL(v, w, 0x10) : VECTOR_CLMUL(v, w, 0x00);
}

INLINE vector multiply_high(vector v, vector w, bool crossed)
{
    return crossed ? VECTOR_CLMUL(v, w, 0x01) : VECTOR_CLMUL(v, w, 0x11);
}

/* The value is only an input. As an output too, GCC copies it, which costs a shared core 5%. */
INLINE vector keep_order(vector v)
{
    __asm__ volatile("" : : "v"(v));
    return v;
}

/* Before AVX-512, CCITT's ring takes all 16 registers, and regrouped sums would spill. */
INLINE vector keep_grouping(vector v)
{
    if (sizeof v < 64)
        __asm__ volatile("" : "+v"(v));
    return v;
}

#include "crc/kernels/fused_template.h"
#include "crc/kernels/xor_template.h"
#ifdef HAS_INTERLEAVING
#include "crc/kernels/interleaved_template.h"

DEFINE_INTERLEAVED(zen, RING_STEPS, INTERLEAVED_FROM)

/* Measured on an Ice Lake Xeon, from two turns of the ring on. More steps were slower. */
DEFINE_INTERLEAVED(ice_lake, 1, 98304)
#endif

DEFINE_FUSED(crc32c, INSTRUCTION_CRC32C)

/* With three crc32 units, the instruction alone wins up to this length. Measured on Zen 5. */
enum {
    TRIPLE_INSTRUCTION_BELOW = 144
};

DEFINE_SHORT_PATHS(crc32c_triple, INSTRUCTION_CRC32C, TRIPLE_INSTRUCTION_BELOW)

static void prepare_folding(struct crc_engine *engine, uint32_t features)
{
    use_folding(engine);
    offer_xor_ccitt(engine, CCITT_XOR_FROM);
#ifdef CRC32_XOR_FROM
    /* Five loads and a store for each vector beat two multiplies only where those are slow. */
    if (features & CPU_SLOW_MULTIPLIER)
        offer_xor_crc32(engine, CRC32_XOR_FROM);
#endif
#ifdef HAS_INTERLEAVING
    if (features & CPU_SLOW_MULTIPLIER)
        offer_interleaved_zen(engine);
    if (features & CPU_ICE_LAKE && VECTOR_SIZE == 64)
        offer_interleaved_ice_lake(engine);
#endif
    if (instruction_for(&engine->model) != INSTRUCTION_CRC32C)
        return;
    use_fused_crc32c(engine);
    if (features & CPU_TRIPLE_CRC32)
        engine->update = update_crc32c_triple;
}

RUNS_EARLY static void bind_folding(struct crc_named_calls *calls, uint32_t features)
{
    calls->crc32 = named_crc32;
    calls->crc32c = features & CPU_TRIPLE_CRC32 ? named_fused_crc32c_triple : named_fused_crc32c;
    calls->crc16_xmodem = named_crc16_xmodem;
}
