/* Makes the engines of the named calls, each at its first use. */
#include "crc/named.h"

#include "crc/kernels/kernel.h"

#include <pthread.h>

struct named_engine named_engines[NAMED_COUNT];

/* The release store publishes the finished engine to every thread that loads `bulk_from`. */
enum crc_status named_prepare(enum named_crc name, const char *kernel, uint32_t features)
{
    static const char *const algorithms[NAMED_COUNT] = {
        [NAMED_CRC32] = "crc32",
        [NAMED_CRC32C] = "crc32c",
        [NAMED_CRC16_XMODEM] = "crc16-xmodem",
    };
    struct named_engine *named = &named_engines[name];
    const enum crc_status status =
        crc_engine_init_for(&named->engine, crc_model_find(algorithms[name]), kernel, features);
    if (status == CRC_OK)
        atomic_store_explicit(&named->bulk_from, named->engine.bulk_from, memory_order_release);
    return status;
}

static void prepare_crc32(void)
{
    named_prepare(NAMED_CRC32, NULL, cpu_features());
}

static void prepare_crc32c(void)
{
    named_prepare(NAMED_CRC32C, NULL, cpu_features());
}

static void prepare_crc16_xmodem(void)
{
    named_prepare(NAMED_CRC16_XMODEM, NULL, cpu_features());
}

uint32_t named_extend(uint32_t crc, const void *data, size_t size, enum named_crc name)
{
    static struct {
        pthread_once_t once;
        void (*prepare)(void);
    } first_uses[NAMED_COUNT] = {
        [NAMED_CRC32] = {.once = PTHREAD_ONCE_INIT, .prepare = prepare_crc32},
        [NAMED_CRC32C] = {.once = PTHREAD_ONCE_INIT, .prepare = prepare_crc32c},
        [NAMED_CRC16_XMODEM] = {.once = PTHREAD_ONCE_INIT, .prepare = prepare_crc16_xmodem},
    };
    if (!named_is_ready(name))
        pthread_once(&first_uses[name].once, first_uses[name].prepare);
    return (uint32_t)crc_extend(&named_engines[name].engine, crc, data, size);
}

static uint32_t general_crc32(uint32_t crc, const void *data, size_t size)
{
    return named_extend(crc, data, size, NAMED_CRC32);
}

static uint32_t general_crc32c(uint32_t crc, const void *data, size_t size)
{
    return named_extend(crc, data, size, NAMED_CRC32C);
}

static uint16_t general_crc16_xmodem(uint16_t crc, const void *data, size_t size)
{
    return (uint16_t)named_extend(crc, data, size, NAMED_CRC16_XMODEM);
}

RUNS_EARLY void named_general_calls(struct crc_named_calls *calls)
{
    calls->crc32 = general_crc32;
    calls->crc32c = general_crc32c;
    calls->crc16_xmodem = general_crc16_xmodem;
}
