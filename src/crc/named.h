/*
 * The engines of the named calls. On a few bytes one jump costs as much as the CRC, so a kernel has
 * an entry point for each call, which finds its engine at a fixed address.
 */
#ifndef CRC_NAMED_H
#define CRC_NAMED_H

#include "crc/crc.h"

#include <stdatomic.h>

enum named_crc {
    NAMED_CRC32,
    NAMED_CRC32C,
    NAMED_CRC16_XMODEM,
    NAMED_COUNT
};

/* It starts a page, and then no weight for 300 bytes or fewer is loaded across two. */
struct named_engine {
    _Alignas(4096) struct crc_engine engine;
    _Atomic size_t bulk_from; /* the engine's, once that is ready; until then 0 */
};

extern struct named_engine named_engines[NAMED_COUNT] __attribute__((visibility("hidden")));

/* Whether an entry point must leave the input to named_extend. Otherwise its engine is ready. */
static inline bool named_is_bulk(enum named_crc name, size_t size)
{
    const size_t from = atomic_load_explicit(&named_engines[name].bulk_from, memory_order_acquire);
    return __builtin_expect(size >= from, 0);
}

static inline bool named_is_ready(enum named_crc name)
{
    return atomic_load_explicit(&named_engines[name].bulk_from, memory_order_acquire) > 0;
}

/* For any input. It makes the engine at its first use. */
uint32_t named_extend(uint32_t crc, const void *data, size_t size, enum named_crc name);

/* Sets calls that only go to named_extend. */
void named_general_calls(struct crc_named_calls *calls);

/* Makes the engine. Tests call this themselves, to try each kernel and tuning. */
enum crc_status named_prepare(enum named_crc name, const char *kernel, uint32_t features);

#endif
