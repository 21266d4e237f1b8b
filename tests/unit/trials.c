/* The trials that compare a kernel with the oracle, over models, lengths and alignments. */
#include "config.h"

#include "trials.h"

#include "crc/kernels/kernel.h"
#include "crc/matrices.h"
#include "crc/named.h"
#include "oracle.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    GUARD_SIZE = 64 * 1024, /* a whole number of pages anywhere */
    ARENA_SIZE = 17 * GUARD_SIZE,
    LONG_LIMIT = 256 * 1024,
    SHORT_LIMIT = 1100, /* four rounds of the widest kernel, and past every short path */
    TUNING_COUNT = 4,
};

/* These select among paths that any CPU with the kernel can run. */
#define ZEN5_TUNING ((uint32_t)(CPU_TRIPLE_CRC32 | CPU_SLOW_MULTIPLIER | CPU_FAST_GFNI))
#define TUNING (ZEN5_TUNING | CPU_ICE_LAKE)

static const uint32_t tunings[TUNING_COUNT] = {0, CPU_ICE_LAKE, CPU_SLOW_MULTIPLIER, ZEN5_TUNING};

/* Between them these take every path: both bit orders, odd widths, special polynomials. */
static const char *const representatives[] = {
    "crc32",       "crc32c",     "crc16-xmodem", "crc16-kermit",
    "crc32-bzip2", "crc64-nvme", "crc64-we",     "crc5-usb",
};

static struct crc_engine engine;
static size_t comparisons;
static char disagreement[256];

/* Random bytes between two inaccessible regions. */
static const uint8_t *arena(void)
{
    static uint8_t *data;
    if (!data) {
        uint8_t *all =
            mmap(NULL, ARENA_SIZE + 2 * GUARD_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (all == MAP_FAILED || mprotect(all + GUARD_SIZE, ARENA_SIZE, PROT_READ | PROT_WRITE))
            abort();
        data = all + GUARD_SIZE;
        random_fill(data, ARENA_SIZE);
    }
    return data;
}

static void compare(uint64_t got, uint64_t wanted, const uint8_t *data, size_t size)
{
    comparisons++;
    if (got == wanted || *disagreement)
        return;
    snprintf(disagreement, sizeof disagreement,
             "%s, width %u, poly %" PRIx64 ", refin %d, %zu bytes at %u mod 64: %" PRIx64
             ", not %" PRIx64,
             engine.kernel, engine.model.width, engine.model.poly, engine.model.refin, size,
             (unsigned)((uintptr_t)data % 64), got, wanted);
}

static const char *take_result(void)
{
    static char result[sizeof disagreement];
    snprintf(result, sizeof result, "%s", comparisons ? disagreement : "nothing was compared");
    comparisons = 0;
    *disagreement = '\0';
    return *result ? result : NULL;
}

/* A random init is a random start state. */
static uint32_t tuned_features(uint32_t tuning)
{
    return (cpu_features() & ~TUNING) | tuning;
}

static bool start_tuned(const struct crc_model *model, const char *kernel, uint32_t tuning)
{
    struct crc_model variant = *model;
    variant.init = random_bits(model->width);
    return crc_engine_init_for(&engine, &variant, kernel, tuned_features(tuning)) == CRC_OK;
}

static bool start_randomly(const struct crc_model *model, const char *kernel)
{
    return start_tuned(model, kernel, cpu_features() & TUNING);
}

static void compare_whole(const uint8_t *data, size_t size)
{
    compare(crc_compute(&engine, data, size), oracle_crc(&engine.model, data, size), data, size);
}

/* Lengths from `first` to `limit`, in random steps of at most `stride`. */
static void compare_prefixes(const uint8_t *data, size_t first, size_t limit, size_t stride)
{
    uint64_t reg = engine.model.init;
    for (size_t size = first, step = first; size <= limit;
         step = 1 + random_below(stride), size += step) {
        reg = oracle_update(&engine.model, reg, data + size - step, step);
        compare(crc_compute(&engine, data, size), oracle_finish(&engine.model, reg), data, size);
    }
}

static const char *for_representatives(const char *kernel, void (*test)(void))
{
    for (size_t i = 0; i < sizeof representatives / sizeof *representatives; i++) {
        const struct crc_model *model = crc_model_find(representatives[i]);
        crc_update_fn *tested_update = NULL;
        crc_update_fn *tested_near = NULL;
        for (size_t t = 0; t < TUNING_COUNT; t++) {
            if (start_tuned(model, kernel, tunings[t]) &&
                (t == 0 || engine.near != tested_near || engine.update != tested_update))
                test();
            tested_update = engine.update;
            tested_near = engine.near;
        }
    }
    return take_result();
}

static const char *every_model(const char *kernel)
{
    for (const struct crc_model *model = crc_catalogue; model < crc_catalogue + crc_catalogue_size;
         model++) {
        if (crc_engine_init(&engine, model, kernel) != CRC_OK)
            continue;
        compare(crc_compute(&engine, "123456789", 9), model->check, NULL, 9);
        start_randomly(model, kernel);
        compare_prefixes(arena() + random_below(64), 0, SHORT_LIMIT, 1);
        compare_whole(arena() + random_below(64), 4096 + random_below(4096));
    }
    return take_result();
}

/* Even polynomials too, and CRC-32C's, so that every kernel has some to run. */
static const char *custom_models(const char *kernel)
{
    for (unsigned i = 0; i < 4 * 64; i++) {
        const unsigned width = i / 4 + 1;
        const struct crc_model model = {
            .width = width,
            .refin = i & 1,
            .refout = i & 2,
            .poly = width == 32 ? POLY_CRC32C : random_bits(width),
            .xorout = random_bits(width),
        };
        if (start_randomly(&model, kernel))
            compare_prefixes(arena() + i, 0, SHORT_LIMIT, 40);
    }
    return take_result();
}

static void alignments(void)
{
    for (size_t offset = 0; offset < 64; offset++)
        compare_prefixes(arena() + offset, 0, SHORT_LIMIT, 4);
}

static void splits(void)
{
    const size_t size = LONG_LIMIT / 2;
    const uint64_t wanted = oracle_crc(&engine.model, arena(), size);
    for (size_t longest = 16; longest < size; longest *= 2) {
        uint64_t state = crc_start(&engine);
        for (size_t done = 0, piece = 0; done < size; done += piece) {
            piece = random_below(1 + (longest < size - done ? longest : size - done));
            state = crc_update(&engine, state, arena() + done, piece);
        }
        compare(crc_finish(&engine, state), wanted, arena(), size);
    }
}

static void guard_pages(void)
{
    compare_prefixes(arena(), 0, SHORT_LIMIT, 1);
    for (size_t size = 0; size <= LONG_LIMIT; size += size < 600 ? 1 : size / 2)
        compare_whole(arena() + ARENA_SIZE - size, size);
}

/* Each side of the hand-overs to the near and far paths, and each number of turns of a ring. */
static void long_inputs(void)
{
    const size_t from = engine.near ? engine.bulk_from : SHORT_LIMIT;
    for (size_t offset = 0; offset < 64; offset += 21) {
        compare_prefixes(arena() + offset, from - 2, from + 2, 1);
        compare_prefixes(arena() + offset, from, from + from / 3, from / 100);
    }
    compare_prefixes(arena() + 3, from, 2 * from, from / 40);
    compare_prefixes(arena(), 0, 8192, 16);
    compare_prefixes(arena() + 1, 0, LONG_LIMIT, 8192);
    compare_prefixes(arena() + 1, LONGEST_NEAR - 1, LONGEST_NEAR + 2, 1);
}

/* The features of a CPU that is tuned so, and on which `auto` is this kernel. */
static uint32_t features_choosing(const char *kernel, const struct crc_model *model,
                                  uint32_t features)
{
    for (uint32_t feature = CPU_SHA3; feature > 0; feature >>= 1) {
        static struct crc_engine trial;
        const bool is_needless =
            crc_engine_init_for(&trial, model, kernel, features & ~feature) == CRC_OK;
        features &= is_needless ? ~feature : features;
    }
    return features;
}

static uint64_t call_named(struct crc_named_calls calls, enum named_crc name, uint64_t crc,
                           const uint8_t *data, size_t size)
{
    if (name == NAMED_CRC16_XMODEM)
        return calls.crc16_xmodem((uint16_t)crc, data, size);
    return (name == NAMED_CRC32 ? calls.crc32 : calls.crc32c)((uint32_t)crc, data, size);
}

/* Each kernel has entry points of its own for the library's named calls. */
static const char *named_entry_points(const char *kernel)
{
    static const char *const named[NAMED_COUNT] = {"crc32", "crc32c", "crc16-xmodem"};
    for (size_t i = 0; i < NAMED_COUNT * TUNING_COUNT; i++) {
        const enum named_crc name = i % NAMED_COUNT;
        const struct crc_model *model = crc_model_find(named[name]);
        if (!start_tuned(model, kernel, tunings[i / NAMED_COUNT]))
            continue;
        const uint32_t features =
            features_choosing(kernel, model, tuned_features(tunings[i / NAMED_COUNT]));
        named_prepare(name, kernel, features);
        const struct crc_named_calls calls = crc_named_calls_for(features);
        uint64_t reg = engine.model.init;
        for (size_t size = 0; size < 131072; size += size < 300 ? 1 : size / 4) {
            const uint8_t *data = arena() + random_below(64);
            const uint64_t crc = oracle_finish(model, reg);
            reg = oracle_update(model, reg, data, size);
            compare(call_named(calls, name, crc, data, size), oracle_finish(model, reg), data,
                    size);
        }
    }
    for (enum named_crc name = 0; name < NAMED_COUNT; name++)
        named_prepare(name, NULL, cpu_features());
    return take_result();
}

/* Each kernel has its own multiplication. */
static void combinations(void)
{
    const size_t size = 5000;
    const uint64_t wanted = oracle_crc(&engine.model, arena(), size);
    for (size_t rest = 0; rest < size; rest += 1 + 2 * rest)
        compare(crc_combine(&engine, oracle_crc(&engine.model, arena(), size - rest),
                            oracle_crc(&engine.model, arena() + size - rest, rest), rest),
                wanted, arena(), rest);
}

static const char *combining(const char *kernel)
{
    return for_representatives(kernel, combinations);
}

static const char *long_lengths(const char *kernel)
{
    return for_representatives(kernel, long_inputs);
}

static const char *every_alignment(const char *kernel)
{
    return for_representatives(kernel, alignments);
}

static const char *random_splits(const char *kernel)
{
    return for_representatives(kernel, splits);
}

static const char *against_guard_pages(const char *kernel)
{
    return for_representatives(kernel, guard_pages);
}

bool ring_can_run(void)
{
    return cpu_features() & CPU_GFNI && crc_engine_init(&engine, crc_catalogue, "avx512") == CRC_OK;
}

/* A wrong matrix must change the CRC. */
static void require_matrix_is_used(uint64_t *matrix, uint64_t (*compute)(const uint8_t *, size_t),
                                   size_t size)
{
    bool is_changed = false;
    for (size_t offset = 0; offset < 64 && !is_changed; offset++) {
        const uint64_t right = compute(arena() + offset, size);
        *matrix ^= UINT64_C(1) << offset;
        is_changed = compute(arena() + offset, size) != right;
        *matrix ^= UINT64_C(1) << offset;
    }
    compare(is_changed, true, arena(), size);
}

static uint64_t compute_by_engine(const uint8_t *data, size_t size)
{
    return crc_compute(&engine, data, size);
}

static size_t ring_from(void)
{
    return engine.matrix_folding_below > 0 ? engine.matrix_folding_below : engine.bulk_from;
}

static void require_ring_is_taken(size_t longest)
{
    require_matrix_is_used(&engine.fold.matrices[0], compute_by_engine, ring_from());
    require_matrix_is_used(&engine.fold.matrices[0], compute_by_engine, longest);
}

/* Each side of its threshold and of its first turns, and up to a guard page. */
static void ring_edges(void)
{
    const size_t turn = 64 * ring_length(engine.ring_taps == 2 ? &narrow_ring : &wide_ring);
    const size_t from = ring_from();
    compare_prefixes(arena() + random_below(64), from - 2, from + 2, 1);
    for (size_t size = from + turn; size <= from + 3 * turn; size += turn)
        compare_prefixes(arena(), size - 2, size + 2, 1);
    compare_prefixes(arena() + random_below(64), from, from + 3 * turn, 128);
    const size_t size = from + random_below(3 * turn);
    compare_whole(arena() + ARENA_SIZE - size, size);
    require_ring_is_taken(from + 3 * turn);
}

/* Each side of every round, from below its threshold to past its end, and up to a guard page. */
static void matrix_folding_edges(void)
{
    const size_t round = 64 * MATRIX_ROUND;
    const size_t below = engine.matrix_folding_below;
    for (size_t size = 2 * round; size < below && size <= 10 * round; size += round)
        compare_prefixes(arena() + random_below(64), size - 2, size + 2, 1);
    compare_prefixes(arena() + random_below(64), 2 * round, 10 * round, 128);
    compare_prefixes(arena(), below - 2, below + 2, 1);
    const size_t size = 2 * round + random_below(2 * round);
    compare_whole(arena() + ARENA_SIZE - size, size);
    require_matrix_is_used(&engine.fold.round_matrices[0][0], compute_by_engine, 2 * round);
    require_matrix_is_used(&engine.fold.round_matrices[3][3], compute_by_engine, below - 1);
}

static void matrix_edges(const struct crc_model *model, const char *kernel)
{
    start_tuned(model, kernel, ZEN5_TUNING);
    if (engine.ring_taps > 0)
        ring_edges();
    if (engine.matrix_folding_below > 0)
        matrix_folding_edges();
}

/* The counts are those of an independent search. */
static const char *ring_on_the_catalogue(const char *kernel)
{
    size_t narrow_count = 0;
    size_t folding_count = 0;
    for (size_t i = 0; i < crc_catalogue_size; i++) {
        matrix_edges(&crc_catalogue[i], kernel);
        narrow_count += engine.ring_taps == 2;
        folding_count += engine.matrix_folding_below > 0;
    }
    compare(narrow_count, 65, NULL, 0);
    compare(folding_count, 95, NULL, 0);
    return take_result();
}

/* A generator without a lower term would make every CRC 0. */
static const char *ring_on_random_models(const char *kernel)
{
    for (unsigned i = 0; i < 4 * 32; i++) {
        const unsigned width = i / 4 + 1;
        const struct crc_model model = {
            .width = width,
            .refin = i & 1,
            .refout = i & 2,
            .poly = random_bits(width) | UINT64_C(1) << random_below(width),
            .xorout = random_bits(width),
        };
        matrix_edges(&model, kernel);
    }
    return take_result();
}

static const char *ring_on_every_length(const char *kernel)
{
    static const char *const models[] = {"crc32c", "crc32-bzip2", "crc16-modbus", "crc16-xmodem"};
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        start_tuned(crc_model_find(models[i]), kernel, ZEN5_TUNING);
        require_ring_is_taken(LONGEST_NEAR + 1);
        const size_t from = engine.bulk_from;
        compare_prefixes(arena() + i, from, ring_from() + 2 * from, 1);
        compare_prefixes(arena() + 1, LONGEST_NEAR - 1, LONGEST_NEAR + 2 * from, 256);
        for (size_t offset = 0; offset < 64; offset++) {
            compare_prefixes(arena() + offset, from, 8 * from, 256);
            const size_t size = from + offset * 131;
            compare_whole(arena() + ARENA_SIZE - size, size);
        }
    }
    return take_result();
}

static struct crc_named_calls zen5_calls;
static enum named_crc zen5_name;

static uint64_t compute_by_name(const uint8_t *data, size_t size)
{
    return call_named(zen5_calls, zen5_name, 0, data, size);
}

static uint64_t update_wrongly(const struct crc_engine *unused, uint64_t state, const uint8_t *data,
                               size_t size)
{
    (void)unused, (void)data, (void)size;
    return state;
}

/* Each of the named calls starts from 0, and has matrix folding within it. */
static const char *matrices_by_name(const char *kernel)
{
    zen5_calls = crc_named_calls_for(tuned_features(ZEN5_TUNING));
    for (zen5_name = 0; zen5_name < NAMED_COUNT; zen5_name++) {
        named_prepare(zen5_name, kernel, tuned_features(ZEN5_TUNING));
        struct crc_engine *named = &named_engines[zen5_name].engine;
        const uint8_t *data = arena() + random_below(64);
        uint64_t reg = named->model.init;
        for (size_t size = 0; size <= 4096; size++) {
            compare(compute_by_name(data, size), oracle_finish(&named->model, reg), data, size);
            reg = oracle_update(&named->model, reg, data + size, 1);
        }
        require_matrix_is_used(&named->fold.round_matrices[0][0], compute_by_name, 640);
        require_matrix_is_used(&named->fold.matrices[0], compute_by_name, 3072);
        named->update = update_wrongly;
        compare(compute_by_name(data, 1024), oracle_crc(&named->model, data, 1024), data, 1024);
        named_prepare(zen5_name, NULL, cpu_features());
    }
    return take_result();
}

const struct trial ring_trials[] = {
    {"the catalogue", ring_on_the_catalogue},
    {"random models", ring_on_random_models},
    {"every length and alignment", ring_on_every_length},
    {"the named calls", matrices_by_name},
};

const size_t ring_trial_count = sizeof ring_trials / sizeof *ring_trials;

const struct trial trials[] = {
    {"every model and short length", every_model},
    {"custom models of every width", custom_models},
    {"every alignment", every_alignment},
    {"long inputs and their cross-overs", long_lengths},
    {"random splits", random_splits},
    {"against guard pages", against_guard_pages},
    {"the entry points of the named calls", named_entry_points},
    {"combining", combining},
};

const size_t trial_count = sizeof trials / sizeof *trials;
