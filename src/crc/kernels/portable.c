/*
 * Plain C, eight bytes a step. The state is kept in message order, and the tables with it,
 * so one loop serves both bit orders.
 */
#include "crc/kernels/kernel.h"
#include "crc/poly.h"

#define TARGET

typedef uint64_t vector;

INLINE vector vector_of(uint64_t word)
{
    return word;
}

/* Otherwise GCC 15 and clang move parts of CCITT's ring to vector registers, and lose a third. */
INLINE vector keep_grouping(vector v)
{
    __asm__ volatile("" : "+r"(v));
    return v;
}

enum {
    /* Independent states, which take turns at the words: enough to hide a lookup's latency. */
    STRANDS = 5,
    BRAID_SIZE = STRANDS * 8,
    /* The sizes from which xor_template.h is faster, measured on Zen 3. */
    CCITT_XOR_FROM = 448,
    CRC32_XOR_FROM = 5120,
};

#include "crc/kernels/xor_template.h"

/* A word times the power of x that the table was made for. */
INLINE uint64_t look_up(const uint64_t table[8][256], uint64_t word)
{
    uint64_t sum = 0;
    UNROLLED
    for (unsigned half = 0; half < 2; half++) {
        const uint32_t bytes = (uint32_t)(word >> (32 * half));
        UNROLLED
        for (unsigned i = 0; i < 4; i++)
            sum ^= table[4 * half + i][bytes >> (8 * i) & 0xff];
    }
    return sum;
}

/* Each strand jumps over the others' words; the last round merges them into one state. */
static uint64_t braid(const struct crc_engine *engine, uint64_t state, const uint8_t *data,
                      size_t rounds)
{
    uint64_t strands[STRANDS] = {state};
    for (; rounds > 1; rounds--, data += BRAID_SIZE) {
        UNROLLED
        for (size_t i = 0; i < STRANDS; i++)
            strands[i] = look_up(engine->tables.braid, strands[i] ^ load_bytes(data + 8 * i, 8));
    }
    state = 0;
    UNROLLED
    for (size_t i = 0; i < STRANDS; i++)
        state = look_up(engine->tables.word, state ^ strands[i] ^ load_bytes(data + 8 * i, 8));
    return state;
}

ENTRY_POINT(update)
{
    if (size >= engine->bulk_from)
        return update_bulk(engine, state, data, size);

    state = in_message_order(state, engine->model.refin);
    const size_t rounds = size / BRAID_SIZE;
    if (rounds > 1) {
        state = braid(engine, state, data, rounds);
        data += rounds * BRAID_SIZE;
        size -= rounds * BRAID_SIZE;
    }
    for (; size >= 8; data += 8, size -= 8)
        state = look_up(engine->tables.word, state ^ load_bytes(data, 8));
    for (; size > 0; data++, size--)
        state = state >> 8 ^ engine->tables.word[7][(state ^ *data) & 0xff];
    return in_message_order(state, engine->model.refin);
}

/* table[i][b] is the word whose byte i is b, times x^(8 distance). It is linear in b. */
static void fill_table(const struct crc_engine *engine, uint64_t table[8][256], unsigned distance)
{
    const bool reflected = engine->model.refin;
    const uint64_t weight = poly_shift(engine, poly_one(engine), 8 * distance);
    for (unsigned i = 0; i < 8; i++) {
        table[i][0] = 0;
        for (unsigned bit = 1; bit < 256; bit <<= 1) {
            const uint64_t word = in_message_order((uint64_t)bit << (8 * i), reflected);
            const uint64_t entry = in_message_order(poly_multiply(engine, word, weight), reflected);
            for (unsigned lower = 0; lower < bit; lower++)
                table[i][bit | lower] = entry ^ table[i][lower];
        }
    }
}

static void prepare(struct crc_engine *engine, uint32_t features)
{
    (void)features;
    poly_prepare_powers(engine, poly_multiply_portable);
    fill_table(engine, engine->tables.word, 8);
    fill_table(engine, engine->tables.braid, BRAID_SIZE);
    engine->update = update;
    offer_xor_ccitt(engine, CCITT_XOR_FROM);
    offer_xor_crc32(engine, CRC32_XOR_FROM);
}

const struct crc_kernel crc_portable = {
    .name = "portable",
    .method = "braided tables in plain C",
    .prepare = prepare,
};
