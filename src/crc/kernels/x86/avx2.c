/* The x86 kernel that folds 256-bit vectors, with AVX2 and VPCLMULQDQ. */
#include "config.h"
#include "crc/kernels/kernel.h"

#define TARGET __attribute__((target("avx2,pclmul,vpclmulqdq")))

#if HAVE_KERNEL_AVX2
#include "crc/kernels/x86/lane.h"

typedef __m256i vector;
#define VECTOR_CLMUL _mm256_clmulepi64_epi128
#define VECTOR_SHUFFLE _mm256_shuffle_epi8

enum {
    ACCUMULATORS = 4,
    STREAM_STRIDE = 48, /* on Zen 3, 18 crc32 instructions for 16 cycles of multiplies */
    RING_STEPS = 6,     /* on Zen 3, 34 loads for 16 cycles of multiplies */
    /* The sizes at which the method changes, measured on Zen 3. The templates explain each. */
    INSTRUCTION_BELOW = 176,
    FUSED_FROM = 1280,
    CCITT_XOR_FROM = 1792,
    INTERLEAVED_FROM = 40960,
};
#define CRC32_XOR_FROM 40960

INLINE vector vector_of(uint64_t word)
{
    return _mm256_zextsi128_si256(_mm_cvtsi64_si128((long long)word));
}

INLINE vector broadcast(lane value)
{
    return _mm256_broadcastsi128_si256(value);
}

INLINE lane add_lanes(vector v)
{
    return _mm256_castsi256_si128(v) ^ _mm256_extracti128_si256(v, 1);
}

#define HAS_INTERLEAVING
#include "crc/kernels/x86/folding.h"
#endif

const struct crc_kernel crc_avx2 = {
    .name = "avx2",
    .method = "carry-less folding on 256 bits",
    .features = CPU_SSSE3 | CPU_SSE41 | CPU_SSE42 | CPU_PCLMULQDQ | CPU_AVX | CPU_YMM_STATE |
                CPU_AVX2 | CPU_VPCLMULQDQ,
#if HAVE_KERNEL_AVX2
    .prepare = prepare_folding,
    .bind = bind_folding,
#endif
};
