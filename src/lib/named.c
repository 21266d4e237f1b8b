/*
 * The library's named calls: crcsum_crc32, crcsum_crc32c and crcsum_crc16_xmodem. On a few bytes an
 * extra call costs more than the CRC, so each is one jump through a pointer. That leads at first to
 * a function that sets up the engine, and afterwards to the kernel's entry point.
 */
#include "config.h"

#include "lib/crcsum.h"

#include "crc/crc.h"

#include <pthread.h>
#include <stdatomic.h>

/* The release store publishes the finished engine to every thread that loads the new pointer. */
#define DEFINE_NAMED_CALL(name, algorithm, bits)                                                   \
    static struct crc_engine name##_engine;                                                        \
    static crc_extend##bits##_fn name##_first_use;                                                 \
    static crc_extend##bits##_fn *_Atomic name##_entry = name##_first_use;                         \
                                                                                                   \
    static void name##_prepare(void)                                                               \
    {                                                                                              \
        crc_engine_init(&name##_engine, crc_model_find(algorithm), NULL);                          \
        atomic_store_explicit(&name##_entry, name##_engine.extend##bits, memory_order_release);    \
    }                                                                                              \
    static uint##bits##_t name##_first_use(uint##bits##_t crc, const uint8_t *data, size_t size,   \
                                           const struct crc_engine *engine)                        \
    {                                                                                              \
        static pthread_once_t once = PTHREAD_ONCE_INIT;                                            \
        pthread_once(&once, name##_prepare);                                                       \
        return engine->extend##bits(crc, data, size, engine);                                      \
    }                                                                                              \
    uint##bits##_t crcsum_##name(uint##bits##_t crc, const void *data, size_t size)                \
    {                                                                                              \
        return atomic_load_explicit(&name##_entry, memory_order_acquire)(crc, data, size,          \
                                                                         &name##_engine);          \
    }

DEFINE_NAMED_CALL(crc32, "crc32", 32)
DEFINE_NAMED_CALL(crc32c, "crc32c", 32)
DEFINE_NAMED_CALL(crc16_xmodem, "crc16-xmodem", 16)
