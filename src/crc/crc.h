/*
 * Bytes -> CRC, for any CRC of up to 64 bits. No I/O and no allocation.
 *
 *     struct crc_engine engine;
 *     crc_engine_init(&engine, crc_model_find("crc32c"), NULL);
 *     uint64_t state = crc_start(&engine);
 *     state = crc_update(&engine, state, data, size);     any number of times
 *     uint64_t value = crc_finish(&engine, state);
 *
 * A "state" is the raw register; a "value" is the CRC as people print it.
 */
#ifndef CRC_CRC_H
#define CRC_CRC_H

#include "crc/link_names.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum crc_status {
    CRC_OK,
    CRC_UNKNOWN_NAME,
    CRC_AMBIGUOUS_NAME,
    CRC_TOO_WIDE,
    CRC_BAD_PARAMETER,
    CRC_WRONG_CHECK,
    CRC_UNKNOWN_KERNEL,
    CRC_KERNEL_NOT_BUILT,
    CRC_CPU_LACKS_FEATURE,
    CRC_KERNEL_LACKS_MODEL,
};

/* Models */

/* The parameters mean what they do in the CRC RevEng catalogue. */
struct crc_model {
    const char *name; /* NULL for a custom model */
    unsigned width;
    bool refin, refout;
    uint64_t poly, init, xorout;
    uint64_t check;      /* the CRC of "123456789" */
    const char *aliases; /* separated by spaces */
};

extern const struct crc_model crc_catalogue[];
extern const size_t crc_catalogue_size;

/* By name or alias, ignoring case and punctuation. NULL if unknown or ambiguous. */
const struct crc_model *crc_model_find(const char *name);

enum {
    CRC_MAX_SUGGESTIONS = 5
};

/* Says why crc_model_find refused a name, and lists what may be meant, ending in NULL. */
enum crc_status crc_model_suggest(const char *name,
                                  const struct crc_model *suggestions[CRC_MAX_SUGGESTIONS + 1]);

struct crc_parse_error {
    const char *parameter; /* not terminated */
    size_t parameter_length;
    const char *problem;
    uint64_t meant_poly; /* a poly that was given with its leading term, less that term; or 0 */
};

/*
 * Reads "width=16 poly=0x1021 ...", or a name and the parameters to change: "crc32c xorout=0".
 * Fills in the error for CRC_BAD_PARAMETER. If the name is refused, that is the error's parameter.
 * With CRC_WRONG_CHECK the model is complete, and holds the check value that was computed.
 */
enum crc_status crc_model_parse(const char *text, struct crc_model *model,
                                struct crc_parse_error *error);

/* Engines */

enum {
    /* The folding kernels hold x^(8 d) mod G for every distance d of up to this many bytes. */
    CRC_WEIGHT_SPAN = 1024,
    /* A row of weights is followed by zeros, for a 64-byte load from its last entry. */
    CRC_WEIGHT_ROW = CRC_WEIGHT_SPAN / 8 + 8,
    CRC_STREAM_LEVELS = 8,
    CRC_FUSED_WEIGHTS = 3 * 64 + 1,
    CRC_MOST_TAPS = 4,
};

struct crc_engine;
typedef uint64_t crc_update_fn(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                               size_t size);

/* Returns a b mod G. For a reflected model it is a b x mod G, as carry-less multiplies give. */
typedef uint64_t crc_multiply_fn(const struct crc_engine *engine, uint64_t a, uint64_t b);

/* The caller owns it. It is immutable after init, so threads may share it. */
struct crc_engine {
    struct crc_model model;
    const char *kernel;

    /*
     * The rest is private; src/crc/README gives the mathematics. What a short input needs lies in
     * the first 128 bytes, which x86 reaches with shorter instructions.
     */
    crc_update_fn *update;
    size_t bulk_from; /* `update` passes inputs of at least this size to near or far */
    uint64_t start;
    uint64_t generator; /* G without its x^64 term, in the state's bit order */
    unsigned value_shift;
    bool value_reflected;
    crc_update_fn *near, *far; /* for inputs that may fit in a CPU cache, and for longer ones */
    union {
        struct {
            uint64_t inverse[2], half_inverse[2], divisor[2], odd_mask;
            uint64_t weights[8][CRC_WEIGHT_ROW];
            uint64_t stream_weights[CRC_FUSED_WEIGHTS];
            uint64_t matrices[CRC_MOST_TAPS];
            uint64_t round_matrices[CRC_MOST_TAPS][CRC_MOST_TAPS];
        } fold;
        struct {
            uint64_t word[8][256], braid[8][256];
        } tables;
        uint64_t stream_weights[CRC_STREAM_LEVELS];
    };
    crc_multiply_fn *multiply;
    uint64_t powers[64]; /* multiplying a state by powers[k] appends 2^k zero bytes */

    /* These are not private. */
    unsigned ring_taps;          /* how many matrices long inputs go through, or 0 */
    size_t matrix_folding_below; /* bulk below this size is folded by matrices; or 0 */
};

/* A kernel of NULL or "auto" is the best one for this CPU and model. */
enum crc_status crc_engine_init(struct crc_engine *engine, const struct crc_model *model,
                                const char *kernel);

/* The low `width` bits of a word, in reverse order. */
uint64_t crc_reflect(uint64_t word, unsigned width);

static inline uint64_t crc_start(const struct crc_engine *engine)
{
    return engine->start;
}

static inline uint64_t crc_update(const struct crc_engine *engine, uint64_t state, const void *data,
                                  size_t size)
{
    return engine->update(engine, state, (const uint8_t *)data, size);
}

static inline uint64_t crc_finish(const struct crc_engine *engine, uint64_t state)
{
    uint64_t value = state >> engine->value_shift;
    if (__builtin_expect(engine->value_reflected, 0))
        value = crc_reflect(value, engine->model.width);
    return value ^ engine->model.xorout;
}

static inline uint64_t crc_compute(const struct crc_engine *engine, const void *data, size_t size)
{
    return crc_finish(engine, crc_update(engine, crc_start(engine), data, size));
}

static inline unsigned crc_bytes(unsigned width)
{
    return (width + 7) / 8;
}

/* The bits that a value may have. */
static inline uint64_t crc_mask(unsigned width)
{
    return width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
}

/* A value as big-endian bytes, as many as hold its width. Returns their number. */
static inline size_t crc_to_bytes(uint8_t bytes[8], uint64_t value, unsigned width)
{
    for (size_t i = crc_bytes(width); i-- > 0; value >>= 8)
        bytes[i] = (uint8_t)value;
    return crc_bytes(width);
}

/* The reverse of that, in either byte order. */
static inline uint64_t crc_from_bytes(const void *bytes, size_t size, bool little_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | ((const uint8_t *)bytes)[little_endian ? size - 1 - i : i];
    return value;
}

/* A value with those bytes in the other order. */
static inline uint64_t crc_swap_bytes(uint64_t value, unsigned width)
{
    return __builtin_bswap64(value) >> (64 - 8 * crc_bytes(width));
}

/* The inverse of crc_finish, to go on from a value. */
static inline uint64_t crc_resume(const struct crc_engine *engine, uint64_t value)
{
    value ^= engine->model.xorout;
    if (__builtin_expect(engine->value_reflected, 0))
        value = crc_reflect(value, engine->model.width);
    return value << engine->value_shift;
}

/* Continues the CRC `value` over more bytes. */
static inline uint64_t crc_extend(const struct crc_engine *engine, uint64_t value, const void *data,
                                  size_t size)
{
    return crc_finish(engine, crc_update(engine, crc_resume(engine, value), data, size));
}

/* The state after `count` more zero bytes, in O(log count). */
uint64_t crc_zeros(const struct crc_engine *engine, uint64_t state, uint64_t count);

/* The value of A followed by B, from their values and B's size, in O(log size_b). */
uint64_t crc_combine(const struct crc_engine *engine, uint64_t a, uint64_t b, uint64_t size_b);

/* Named calls */

/* These are like crc_extend, but need no engine: each makes its own when it first needs one. */
typedef uint32_t crc_extend32_fn(uint32_t crc, const void *data, size_t size);
typedef uint16_t crc_extend16_fn(uint16_t crc, const void *data, size_t size);

struct crc_named_calls {
    crc_extend32_fn *crc32, *crc32c;
    crc_extend16_fn *crc16_xmodem;
};

/* The fastest for this CPU. On x86-64 it needs no libc, so the dynamic linker may call it. */
struct crc_named_calls crc_named_calls(void);

/* Several CRCs in one pass */

/*
 * Multiplies the generator of `product`, which starts as all zeros, by that of `factor`. Returns
 * false if their bit orders differ, or if their widths add up to more than 64.
 */
bool crc_model_multiply(struct crc_model *product, const struct crc_model *factor);

/*
 * Like crc_update over `skipped` bytes and then `data`, which has at least 8. The skipped bytes are
 * not read. `product_state` stands for them: it is their state, started from 0, under a product
 * that has this engine's generator as a factor.
 */
uint64_t crc_update_after_product(const struct crc_engine *engine, uint64_t state,
                                  uint64_t product_state, uint64_t skipped, const void *data,
                                  size_t size);

/* Makes one engine for two CRCs. False unless their bit orders agree and their widths total 64. */
bool crc_pair_init(struct crc_engine *pair, const struct crc_engine *const engines[2]);

/* crc_update for both, on at least 8 bytes. It calls crc_zeros, so it is for long inputs. */
void crc_pair_update(const struct crc_engine *pair, const struct crc_engine *const engines[2],
                     uint64_t states[2], const void *data, size_t size);

/* Kernels */

struct crc_kernel_report {
    const char *name;
    enum crc_status status; /* what crc_engine_init would return */
    char reason[128];       /* the method, or why it cannot be used */
};

/* Describes the kernel at that index, slowest first. False past the last one. */
bool crc_kernel_describe(size_t index, const struct crc_model *model,
                         struct crc_kernel_report *report);

#endif
