/* Loads the peer libraries, and wraps each one's calling convention in the same timed loops. */
#include "config.h"

#include "peers.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

enum {
    FIRST_FRAGMENT = 20 /* a header, with the payload elsewhere */
};

/* The two loops around `call`, which continues a CRC that starts and ends XORed with `mask`. */
#define DEFINE_RUNS(call, mask)                                                                    \
    static uint64_t call##_whole(const void *context, const struct workload *workload)             \
    {                                                                                              \
        uint64_t sum = 0;                                                                          \
        const struct message *end = workload->messages + workload->count;                          \
        for (const struct message *m = workload->messages; m < end; m++)                           \
            sum += call(context, mask, m->data, m->size) ^ (mask);                                 \
        return sum;                                                                                \
    }                                                                                              \
    static uint64_t call##_in_two(const void *context, const struct workload *workload)            \
    {                                                                                              \
        uint64_t sum = 0;                                                                          \
        const struct message *end = workload->messages + workload->count;                          \
        for (const struct message *m = workload->messages; m < end; m++) {                         \
            const uint64_t head = call(context, mask, m->data, FIRST_FRAGMENT);                    \
            sum +=                                                                                 \
                call(context, head, m->data + FIRST_FRAGMENT, m->size - FIRST_FRAGMENT) ^ (mask);  \
        }                                                                                          \
        return sum;                                                                                \
    }

/* Most libraries take (crc, data, size), and differ in the CRC's type. */
#define DEFINE_CALL(call, type)                                                                    \
    static uint64_t call(const struct peer *peer, uint64_t crc, const uint8_t *data, size_t size)  \
    {                                                                                              \
        return ((type(*)(type, const uint8_t *, size_t))peer->function)((type)crc, data, size);    \
    }                                                                                              \
    DEFINE_RUNS(call, 0)

DEFINE_CALL(call16, uint16_t)
DEFINE_CALL(call32, uint32_t)
DEFINE_CALL(call64, uint64_t)
DEFINE_CALL(call_long, unsigned long)

static uint64_t call_iscsi(const struct peer *peer, uint64_t crc, const uint8_t *data, size_t size)
{
    return ((uint32_t(*)(const uint8_t *, int, uint32_t))peer->function)(data, (int)size,
                                                                         (uint32_t)crc);
}
DEFINE_RUNS(call_iscsi, UINT32_MAX)

/* The CRC of no bytes is 0 for every model that is timed. */
static uint64_t call_handle(const struct peer *peer, uint64_t crc, const uint8_t *data, size_t size)
{
    return ((__typeof__(crcsum_extend) *)peer->function)(peer->handle, crc, data, size);
}
DEFINE_RUNS(call_handle, 0)

uint64_t combine_by_us(const void *context, const struct workload *workload)
{
    const struct peer *peer = context;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < workload->count; i++)
        sum += crcsum_combine(peer->handle, ~i, i, workload->messages[i].size);
    return sum;
}

uint64_t combine_by_zlib_ng(const void *context, const struct workload *workload)
{
    const struct peer *peer = context;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < workload->count; i++)
        sum += ((uint32_t(*)(uint32_t, uint32_t, int64_t))peer->function)(
            ~i, i, (int64_t)workload->messages[i].size);
    return sum;
}

static uint16_t xmodem_table[256];

static uint16_t byte_table(uint16_t crc, const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        crc = (uint16_t)(crc << 8 ^ xmodem_table[crc >> 8 ^ data[i]]);
    return crc;
}

#if defined(__x86_64__)
__attribute__((target("sse4.2"))) static uint32_t sse42_loop(uint32_t crc, const uint8_t *data,
                                                             size_t size)
{
    uint64_t state = ~crc;
    for (uint64_t word; size >= sizeof word; data += sizeof word, size -= sizeof word) {
        memcpy(&word, data, sizeof word);
        state = _mm_crc32_u64(state, word);
    }
    for (; size > 0; data++, size--)
        state = _mm_crc32_u8((uint32_t)state, *data);
    return ~(uint32_t)state;
}
#endif

#define RUNS(call) .whole = call##_whole, .in_two = call##_in_two
#define LINKED(code) .function = (void (*)(void))(code)

struct peer peers[] = {
    /* name, model, library, symbol */
    {"ISA-L", "crc32", "libisal.so.2", "crc32_gzip_refl", RUNS(call32)},
    {"ISA-L", "crc32c", "libisal.so.2", "crc32_iscsi", RUNS(call_iscsi)},
    {"ISA-L", "crc16-t10-dif", "libisal.so.2", "crc16_t10dif", RUNS(call16)},
    {"ISA-L", "crc32-bzip2", "libisal.so.2", "crc32_ieee", RUNS(call32)},
    {"ISA-L", "crc64-nvme", "libisal.so.2", "crc64_rocksoft_refl", RUNS(call64)},
    {"libdeflate", "crc32", "libdeflate.so.0", "libdeflate_crc32", RUNS(call32)},
    {"zlib-ng", "crc32", "libz-ng.so.2", "zng_crc32_z", RUNS(call32)},
    {"zlib-ng", "combine", "libz-ng.so.2", "zng_crc32_combine", .whole = combine_by_zlib_ng},
    {"zlib", "crc32", "libz.so.1", "crc32_z", RUNS(call_long)},
    {"google", "crc32c", "libcrc32c.so.1", "crc32c_extend", RUNS(call32)},
    {.name = "byte table", .model = "crc16-xmodem", RUNS(call16), LINKED(byte_table)},
#if defined(__x86_64__)
    {.name = "SSE4.2 loop", .model = "crc32c", RUNS(call32), LINKED(sse42_loop)},
#endif
};

const size_t peer_count = sizeof peers / sizeof *peers;

struct peer peer_ourselves(const char *model, const char *kernel)
{
    static const struct peer named[] = {
        {.name = "crcsum", .model = "crc32", RUNS(call32), LINKED(crcsum_crc32)},
        {.name = "crcsum", .model = "crc32c", RUNS(call32), LINKED(crcsum_crc32c)},
        {.name = "crcsum", .model = "crc16-xmodem", RUNS(call16), LINKED(crcsum_crc16_xmodem)},
    };
    struct peer us = {.name = "crcsum", .model = model, RUNS(call_handle), LINKED(crcsum_extend)};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        if (!kernel && strcmp(model, named[i].model) == 0)
            us = named[i];
    us.handle = crcsum_new(model, kernel, NULL);
    return us;
}

static void load(struct peer *peer, const char *prefix)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/lib/%s", prefix, peer->library);
    /* The portable kernel's peer is the system's zlib, not a faster build of it. */
    void *library = strcmp(peer->name, "zlib") != 0 ? dlopen(path, RTLD_NOW) : NULL;
    if (!library)
        library = dlopen(peer->library, RTLD_NOW);
    const void *address = library ? dlsym(library, peer->symbol) : NULL;
    memcpy(&peer->function, &address, sizeof address);
    if (!address)
        printf("%s is not installed, or lacks %s\n", peer->library, peer->symbol);
}

void peers_load(const char *prefix)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        unsigned crc = byte << 8;
        for (int bit = 0; bit < 8; bit++)
            crc = crc << 1 ^ (crc & 0x8000 ? 0x1021 : 0);
        xmodem_table[byte] = (uint16_t)crc;
    }
    for (struct peer *peer = peers; peer < peers + peer_count; peer++) {
        if (peer->library)
            load(peer, prefix);
#if defined(__x86_64__)
        else if (!__builtin_cpu_supports("sse4.2") && strcmp(peer->model, "crc32c") == 0)
            peer->function = NULL;
#endif
    }
}
