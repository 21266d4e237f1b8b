/* Tests that CPU registers are decoded correctly, and that the right kernel is chosen for them. */
#include "config.h"

#include "crc/kernels/kernel.h"
#include "suites.h"
#include "trials.h"

/* Bit numbers from the Intel SDM, volume 2, under CPUID. */
#define BIT(n) (UINT32_C(1) << (n))
#define NEHALEM (BIT(9) | BIT(19) | BIT(20))
#define WESTMERE (NEHALEM | BIT(1))
#define OSXSAVE BIT(27)
#define AVX (WESTMERE | OSXSAVE | BIT(28))
#define AVX2 BIT(5)
#define AVX512 (AVX2 | BIT(8) | BIT(16) | BIT(30) | BIT(31))
#define GFNI BIT(8)
#define VPCLMULQDQ BIT(10)

#define AMD 0x68747541
#define INTEL 0x756e6547
#define ZEN4 0x00a10f11
#define ZEN5 0x00b00f21

#define REGISTERS(leaf1, ebx, ecx, saved)                                                          \
    {                                                                                              \
        .leaf1_ecx = (leaf1), .leaf7_ebx = (ebx), .leaf7_ecx = (ecx), .xcr0 = (saved)              \
    }

static const struct {
    struct cpu_x86_registers registers;
    const char *for_crc32, *for_crc32c;
} machines[] = {
    {REGISTERS(0, 0, 0, 0), "portable", "portable"},
    {REGISTERS(NEHALEM, 0, 0, 0), "portable", "sse42"},
    {REGISTERS(WESTMERE, 0, 0, 0), "pclmul", "pclmul"},
    {REGISTERS(WESTMERE & ~BIT(9), 0, 0, 0), "portable", "sse42"},
    {REGISTERS(WESTMERE & ~BIT(19), 0, 0, 0), "portable", "sse42"},
    {REGISTERS(WESTMERE & ~BIT(20), 0, 0, 0), "portable", "portable"},
    {REGISTERS(AVX, AVX2, 0, 7), "pclmul", "pclmul"},
    {REGISTERS(AVX, AVX512, 0, 0xe7), "pclmul", "pclmul"},
    {REGISTERS(AVX, 0, VPCLMULQDQ, 7), "pclmul", "pclmul"},
    {REGISTERS(AVX, AVX2, VPCLMULQDQ, 7), "avx2", "avx2"},
    {REGISTERS(AVX, AVX2, VPCLMULQDQ, 3), "pclmul", "pclmul"},
    {REGISTERS(AVX & ~OSXSAVE, AVX2, VPCLMULQDQ, 7), "pclmul", "pclmul"},
    {REGISTERS(AVX & ~BIT(28), AVX512, VPCLMULQDQ, 0xe7), "pclmul", "pclmul"},
    {REGISTERS(AVX, AVX512, VPCLMULQDQ, 0xe7), "avx512", "avx512"},
    {REGISTERS(AVX, AVX512, VPCLMULQDQ, 0x07), "avx2", "avx2"},
    {REGISTERS(AVX, AVX512, VPCLMULQDQ, 0x67), "avx2", "avx2"},
    {REGISTERS(AVX, AVX512 & ~BIT(8), VPCLMULQDQ, 0xe7), "avx2", "avx2"},
    {REGISTERS(AVX, AVX512 & ~BIT(16), VPCLMULQDQ, 0xe7), "avx2", "avx2"},
    {REGISTERS(AVX, AVX512 & ~BIT(30), VPCLMULQDQ, 0xe7), "avx2", "avx2"},
    {REGISTERS(AVX, AVX512 & ~BIT(31), VPCLMULQDQ, 0xe7), "avx2", "avx2"},
};

static struct crc_engine engine;

static enum crc_status init(const char *model, const char *kernel, uint32_t features)
{
    return crc_engine_init_for(&engine, crc_model_find(model), kernel, features);
}

START_TEST(the_widest_runnable_kernel_is_chosen)
{
    const uint32_t features = cpu_decode_x86(&machines[_i].registers);
    ck_assert_int_eq(init("crc32", NULL, features), CRC_OK);
    ck_assert_str_eq(engine.kernel, machines[_i].for_crc32);
    ck_assert_int_eq(init("crc32c", "auto", features), CRC_OK);
    ck_assert_str_eq(engine.kernel, machines[_i].for_crc32c);
}
END_TEST

START_TEST(a_forced_kernel_never_falls_back)
{
    ck_assert_int_eq(init("crc32", "avx2", CPU_SSE42), CRC_CPU_LACKS_FEATURE);
    ck_assert_int_eq(init("crc32", "sse42", CPU_SSE42), CRC_KERNEL_LACKS_MODEL);
    ck_assert_int_eq(init("crc32", "turbo", CPU_SSE42), CRC_UNKNOWN_KERNEL);
}
END_TEST

static uint32_t features_of(uint32_t vendor, uint32_t signature)
{
    return cpu_decode_x86(&(struct cpu_x86_registers){.leaf0_ebx = vendor, .leaf1_eax = signature});
}

START_TEST(tuning_follows_vendor_family_and_model)
{
    const uint32_t zen3 = 0x00a00f11;
    const uint32_t ice_lake = 0x000606a6;
    const uint32_t sapphire_rapids = 0x000806f8;
    ck_assert_uint_eq(features_of(AMD, zen3), CPU_SLOW_MULTIPLIER);
    ck_assert_uint_eq(features_of(AMD, ZEN5),
                      CPU_SLOW_MULTIPLIER | CPU_TRIPLE_CRC32 | CPU_FAST_GFNI);
    ck_assert_uint_eq(features_of(INTEL, ZEN5), 0);
    ck_assert_uint_eq(features_of(INTEL, ice_lake), CPU_ICE_LAKE);
    ck_assert_uint_eq(features_of(INTEL, sapphire_rapids), 0);
    ck_assert_uint_eq(features_of(AMD, ice_lake), CPU_SLOW_MULTIPLIER);
}
END_TEST

/* The values of leaf 0x8000001A are from InstLatx64's dumps, and from a guest of KVM. */
static const struct {
    uint32_t tuning_eax, fast_gfni;
} data_paths[] = {
    {.tuning_eax = 6, .fast_gfni = 0},              /* Strix Point and Krackan: 256 bits */
    {.tuning_eax = 10, .fast_gfni = CPU_FAST_GFNI}, /* the desktops and servers: 512 bits */
    {.tuning_eax = 2, .fast_gfni = CPU_FAST_GFNI},  /* KVM: neither */
    {.tuning_eax = 14, .fast_gfni = CPU_FAST_GFNI}, /* made up: both */
};

START_TEST(a_zen_5_with_a_256_bit_data_path_has_no_fast_gfni)
{
    const struct cpu_x86_registers registers = {
        .leaf0_ebx = AMD,
        .leaf1_eax = ZEN5,
        .amd_tuning_eax = data_paths[_i].tuning_eax,
    };
    ck_assert_uint_eq(cpu_decode_x86(&registers),
                      CPU_SLOW_MULTIPLIER | CPU_TRIPLE_CRC32 | data_paths[_i].fast_gfni);
}
END_TEST

static const struct {
    const char *model;
    uint32_t vendor, signature, gfni;
    unsigned taps;
} ring_choices[] = {
    {.vendor = AMD, .signature = ZEN5, .gfni = GFNI, .model = "crc32c", .taps = 4},
    {.vendor = AMD, .signature = ZEN5, .gfni = GFNI, .model = "crc16-xmodem", .taps = 2},
    {.vendor = AMD, .signature = ZEN5, .gfni = GFNI, .model = "crc64-nvme", .taps = 0},
    {.vendor = AMD, .signature = ZEN5, .gfni = 0, .model = "crc32c", .taps = 0},
    {.vendor = AMD, .signature = ZEN4, .gfni = GFNI, .model = "crc32c", .taps = 0},
    {.vendor = INTEL, .signature = ZEN5, .gfni = GFNI, .model = "crc32c", .taps = 0},
};

START_TEST(the_matrix_ring_is_offered_from_zen_5_on_and_only_with_gfni)
{
    struct cpu_x86_registers registers =
        REGISTERS(AVX, AVX512, VPCLMULQDQ | ring_choices[_i].gfni, 0xe7);
    registers.leaf0_ebx = ring_choices[_i].vendor;
    registers.leaf1_eax = ring_choices[_i].signature;
    ck_assert_int_eq(init(ring_choices[_i].model, NULL, cpu_decode_x86(&registers)), CRC_OK);
    ck_assert_uint_eq(engine.ring_taps, ring_choices[_i].taps);
}
END_TEST

/* Bit numbers from Linux's arch/arm64/include/uapi/asm/hwcap.h. */
START_TEST(arm_capabilities)
{
    ck_assert_uint_eq(cpu_decode_arm(BIT(7)), CPU_ARM_CRC32);
    ck_assert_uint_eq(cpu_decode_arm(BIT(4) | BIT(17)), CPU_PMULL | CPU_SHA3);
    ck_assert_uint_eq(cpu_decode_arm(~(BIT(4) | BIT(7) | BIT(17))), 0);
}
END_TEST

START_TEST(features_have_their_names)
{
    ck_assert_str_eq(cpu_feature_name(CPU_SSSE3), "ssse3");
    ck_assert_str_eq(cpu_feature_name(CPU_VPCLMULQDQ), "vpclmulqdq");
    ck_assert_str_eq(cpu_feature_name(CPU_AVX512VL), "avx512vl");
    ck_assert_str_eq(cpu_feature_name(CPU_SHA3), "sha3");
}
END_TEST

void add_cpu_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "cpu");
    tcase_add_test(tests, features_have_their_names);
    tcase_add_test(tests, tuning_follows_vendor_family_and_model);
    ADD_LOOP_TEST(tests, a_zen_5_with_a_256_bit_data_path_has_no_fast_gfni, data_paths);
    tcase_add_test(tests, arm_capabilities);
    if (!HAVE_KERNEL_AVX512) {
        skip_case("x86 dispatch", "this build lacks x86 kernels");
        return;
    }
    ADD_LOOP_TEST(tests, the_widest_runnable_kernel_is_chosen, machines);
    tcase_add_test(tests, a_forced_kernel_never_falls_back);
    if (ring_can_run())
        ADD_LOOP_TEST(tests, the_matrix_ring_is_offered_from_zen_5_on_and_only_with_gfni,
                      ring_choices);
    else
        skip_case("the choice of the matrix ring", "it needs the avx512 kernel, and GFNI");
}
