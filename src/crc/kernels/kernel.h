/* What a kernel gives the dispatcher, and the few tools that all kernels use. */
#ifndef CRC_KERNELS_KERNEL_H
#define CRC_KERNELS_KERNEL_H

#include "crc/cpu.h"
#include "crc/crc.h"

#include <string.h>

struct crc_kernel {
    const char *name;
    const char *method;
    uint32_t features;
    bool (*supports)(const struct crc_model *model); /* NULL: every model */
    const char *limit;                               /* what `supports` demands, for messages */
    /* NULL if the compiler could not build the kernel. */
    void (*prepare)(struct crc_engine *engine, uint32_t features);
    /* Sets its entry points for the named calls. Optional, and only for a kernel of every model. */
    void (*bind)(struct crc_named_calls *calls, uint32_t features);
};

extern const struct crc_kernel crc_portable, crc_sse42, crc_pclmul, crc_avx2, crc_avx512;
extern const struct crc_kernel crc_armcrc, crc_pmull, crc_eor3;

/* crc_engine_init and crc_named_calls, for a CPU with these features. */
enum crc_status crc_engine_init_for(struct crc_engine *engine, const struct crc_model *model,
                                    const char *kernel, uint32_t features);

struct crc_named_calls crc_named_calls_for(uint32_t features);

enum {
    POLY_CCITT = 0x1021,
    POLY_CRC32 = 0x04c11db7,
    POLY_CRC32C = 0x1edc6f41,
};

static inline bool has_generator(const struct crc_model *model, unsigned width, uint64_t poly)
{
    return model->width == width && model->poly == poly;
}

/* The CRCs that some CPU has an instruction for. */
enum instruction {
    INSTRUCTION_NONE,
    INSTRUCTION_CRC32,
    INSTRUCTION_CRC32C,
};

static inline enum instruction instruction_for(const struct crc_model *model)
{
    if (model->refin && has_generator(model, 32, POLY_CRC32))
        return INSTRUCTION_CRC32;
    if (model->refin && has_generator(model, 32, POLY_CRC32C))
        return INSTRUCTION_CRC32C;
    return INSTRUCTION_NONE;
}

/*
 * A kernel's file defines TARGET as its target attribute. Its parts are always inlined, so
 * that constant arguments such as the bit order cost nothing at run time.
 */
#define INLINE static inline __attribute__((always_inline)) TARGET
/*
 * For a short loop of up to 16 steps, whose bound is a constant or a plain argument. If the count
 * lies in a struct, loop to its greatest value and test it within. Otherwise GCC 14 and clang leave
 * the loop's arrays in memory, and it runs at a third of its speed.
 */
#define UNROLLED _Pragma("GCC unroll 16")
/* Makes the branch fall through. On a few bytes, a taken branch costs a tenth of the time. */
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

/* Begins a crc_update_fn. It starts a cache line, so that short paths span the fewest lines. */
#define ENTRY_POINT(name)                                                                          \
    static TARGET __attribute__((aligned(64))) uint64_t name(                                      \
        const struct crc_engine *engine, uint64_t state, const uint8_t *data, size_t size)

/* The same for a crc_extend32_fn or crc_extend16_fn. */
#define NAMED_ENTRY_POINT(name, type)                                                              \
    static TARGET __attribute__((aligned(64))) type name(type crc, const void *data, size_t size)

/* Constants for an argument named `reflected`. */
#define REFLECTED true
#define MSB_FIRST false

enum {
    LONGEST_NEAR = 1 << 20 /* a longer input is "far": it probably comes from main memory */
};

/* Handles an input of at least engine->bulk_from bytes. */
static inline uint64_t update_bulk(const struct crc_engine *engine, uint64_t state,
                                   const uint8_t *data, size_t size)
{
    return (size > LONGEST_NEAR ? engine->far : engine->near)(engine, state, data, size);
}

/* Far inputs need prefetching. A prefetch is a load, so near ones are mostly faster without. */
enum distance {
    NEAR,
    FAR,
};

/* Defines the entry points NAME_near and NAME_far, which call NAME with a constant distance. */
#define DEFINE_NEAR_AND_FAR(name)                                                                  \
    __attribute__((unused)) ENTRY_POINT(name##_near)                                               \
    {                                                                                              \
        return name(engine, state, data, size, NEAR);                                              \
    }                                                                                              \
    __attribute__((unused)) ENTRY_POINT(name##_far)                                                \
    {                                                                                              \
        return name(engine, state, data, size, FAR);                                               \
    }

/* Converts between the host's byte order and little-endian. */
static inline uint64_t little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* Up to 8 bytes as a little-endian number; the size should be a constant. */
static inline uint64_t load_bytes(const uint8_t *data, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, data, size);
    return little_endian(word);
}

/* The same for a variable size, from 1 to 8, by loads that overlap. GCC 12 would call it. */
static inline __attribute__((always_inline)) uint64_t load_few_bytes(const uint8_t *data,
                                                                     size_t size)
{
    if (size >= 4)
        return load_bytes(data, 4) | load_bytes(data + size - 4, 4) << (8 * (size - 4));
    if (size >= 2)
        return load_bytes(data, 2) | (uint64_t)data[size - 1] << (8 * (size - 1));
    return data[0];
}

/* A state as the little-endian word to XOR into the next 8 bytes of the message, and back. */
static inline uint64_t in_message_order(uint64_t state, bool reflected)
{
    return reflected ? state : __builtin_bswap64(state);
}

#endif
