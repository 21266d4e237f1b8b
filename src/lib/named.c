/* The library's named calls: crcsum_crc32, crcsum_crc32c and crcsum_crc16_xmodem. */
#include "config.h"

#include "lib/crcsum.h"

#include "crc/cpu.h"
#include "crc/crc.h"

#include <stdatomic.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                         \
    __has_feature(memory_sanitizer)
#define IS_SANITIZED
#endif
#endif

/*
 * The dynamic linker can bind a call straight to the kernel's entry point, which saves a third of
 * the time for a few bytes. It asks for that before libc or a sanitizer has started, and with
 * --with-pic a static program gets this code too. So it is done only for a CPU that is asked
 * directly, and where the compiler can be kept from adding code, such as a call of memset.
 */
#if defined(PIC) && defined(__GLIBC__) && defined(__x86_64__) && defined(__OPTIMIZE__) &&          \
    defined(CAN_RUN_EARLY) && !defined(IS_SANITIZED)

#define DEFINE_NAMED_CALL(name, bits)                                                              \
    RUNS_EARLY __attribute__((used)) static crc_extend##bits##_fn *name##_resolve(void)            \
    {                                                                                              \
        return crc_named_calls().name;                                                             \
    }                                                                                              \
    __attribute__((ifunc(#name "_resolve"))) crc_extend##bits##_fn crcsum_##name;

#else

/* One jump through a pointer, which leads at first to a function that sets it. */
#define DEFINE_NAMED_CALL(name, bits)                                                              \
    static crc_extend##bits##_fn name##_first_use;                                                 \
    static crc_extend##bits##_fn *_Atomic name##_entry = name##_first_use;                         \
                                                                                                   \
    static uint##bits##_t name##_first_use(uint##bits##_t crc, const void *data, size_t size)      \
    {                                                                                              \
        name##_entry = crc_named_calls().name;                                                     \
        return crcsum_##name(crc, data, size);                                                     \
    }                                                                                              \
    uint##bits##_t crcsum_##name(uint##bits##_t crc, const void *data, size_t size)                \
    {                                                                                              \
        return atomic_load_explicit(&name##_entry, memory_order_relaxed)(crc, data, size);         \
    }

#endif

DEFINE_NAMED_CALL(crc32, 32)
DEFINE_NAMED_CALL(crc32c, 32)
DEFINE_NAMED_CALL(crc16_xmodem, 16)
