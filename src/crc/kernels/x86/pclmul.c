/* The x86 kernel that folds 128-bit vectors, with PCLMULQDQ. */
#include "config.h"
#include "crc/kernels/kernel.h"

#define TARGET __attribute__((target("sse4.2,pclmul")))

#if HAVE_KERNEL_PCLMUL
#include "crc/kernels/x86/lane.h"

typedef __m128i vector;
#define VECTOR_CLMUL _mm_clmulepi64_si128
#define VECTOR_SHUFFLE _mm_shuffle_epi8

enum {
    ACCUMULATORS = 6,   /* on Skylake a fold takes 10 cycles, and one can start in every other */
    STREAM_STRIDE = 48, /* three crc32 streams take about as long as a round of multiplies */
    /* The sizes at which the method changes, measured on Zen 3. The templates explain each. */
    INSTRUCTION_BELOW = 480,
    FUSED_FROM = 480,
    CCITT_XOR_FROM = 1024,
};
#define CRC32_XOR_FROM 20480

INLINE vector vector_of(uint64_t word)
{
    return _mm_cvtsi64_si128((long long)word);
}

INLINE vector broadcast(lane value)
{
    return value;
}

INLINE lane add_lanes(vector v)
{
    return v;
}

#include "crc/kernels/x86/folding.h"
#endif

const struct crc_kernel crc_pclmul = {
    .name = "pclmul",
    .method = "carry-less folding on 128 bits",
    .features = CPU_SSSE3 | CPU_SSE41 | CPU_SSE42 | CPU_PCLMULQDQ,
#if HAVE_KERNEL_PCLMUL
    .prepare = prepare_folding,
    .bind = bind_folding,
#endif
};
