/* Times ways of computing CRCs against one another. */
#include "config.h"

#include "cli/bench.h"

#include "base/clock.h"

#include <stdlib.h>

enum {
    LONGEST = 256 * 1024,
    OFFSETS = 1024,
    WORKLOAD_MESSAGES = 256,
    ROUNDS = 101,
    ROUND_NANOSECONDS = 100 * 1000,
};

const size_t bench_lengths[BENCH_LENGTH_COUNT] = {3,   16,   31,   64,   131,   255,
                                                  517, 1420, 2041, 8192, 16384, LONGEST};

uint64_t bench_engine(const void *context, const struct workload *workload)
{
    uint64_t sum = 0;
    const struct message *end = workload->messages + workload->count;
    for (const struct message *message = workload->messages; message < end; message++)
        sum += crc_compute(context, message->data, message->size);
    return sum;
}

const uint8_t *bench_data(size_t index)
{
    static _Alignas(64) uint8_t data[LONGEST + OFFSETS];
    static uint32_t noise;
    if (noise == 0) {
        for (size_t i = 0; i < sizeof data; i++) {
            noise = noise * 1664525 + 1013904223;
            data[i] = (uint8_t)(noise >> 24);
        }
    }
    return data + index * 37 % OFFSETS;
}

struct workload bench_workload(size_t length)
{
    static struct message messages[WORKLOAD_MESSAGES];
    const size_t count =
        length < LONGEST / WORKLOAD_MESSAGES ? WORKLOAD_MESSAGES : 2 * LONGEST / length;
    const struct workload workload = {
        .messages = messages, .count = count < WORKLOAD_MESSAGES ? count : WORKLOAD_MESSAGES};
    for (size_t i = 0; i < workload.count; i++)
        messages[i] = (struct message){.data = bench_data(i), .size = length};
    return workload;
}

static double time_repeats(struct contender *contender, const struct workload *workload,
                           size_t repeats)
{
    const uint64_t start = clock_nanoseconds();
    for (size_t repeat = 0; repeat < repeats; repeat++)
        contender->sum = contender->run(contender->context, workload);
    return (double)(clock_nanoseconds() - start + 1) / (double)(repeats * workload->count);
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double samples[ROUNDS])
{
    qsort(samples, ROUNDS, sizeof *samples, by_size);
    return samples[ROUNDS / 2];
}

void bench_compare(struct contender *contenders, size_t count, const struct workload *workload)
{
    size_t repeats[BENCH_MAX_CONTENDERS];
    for (size_t i = 0; i < count; i++) {
        time_repeats(&contenders[i], workload, 1);
        repeats[i] =
            1 + (size_t)((double)ROUND_NANOSECONDS / time_repeats(&contenders[i], workload, 1)) /
                    workload->count;
    }

    double samples[BENCH_MAX_CONTENDERS][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            samples[i][round] = time_repeats(&contenders[i], workload, repeats[i]) /
                                (i > 0 ? samples[0][round] : 1);
    for (size_t i = 0; i < count; i++)
        contenders[i].nanoseconds = median(samples[i]) * (i > 0 ? contenders[0].nanoseconds : 1);
}
