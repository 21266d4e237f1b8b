/*
 * Times several builds of the engine in one process, in turns. compilers.sh makes them.
 *
 * Usage: compiler-bench time|count ENGINE.so ENGINE.so...
 *
 * "count" is for Bochs. Its clock advances by one tick for each instruction, so a few short rounds
 * give the same figures on every machine and in every run.
 */
#include "config.h"

#include "base/clock.h"
#include "base/sizes.h"
#include "crc/kernels/kernel.h"
#include "unit/oracle.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define QUOTED(name) #name
#define SYMBOL_OF(function) QUOTED(function)

enum {
    MOST_BUILDS = 8,
    LONGEST = 256 * 1024,
};

struct method {
    const char *name;
    unsigned rounds;
    size_t bytes_in_a_round;
    double least_share; /* of the best build's speed */
    bool tries_other_cpus;
};

static const struct method methods[] = {
    {.name = "time", .rounds = 61, .bytes_in_a_round = 2000000, .least_share = 0.85},
    /* Copies of registers count too, and cost no time. A ring that is not unrolled has 0.2. */
    {.name = "count",
     .rounds = 3,
     .bytes_in_a_round = 20000,
     .least_share = 0.5,
     .tries_other_cpus = true},
};

/* A kernel, as it runs without some features of this CPU. */
struct variant {
    const char *title, *kernel;
    uint32_t without;
};

static const struct variant variants[] = {
    {.title = "portable", .kernel = "portable"},
    {.title = "sse42", .kernel = "sse42"},
    {.title = "pclmul", .kernel = "pclmul"},
    {.title = "avx2", .kernel = "avx2"},
    {.title = "avx512", .kernel = "avx512"},
    {.title = "avx512, no ring", .kernel = "avx512", .without = CPU_FAST_GFNI},
    {.title = "armcrc", .kernel = "armcrc"},
    {.title = "pmull", .kernel = "pmull"},
    {.title = "eor3", .kernel = "eor3"},
};

/* Between them, these take every method that a kernel has. */
static const uint32_t every_tuning = CPU_SLOW_MULTIPLIER | CPU_FAST_GFNI;

struct build {
    enum crc_status (*init)(struct crc_engine *engine, const struct crc_model *model,
                            const char *kernel, uint32_t features);
    struct crc_engine engine;
};

static struct build builds[MOST_BUILDS];
static size_t build_count;
static _Alignas(4096) uint8_t data[LONGEST + 64];

static _Noreturn void fail(const char *message)
{
    fprintf(stderr, "compiler-bench: %s\n", message);
    exit(2);
}

/* In bytes for each nanosecond. */
static double speed_of(const struct crc_engine *engine, size_t size, const struct method *method)
{
    const size_t calls = method->bytes_in_a_round / size + 1;
    const uint64_t start = clock_nanoseconds();
    for (size_t i = 0; i < calls; i++)
        crc_update(engine, 0, data + i % 64, size);
    return (double)(calls * size) / (double)(clock_nanoseconds() - start);
}

/* Prints the speeds, and returns the slowest build's share of the fastest. */
static double run_row(size_t size, const struct method *method)
{
    double best[MOST_BUILDS] = {0};
    for (unsigned round = 0; round < method->rounds; round++) {
        for (size_t i = 0; i < build_count; i++) {
            const double speed = speed_of(&builds[i].engine, size, method);
            best[i] = speed > best[i] ? speed : best[i];
        }
    }
    double least = best[0];
    double most = best[0];
    for (size_t i = 0; i < build_count; i++) {
        if (crc_compute(&builds[i].engine, data, size) != crc_compute(&builds->engine, data, size))
            fail("the builds disagree on a CRC");
        least = best[i] < least ? best[i] : least;
        most = best[i] > most ? best[i] : most;
        printf(" %7.2f", best[i]);
    }
    return least / most;
}

/* False if this CPU cannot run that kernel, or the kernel cannot compute that CRC. */
static bool make_engines(const struct variant *variant, const char *algorithm, uint32_t features)
{
    if (variant->without && !(features & variant->without))
        return false;
    for (struct build *build = builds; build < builds + build_count; build++)
        if (build->init(&build->engine, crc_model_find(algorithm), variant->kernel,
                        features & ~variant->without) != CRC_OK)
            return false;
    return true;
}

static void load_builds(char *const *paths)
{
    for (; paths[build_count]; build_count++) {
        void *library = dlopen(paths[build_count], RTLD_NOW | RTLD_LOCAL);
        void *init = library ? dlsym(library, SYMBOL_OF(crc_engine_init_for)) : NULL;
        if (!init)
            fail(dlerror());
        memcpy(&builds[build_count].init, &init, sizeof init);
    }
}

int main(int argc, char **argv)
{
    static const char *const algorithms[] = {"crc32", "crc32c", "crc16-xmodem", "crc64-nvme"};
    static const size_t sizes[] = {517, 1420, 8192, LONGEST};
    const struct method *method = NULL;
    for (size_t i = 0; argc > 1 && i < COUNT_OF(methods); i++)
        method = strcmp(argv[1], methods[i].name) == 0 ? &methods[i] : method;
    if (!method || argc < 4 || argc > 2 + MOST_BUILDS)
        fail("usage: compiler-bench time|count ENGINE.so ENGINE.so...");
    load_builds(argv + 2);
    random_fill(data, sizeof data);

    const uint32_t features = cpu_features() | (method->tries_other_cpus ? every_tuning : 0);
    unsigned passed = 0;
    unsigned failed = 0;
    for (const struct variant *variant = variants; variant < variants + COUNT_OF(variants);
         variant++) {
        for (size_t a = 0; a < COUNT_OF(algorithms); a++) {
            if (!make_engines(variant, algorithms[a], features))
                continue;
            for (size_t s = 0; s < COUNT_OF(sizes); s++) {
                printf("%-16s %-13s %6zu", variant->title, algorithms[a], sizes[s]);
                const double share = run_row(sizes[s], method);
                const bool falls_short = share < method->least_share;
                printf("  %.2f%s\n", share, falls_short ? "  missed" : "");
                passed += !falls_short;
                failed += falls_short;
            }
        }
    }
    printf("%u passed, %u failed\n", passed, failed);
    return failed > 0 || passed == 0;
}
