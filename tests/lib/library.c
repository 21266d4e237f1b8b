/*
 * libcrcsum against the oracle, through its public header alone. It reports in TAP. The catalogue
 * is linked in for its parameters.
 */
#include <crcsum.h>

#include "unit/oracle.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum {
    DATA_SIZE = 200 * 1000, /* past the cross-overs of every kernel */
    SHORT_LIMIT = 1100,
    THREAD_COUNT = 16,
    NAMED_COUNT = 3,
};

static const char *const named[NAMED_COUNT] = {"crc32", "crc32c", "crc16-xmodem"};
static uint8_t data[DATA_SIZE];
static unsigned reported, failed;

static void report(bool passed, const char *title, const char *detail)
{
    printf("%s %u - %s%s\n", passed ? "ok" : "not ok", ++reported, title, detail);
    failed += !passed;
}

static const struct crc_model *model_of(const char *name)
{
    const struct crc_model *model = crc_catalogue;
    while (strcmp(model->name, name) != 0)
        model++;
    return model;
}

static uint32_t call_named(size_t which, uint32_t crc, const void *bytes, size_t size)
{
    if (which == 2)
        return crcsum_crc16_xmodem((uint16_t)crc, bytes, size);
    return (which == 0 ? crcsum_crc32 : crcsum_crc32c)(crc, bytes, size);
}

static atomic_size_t arrived;
static atomic_bool a_thread_disagrees;

/* The threads start at the same moment, and begin with different named calls. */
static void *use_first(void *unused)
{
    const size_t index = arrived++;
    while (arrived < THREAD_COUNT)
        sched_yield();
    for (size_t i = index; i < index + NAMED_COUNT; i++)
        if (call_named(i % NAMED_COUNT, 0, "123456789", 9) !=
            model_of(named[i % NAMED_COUNT])->check)
            a_thread_disagrees = true;
    return unused;
}

static bool first_use_from_many_threads(void)
{
    pthread_t threads[THREAD_COUNT];
    for (size_t i = 0; i < THREAD_COUNT; i++)
        if (pthread_create(&threads[i], NULL, use_first, NULL) != 0)
            return false;
    for (size_t i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
    return !a_thread_disagrees;
}

/* Every short length, then ever longer ones, each going on from the last. */
static bool named_call_chains(size_t which)
{
    const struct crc_model *model = model_of(named[which]);
    uint64_t reg = model->init;
    uint32_t crc = call_named(which, 0, NULL, 0);
    bool agrees = crc == 0;
    for (size_t size = 0; size < DATA_SIZE - 64; size += size < SHORT_LIMIT ? 1 : size / 4) {
        const uint8_t *bytes = data + random_below(64);
        reg = oracle_update(model, reg, bytes, size);
        crc = call_named(which, crc, bytes, size);
        agrees &= crc == oracle_finish(model, reg);
    }
    return agrees;
}

static bool handle_agrees(const char *algorithm, const char *kernel, const struct crc_model *model)
{
    const char *error = "not set";
    struct crcsum *handle = crcsum_new(algorithm, kernel, &error);
    if (!handle)
        return false;
    const uint64_t initial = crcsum_initial(handle);
    bool agrees = !error && initial == oracle_crc(model, data, 0) &&
                  crcsum_width(handle) == model->width &&
                  crcsum_extend(handle, initial, NULL, 0) == initial &&
                  (!kernel || strcmp(crcsum_kernel(handle), kernel) == 0);

    const uint64_t stray_bits = ~crc_mask(model->width);
    uint64_t reg = model->init;
    uint64_t chained = initial;
    uint64_t combined = initial;
    for (size_t done = 0, size = 0; done < DATA_SIZE / 8; done += size) {
        size = random_below((size_t)2 << random_below(13));
        reg = oracle_update(model, reg, data + done, size);
        chained = crcsum_extend(handle, chained | stray_bits, data + done, size);
        const uint64_t piece = crcsum_extend(handle, initial, data + done, size);
        combined = crcsum_combine(handle, combined | stray_bits, piece | stray_bits, size);
        agrees &= chained == oracle_finish(model, reg) && combined == chained;
    }
    crcsum_free(handle);
    return agrees;
}

static bool catalogue_agrees(const char *kernel)
{
    for (size_t i = 0; i < crc_catalogue_size; i++) {
        if (!handle_agrees(crc_catalogue[i].name, kernel, &crc_catalogue[i])) {
            printf("# %s\n", crc_catalogue[i].name);
            return false;
        }
    }
    return true;
}

static bool is_refused(const char *algorithm, const char *kernel, const char *cause)
{
    const char *error = NULL;
    return !crcsum_new(algorithm, kernel, NULL) && !crcsum_new(algorithm, kernel, &error) &&
           error && strstr(error, cause);
}

int main(void)
{
    report(first_use_from_many_threads(), "first use from many threads", "");
    random_fill(data, sizeof data);
    for (size_t i = 0; i < NAMED_COUNT; i++)
        report(named_call_chains(i), "the named call for ", named[i]);
    report(catalogue_agrees(NULL), "every catalogue CRC, chained and combined", "");
    report(catalogue_agrees("portable"), "the same on the portable kernel", "");

    const struct {
        const char *algorithm;
        struct crc_model model;
    } spelled[] = {
        {"CRC-16/MODBUS",
         {.width = 16, .refin = true, .refout = true, .poly = 0x8005, .init = 0xffff}},
        {"width=13 poly=0x1cf4 init=5 refout=true",
         {.width = 13, .refout = true, .poly = 0x1cf4, .init = 5}},
        {"crc32c xorout=0",
         {.width = 32, .refin = true, .refout = true, .poly = 0x1edc6f41, .init = 0xffffffff}},
    };
    for (size_t i = 0; i < sizeof spelled / sizeof *spelled; i++)
        report(handle_agrees(spelled[i].algorithm, NULL, &spelled[i].model), "",
               spelled[i].algorithm);

    static const struct {
        const char *algorithm, *kernel, *cause;
    } refusals[] = {
        {NULL, NULL, "unknown algorithm"},
        {"", NULL, "unknown algorithm"},
        {"crc32,crc32c", NULL, "unknown algorithm"},
        {"crc33 init=0", NULL, "unknown algorithm"},
        {"crc16", NULL, "different CRCs"},
        {"width=0 poly=1", NULL, "parameter"},
        {"width=82 poly=1", NULL, "wider"},
        {"crc82-darc", NULL, "wider"},
        {"crc32 check=1", NULL, "check value"},
        {"crc32", "fastest", "unknown kernel"},
        {"crc16-arc", "sse42", "kernel"},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        report(is_refused(refusals[i].algorithm, refusals[i].kernel, refusals[i].cause),
               "refused: ", refusals[i].algorithm ? refusals[i].algorithm : "NULL");
    crcsum_free(NULL);
    printf("1..%u\n", reported);
    return failed > 0;
}
