/* Detects CPU features on x86-64 and AArch64. */
#include "crc/cpu.h"

#include <stdbool.h>
#include <stddef.h>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__) && (defined(__linux__) || defined(__FreeBSD__))
#include <sys/auxv.h>
#endif
#if defined(__APPLE__)
#include <stdlib.h>
#include <sys/sysctl.h>
#include <sys/utsname.h>
#endif

enum {
    OSXSAVE_BIT = 27,
    XCR0_YMM = 0x06,
    XCR0_ZMM = 0xe6,
    VENDOR_AMD = 0x68747541,   /* "Auth" */
    VENDOR_INTEL = 0x756e6547, /* "Genu" */
    FAMILY_ZEN5 = 0x1a,
    FAMILY_CORE = 6,
    MODEL_ICE_LAKE_XEON = 0x6a,
    DATA_PATH_256 = 1 << 2,
    DATA_PATH_512 = 1 << 3,
};

#define LEAF_AMD_TUNING 0x8000001a

RUNS_EARLY static uint32_t if_bit(uint32_t word, unsigned bit, enum cpu_feature feature)
{
    return word >> bit & 1 ? (uint32_t)feature : 0;
}

/* An OS that does not save the wide registers leaves their instructions undefined. */
RUNS_EARLY static uint32_t if_saved(const struct cpu_x86_registers *registers, uint32_t components,
                                    enum cpu_feature feature)
{
    const bool saved = (registers->xcr0 & components) == components;
    return saved ? if_bit(registers->leaf1_ecx, OSXSAVE_BIT, feature) : 0;
}

RUNS_EARLY static uint32_t family_of(const struct cpu_x86_registers *registers)
{
    return (registers->leaf1_eax >> 8 & 0xf) + (registers->leaf1_eax >> 20 & 0xff);
}

RUNS_EARLY static bool is_zen5_or_later(const struct cpu_x86_registers *registers)
{
    return registers->leaf0_ebx == VENDOR_AMD && family_of(registers) >= FAMILY_ZEN5;
}

/* Zen 5's laptop parts take 512 bits in two halves. A virtual machine may claim neither width. */
RUNS_EARLY static bool has_narrow_data_path(const struct cpu_x86_registers *registers)
{
    return (registers->amd_tuning_eax & (DATA_PATH_256 | DATA_PATH_512)) == DATA_PATH_256;
}

RUNS_EARLY uint32_t cpu_decode_x86(const struct cpu_x86_registers *registers)
{
    uint32_t features = 0;
    features |= if_bit(registers->leaf1_ecx, 1, CPU_PCLMULQDQ);
    features |= if_bit(registers->leaf1_ecx, 9, CPU_SSSE3);
    features |= if_bit(registers->leaf1_ecx, 19, CPU_SSE41);
    features |= if_bit(registers->leaf1_ecx, 20, CPU_SSE42);
    features |= if_bit(registers->leaf1_ecx, 28, CPU_AVX);
    features |= if_bit(registers->leaf7_ebx, 5, CPU_AVX2);
    features |= if_bit(registers->leaf7_ebx, 8, CPU_BMI2);
    features |= if_bit(registers->leaf7_ebx, 16, CPU_AVX512F);
    features |= if_bit(registers->leaf7_ebx, 30, CPU_AVX512BW);
    features |= if_bit(registers->leaf7_ebx, 31, CPU_AVX512VL);
    features |= if_bit(registers->leaf7_ecx, 8, CPU_GFNI);
    features |= if_bit(registers->leaf7_ecx, 10, CPU_VPCLMULQDQ);
    features |= if_saved(registers, XCR0_YMM, CPU_YMM_STATE);
    features |= if_saved(registers, XCR0_ZMM, CPU_ZMM_STATE);

    const uint32_t model = (registers->leaf1_eax >> 4 & 0xf) | (registers->leaf1_eax >> 12 & 0xf0);
    if (registers->leaf0_ebx == VENDOR_AMD)
        features |= CPU_SLOW_MULTIPLIER;
    if (is_zen5_or_later(registers))
        features |= CPU_TRIPLE_CRC32;
    if (is_zen5_or_later(registers) && !has_narrow_data_path(registers))
        features |= CPU_FAST_GFNI;
    if (registers->leaf0_ebx == VENDOR_INTEL && family_of(registers) == FAMILY_CORE &&
        model == MODEL_ICE_LAKE_XEON)
        features |= CPU_ICE_LAKE;
    return features;
}

uint32_t cpu_decode_arm(uint32_t hwcap)
{
    return if_bit(hwcap, 4, CPU_PMULL) | if_bit(hwcap, 7, CPU_ARM_CRC32) |
           if_bit(hwcap, 17, CPU_SHA3);
}

#if defined(__APPLE__)
static uint32_t if_sysctl(const char *name, enum cpu_feature feature)
{
    uint32_t present = 0;
    size_t size = sizeof present;
    return sysctlbyname(name, &present, &size, NULL, 0) == 0 ? if_bit(present, 0, feature) : 0;
}
#endif

#if defined(__x86_64__)

#if defined(__APPLE__)
/*
 * macOS turns on a thread's AVX-512 state at its first use, so XCR0 does not show it yet. Before
 * Darwin 21.3 (macOS 12.2) a signal could clobber the mask registers.
 */
static uint32_t lazy_zmm_state(void)
{
    struct utsname system;
    char *rest = NULL;
    const long major = uname(&system) == 0 ? strtol(system.release, &rest, 10) : 0;
    const bool keeps_masks =
        major > 21 || (major == 21 && *rest && strtol(rest + 1, NULL, 10) >= 3);
    return keeps_masks ? if_sysctl("hw.optional.avx512f", CPU_ZMM_STATE) : 0;
}
#endif

RUNS_EARLY static uint32_t detect(void)
{
    struct cpu_x86_registers registers = {0};
    uint32_t last_leaf;
    uint32_t eax;
    uint32_t ebx;
    uint32_t ecx;
    uint32_t edx;
    __cpuid(0, last_leaf, registers.leaf0_ebx, ecx, edx);
    __cpuid(1, registers.leaf1_eax, ebx, registers.leaf1_ecx, edx);
    if (last_leaf >= 7)
        __cpuid_count(7, 0, eax, registers.leaf7_ebx, registers.leaf7_ecx, edx);
    /* A leaf beyond the last reads as zeros on AMD's CPUs. Others are spared the slow call. */
    if (is_zen5_or_later(&registers))
        __cpuid(LEAF_AMD_TUNING, registers.amd_tuning_eax, ebx, ecx, edx);
    /* Volatile, or the compiler may hoist it above the test that makes it legal. */
    if (registers.leaf1_ecx >> OSXSAVE_BIT & 1)
        __asm__ volatile("xgetbv" : "=a"(registers.xcr0), "=d"(edx) : "c"(0));
#if defined(__APPLE__)
    return (cpu_decode_x86(&registers) & ~(uint32_t)CPU_ZMM_STATE) | lazy_zmm_state();
#else
    return cpu_decode_x86(&registers);
#endif
}

#else

static uint32_t detect(void)
{
#if defined(__aarch64__) && defined(__linux__)
    return cpu_decode_arm((uint32_t)getauxval(AT_HWCAP));
#elif defined(__aarch64__) && defined(__FreeBSD__)
    unsigned long hwcap = 0;
    return elf_aux_info(AT_HWCAP, &hwcap, sizeof hwcap) == 0 ? cpu_decode_arm((uint32_t)hwcap) : 0;
#elif defined(__aarch64__) && defined(__APPLE__)
    return if_sysctl("hw.optional.armv8_crc32", CPU_ARM_CRC32) |
           if_sysctl("hw.optional.arm.FEAT_PMULL", CPU_PMULL) |
           if_sysctl("hw.optional.arm.FEAT_SHA3", CPU_SHA3);
#else
    return 0;
#endif
}

#endif

RUNS_EARLY uint32_t cpu_features(void)
{
    const uint32_t known = UINT32_C(1)
                           << 31; /* keeps the cache nonzero on a CPU with no features */
    static _Atomic uint32_t cache;
    if (cache == 0)
        cache = detect() | known;
    return cache & ~known;
}

const char *cpu_feature_name(uint32_t feature)
{
    static const char *const names[] = {
        "ssse3", "sse4.1",     "sse4.2",          "pclmulqdq", "avx",      "OS xsave of ymm",
        "avx2",  "vpclmulqdq", "OS xsave of zmm", "avx512f",   "avx512bw", "avx512vl",
        "bmi2",  "crc32",      "pmull",           "sha3",
    };
    for (size_t bit = 0; bit < sizeof names / sizeof *names; bit++)
        if (feature == UINT32_C(1) << bit)
            return names[bit];
    return NULL;
}
