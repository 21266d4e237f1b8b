/* What the CPU can do. Decoding is pure, so that tests can make up the registers. */
#ifndef CRC_CPU_H
#define CRC_CPU_H

#include "crc/link_names.h"

#include <stdint.h>

/*
 * For all that the library's resolvers call. In a static program they run before there is
 * thread-local storage, which a stack protector, a split stack and a profiler all use.
 */
#if defined(__has_attribute)
#if __has_attribute(no_stack_protector) && __has_attribute(no_split_stack) &&                      \
    __has_attribute(no_profile_instrument_function)
#define CAN_RUN_EARLY
#define RUNS_EARLY                                                                                 \
    __attribute__((no_stack_protector, no_split_stack, no_profile_instrument_function,             \
                   no_instrument_function))
#endif
#endif
#if !defined(CAN_RUN_EARLY)
#define RUNS_EARLY
#endif

enum cpu_feature {
    CPU_SSSE3 = 1 << 0,
    CPU_SSE41 = 1 << 1,
    CPU_SSE42 = 1 << 2,
    CPU_PCLMULQDQ = 1 << 3,
    CPU_AVX = 1 << 4,
    CPU_YMM_STATE = 1 << 5,
    CPU_AVX2 = 1 << 6,
    CPU_VPCLMULQDQ = 1 << 7,
    CPU_ZMM_STATE = 1 << 8,
    CPU_AVX512F = 1 << 9,
    CPU_AVX512BW = 1 << 10,
    CPU_AVX512VL = 1 << 11,
    CPU_BMI2 = 1 << 12,
    CPU_ARM_CRC32 = 1 << 13,
    CPU_PMULL = 1 << 14,
    CPU_SHA3 = 1 << 15,
    CPU_GFNI = 1 << 16, /* no kernel needs it, but one has a method that does */
    /* For tuning only. */
    CPU_TRIPLE_CRC32 = 1 << 17,    /* three crc32 instructions start each cycle, not one */
    CPU_SLOW_MULTIPLIER = 1 << 18, /* a carry-less multiply starts every other cycle */
    CPU_FAST_GFNI = 1 << 19,       /* two of its 512-bit multiplies start each cycle */
    CPU_ICE_LAKE = 1 << 20,        /* a Xeon that starts a 512-bit multiply every other cycle */
};

/* A register that was not read is zero. */
struct cpu_x86_registers {
    uint32_t leaf0_ebx;
    uint32_t leaf1_eax, leaf1_ecx;
    uint32_t leaf7_ebx, leaf7_ecx;
    uint32_t amd_tuning_eax; /* of leaf 0x8000001A */
    uint32_t xcr0;
};

uint32_t cpu_decode_x86(const struct cpu_x86_registers *registers);

/* From AT_HWCAP, whose bits Linux and FreeBSD share. */
uint32_t cpu_decode_arm(uint32_t hwcap);

/* This machine's features. They are cached, because CPUID is slow in a virtual machine. */
uint32_t cpu_features(void);

/* NULL for anything but a single feature. */
const char *cpu_feature_name(uint32_t feature);

#endif
