#include "config.h"
#include "crc/kernel.h"

#define TARGET __attribute__((target("avx2,pclmul,vpclmulqdq")))
#define FEATURES                                                                                   \
    (CPU_SSSE3 | CPU_SSE41 | CPU_SSE42 | CPU_PCLMULQDQ | CPU_AVX | CPU_YMM_STATE | CPU_AVX2 |      \
     CPU_VPCLMULQDQ)

#if HAVE_KERNEL_AVX2
#include "crc/x86/lane.h"

typedef __m256i vector;

enum {
    ACCUMULATORS = 4,
    STREAM_STRIDE = 40, /* on Zen 3, 15 crc32 instructions for 16 cycles of multiplies */
    /* Cross-overs, measured on Zen 5; fused.h and sparse.h say what each one trades. */
    INSTRUCTION_BELOW = 288,
    FUSED_FROM = 768,
    CCITT_XOR_FROM = 2048,
    CRC32_XOR_FROM = 49152,
    CRC32_XOR_UP_TO = INT32_MAX, /* the multiplier is slower than main memory */
};

INLINE vector vector_of(uint64_t word)
{
    return _mm256_zextsi128_si256(_mm_cvtsi64_si128((long long)word));
}

INLINE long long word_at(const uint8_t *data, size_t offset, size_t last)
{
    return (long long)load_bytes(data + (offset < last ? offset : last), 8);
}

/*
 * Without a branch, since the lengths of keys are unpredictable: a word that would pass the end
 * is loaded from the last 8 bytes instead, and shifted down by the bits that it was moved.
 */
INLINE vector load_short(const uint8_t *data, size_t size)
{
    const size_t last = size - 8;
    const vector words = _mm256_setr_epi64x(word_at(data, 0, last), word_at(data, 8, last),
                                            word_at(data, 16, last), word_at(data, last, last));
    const vector moved = _mm256_subs_epu8(_mm256_setr_epi64x(0, 64, 128, 192),
                                          _mm256_set1_epi64x(8 * (long long)last));
    return _mm256_srlv_epi64(words, moved);
}

INLINE vector broadcast(lane value)
{
    return _mm256_broadcastsi128_si256(value);
}

INLINE vector swap_lanes(vector v)
{
    return _mm256_shuffle_epi8(v, broadcast(lane_reversal()));
}

INLINE vector multiply_straight(vector v, vector w)
{
    return _mm256_clmulepi64_epi128(v, w, 0x00) ^ _mm256_clmulepi64_epi128(v, w, 0x11);
}

INLINE vector multiply_crossed(vector v, vector w)
{
    return _mm256_clmulepi64_epi128(v, w, 0x01) ^ _mm256_clmulepi64_epi128(v, w, 0x10);
}

INLINE lane add_lanes(vector v)
{
    return _mm256_castsi256_si128(v) ^ _mm256_extracti128_si256(v, 1);
}

#include "crc/x86/folding.h"
#endif

const struct crc_kernel crc_avx2 = {
    .name = "avx2",
    .method = "carry-less folding on 256 bits",
    .features = FEATURES,
#if HAVE_KERNEL_AVX2
    .prepare = prepare_folding,
#endif
};
