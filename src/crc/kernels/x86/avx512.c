/* The x86 kernel that folds 512-bit vectors, with AVX-512 and VPCLMULQDQ. */
#include "config.h"
#include "crc/kernels/kernel.h"

#define INSTRUCTION_SETS "avx512f,avx512bw,avx512vl,bmi2,pclmul,vpclmulqdq"
#define TARGET __attribute__((target(INSTRUCTION_SETS)))

#if HAVE_KERNEL_AVX512
#include "crc/kernels/x86/lane.h"

typedef __m512i vector;
#define VECTOR_CLMUL _mm512_clmulepi64_epi128
#define VECTOR_SHUFFLE _mm512_shuffle_epi8

enum {
    ACCUMULATORS = 4,
    STREAM_STRIDE =
        24,         /* Intel's round of multiplies takes 8 cycles; more loses on a shared Zen 4 */
    RING_STEPS = 2, /* on Zen 4, 14 loads for 16 cycles of multiplies */
    /* The sizes at which the method changes, measured on Zen 4 and, for XOR, on Zen 5. */
    INSTRUCTION_BELOW = 96,
    FUSED_FROM = 5120,
    CCITT_XOR_FROM = 4096,
    INTERLEAVED_FROM = 86016, /* three turns of the ring */
};

INLINE vector vector_of(uint64_t word)
{
    return _mm512_zextsi128_si512(_mm_cvtsi64_si128((long long)word));
}

#define HAS_LOAD_SHORT

/* Bytes that are masked off are not read, and cannot fault. */
INLINE vector load_short(const uint8_t *data, size_t size)
{
    return _mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, (unsigned)size), data);
}

INLINE vector broadcast(lane value)
{
    return _mm512_broadcast_i32x4(value);
}

INLINE lane add_lanes(vector v)
{
    const __m256i half = _mm512_castsi512_si256(v) ^ _mm512_extracti64x4_epi64(v, 1);
    return _mm256_castsi256_si128(half) ^ _mm256_extracti128_si256(half, 1);
}

#define HAS_INTERLEAVING
#include "crc/kernels/x86/folding.h"

/* Only what follows may use GFNI, since the kernel does not need it. */
#undef TARGET
#define TARGET __attribute__((target(INSTRUCTION_SETS ",gfni")))

/*
 * The instruction adds this to each byte. Bochs 2.7, which Debian 12 has, inverts the result, so
 * there it must be 0xff. No other version has been tried.
 */
#ifndef AFFINE_CONSTANT
#define AFFINE_CONSTANT 0
#endif

INLINE vector broadcast_word(uint64_t word)
{
    return _mm512_set1_epi64((long long)word);
}

INLINE vector multiply_bytes(vector v, vector matrix)
{
    return _mm512_gf2p8affine_epi64_epi8(v, matrix, AFFINE_CONSTANT);
}

/* The matrices need this: before version 20, clang encodes a wrong address for one in memory. */
INLINE vector in_register(vector v)
{
    __asm__("" : "+v"(v));
    return v;
}

INLINE vector add_three(vector a, vector b, vector c)
{
    return _mm512_ternarylogic_epi64(a, b, c, 0x96); /* the truth table of a ^ b ^ c */
}

#include "crc/kernels/matrix_fold_template.h"
#include "crc/kernels/matrix_template.h"

#define FOR_MATRICES ((uint32_t)(CPU_GFNI | CPU_FAST_GFNI))

static void prepare_avx512(struct crc_engine *engine, uint32_t features)
{
    prepare_folding(engine, features);
    if ((features & FOR_MATRICES) != FOR_MATRICES)
        return;
    offer_matrix_ring(engine);
    offer_matrix_folding(engine);
}

RUNS_EARLY static void bind_avx512(struct crc_named_calls *calls, uint32_t features)
{
    bind_folding(calls, features);
    if ((features & FOR_MATRICES) == FOR_MATRICES)
        bind_matrix_folding(calls);
}
#endif

const struct crc_kernel crc_avx512 = {
    .name = "avx512",
    .method = "carry-less folding on 512 bits",
    .features = CPU_SSSE3 | CPU_SSE41 | CPU_SSE42 | CPU_PCLMULQDQ | CPU_AVX | CPU_YMM_STATE |
                CPU_AVX2 | CPU_VPCLMULQDQ | CPU_ZMM_STATE | CPU_AVX512F | CPU_AVX512BW |
                CPU_AVX512VL | CPU_BMI2,
#if HAVE_KERNEL_AVX512
    .prepare = prepare_avx512,
    .bind = bind_avx512,
#endif
};
