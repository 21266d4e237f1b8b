/* The 128-bit primitives that all x86 folding kernels share. */
#include "crc/kernels/kernel.h"

#include <immintrin.h>

typedef __m128i lane;

INLINE lane lane_of(uint64_t low, uint64_t high)
{
    return _mm_set_epi64x((long long)high, (long long)low);
}

INLINE lane lane_multiply_low(lane a, lane b)
{
    return _mm_clmulepi64_si128(a, b, 0x00);
}

INLINE lane lane_multiply_high(lane a, lane b)
{
    return _mm_clmulepi64_si128(a, b, 0x11);
}
