/*
 * Usage: kernel-bench PREFIX [KERNEL]
 *
 * Times the shared library beside its peers, and says which speed targets are met.
 */
#include "config.h"

#include "peers.h"
#include "unit/oracle.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONG_SIZE = 256 * 1024,
    SHORT_LENGTHS = 300,
    PACKET_LENGTHS = 4096,
    REPEATS_OF_A_LOSS = 5,
    /* More lengths than a branch predictor can learn. */
    UNPREDICTABLE_COUNT = 100 * 1000,
};

struct match {
    const char *model;
    const char *kernel;
    const char *peer;       /* NULL: all libraries that have the model */
    const char *peer_model; /* NULL: the same */
    bool in_two;            /* each message is passed in two calls */
};

/* In place of a label: the row shows the mean size of its messages. */
#define LABEL_BY_SIZE NULL

static const char *kernel_under_test;

static struct peer ourselves(const char *model, const char *kernel)
{
    const struct peer us = peer_ourselves(model, kernel);
    if (!us.handle) {
        fprintf(stderr, "kernel-bench: cannot run %s on %s\n", model, kernel);
        exit(EXIT_FAILURE);
    }
    return us;
}

static void require_agreement(const char *who, uint64_t theirs, uint64_t ours)
{
    if (theirs != ours) {
        fprintf(stderr, "kernel-bench: %s and crcsum disagree\n", who);
        exit(EXIT_FAILURE);
    }
}

static bool takes_part(const struct peer *peer, const struct match *match)
{
    return peer->function &&
           strcmp(peer->model, match->peer_model ? match->peer_model : match->model) == 0 &&
           (match->peer ? strcmp(peer->name, match->peer) == 0 : peer->library != NULL);
}

/* We come first. Returns the number of contenders. */
static size_t line_up(struct contender *contenders, const struct peer *us,
                      const struct match *match)
{
    size_t count = 0;
    contenders[count++] =
        (struct contender){.run = match->in_two ? us->in_two : us->whole, .context = us};
    for (const struct peer *peer = peers; peer < peers + peer_count; peer++)
        if (takes_part(peer, match))
            contenders[count++] = (struct contender){
                .run = match->in_two ? peer->in_two : peer->whole, .context = peer};
    return count;
}

/* Prints one row, in GB/s. Returns our speed over the best peer's, or NAN without a peer. */
static double compare(const char *label, struct match match, struct workload workload)
{
    const struct peer us = ourselves(match.model, match.kernel ? match.kernel : kernel_under_test);
    struct contender contenders[BENCH_MAX_CONTENDERS];
    const size_t count = line_up(contenders, &us, &match);
    bench_compare(contenders, count, &workload);

    double size = 0;
    for (size_t i = 0; i < workload.count; i++)
        size += (double)workload.messages[i].size / (double)workload.count;
    printf("%-13s", match.model);
    if (label)
        printf("%9s", label);
    else
        printf("%9.0f", size);
    printf("  %-8s %6.2f", crcsum_kernel(us.handle), size / contenders[0].nanoseconds);
    crcsum_free(us.handle);

    double best = NAN;
    for (size_t i = 1; i < count; i++) {
        const struct peer *peer = contenders[i].context;
        const struct peer same = ourselves(peer->model, NULL);
        require_agreement(peer->name, contenders[i].sum,
                          match.peer_model ? same.whole(&same, &workload) : contenders[0].sum);
        crcsum_free(same.handle);
        printf("  %s %6.2f", peer->name, size / contenders[i].nanoseconds);
        best = fmin(best, contenders[i].nanoseconds);
    }
    printf("  ratio %.2f\n", best / contenders[0].nanoseconds);
    return best / contenders[0].nanoseconds;
}

struct sweep {
    double mean, worst, longest;
    double packets; /* the worse of 517 and 1420 bytes */
};

static struct sweep sweep(const char *model)
{
    struct sweep result = {.worst = NAN, .longest = NAN, .packets = NAN};
    for (size_t i = 0; i < BENCH_LENGTH_COUNT; i++) {
        result.longest = compare(LABEL_BY_SIZE, (struct match){.model = model},
                                 bench_workload(bench_lengths[i]));
        result.worst = fmin(result.worst, result.longest);
        if (bench_lengths[i] == 517 || bench_lengths[i] == 1420)
            result.packets = fmin(result.packets, result.longest);
        result.mean += log(result.longest) / BENCH_LENGTH_COUNT;
    }
    result.mean = exp(result.mean);
    for (size_t size = 512; size <= 1024; size *= 2)
        result.worst = fmin(result.worst, compare(LABEL_BY_SIZE, (struct match){.model = model},
                                                  bench_workload(size)));
    compare("20+1400", (struct match){.model = model, .in_two = true}, bench_workload(1420));
    return result;
}

/* As compare, without a row. */
static double ratio_at(const char *model, size_t length)
{
    const struct match match = {.model = model};
    const struct peer us = ourselves(model, kernel_under_test);
    struct contender contenders[BENCH_MAX_CONTENDERS];
    const size_t count = line_up(contenders, &us, &match);
    const struct workload workload = bench_workload(length);
    bench_compare(contenders, count, &workload);
    double best = NAN;
    for (size_t i = 1; i < count; i++) {
        require_agreement("a peer", contenders[i].sum, contenders[0].sum);
        best = fmin(best, contenders[i].nanoseconds);
    }
    crcsum_free(us.handle);
    return best / contenders[0].nanoseconds;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The least of many noisy ratios would be noise, so one below 1 gives way to a median. */
static double worst_length_in(const char *model, size_t first, size_t last)
{
    double worst = NAN;
    size_t worst_length = 0;
    printf("%s, every length from %zu on:", model, first);
    for (size_t length = first; length <= last; length++) {
        double ratio = ratio_at(model, length);
        if (ratio < 1) {
            double again[REPEATS_OF_A_LOSS];
            for (size_t i = 0; i < REPEATS_OF_A_LOSS; i++)
                again[i] = ratio_at(model, length);
            qsort(again, REPEATS_OF_A_LOSS, sizeof *again, by_value);
            ratio = again[REPEATS_OF_A_LOSS / 2];
        }
        printf("%s%.2f", (length - first) % 16 == 0 ? "\n    " : " ", ratio);
        worst_length = ratio >= worst ? worst_length : length;
        worst = fmin(worst, ratio);
    }
    printf("\nthe worst is %.2f, at %zu bytes\n", worst, worst_length);
    return worst;
}

static size_t redis_key_length(void)
{
    return 10 + random_below(11);
}

static size_t mixed_length(void)
{
    return random_below(5) > 0 ? 1 + random_below(255) : 256 + random_below(8192 - 255);
}

static size_t piece_length(void)
{
    return 1000 * 1000 + random_below(48 * 1000);
}

static struct workload unpredictable(size_t (*length)(void))
{
    static struct message messages[UNPREDICTABLE_COUNT];
    for (size_t i = 0; i < UNPREDICTABLE_COUNT; i++)
        messages[i] = (struct message){.data = bench_data(i), .size = length()};
    return (struct workload){.messages = messages, .count = UNPREDICTABLE_COUNT};
}

static double combining(void)
{
    const struct peer *peer = peers;
    while (peer->whole != combine_by_zlib_ng)
        peer++;
    if (!peer->function)
        return NAN;
    const struct peer us = ourselves("crc32", kernel_under_test);
    struct contender contenders[] = {
        {.run = combine_by_us, .context = &us},
        {.run = peer->whole, .context = peer},
    };
    bench_compare(
        contenders, 2,
        &(struct workload){.messages = unpredictable(piece_length).messages, .count = 1000});
    require_agreement(peer->name, contenders[1].sum, contenders[0].sum);
    printf("combine, near 1 MB: %.0f ns, %s %.0f ns\n", contenders[0].nanoseconds, peer->name,
           contenders[1].nanoseconds);
    crcsum_free(us.handle);
    return contenders[1].nanoseconds / contenders[0].nanoseconds;
}

/* The worst ratio of auto's speed to any forced kernel's. */
static double automatic_choice(const char *model)
{
    struct peer kernels[BENCH_MAX_CONTENDERS] = {ourselves(model, "auto")};
    struct contender contenders[BENCH_MAX_CONTENDERS] = {
        {.run = kernels[0].whole, .context = &kernels[0]}};
    size_t count = 1;
    struct crc_kernel_report report;
    for (size_t i = 0; crc_kernel_describe(i, crc_model_find(model), &report); i++) {
        if (report.status != CRC_OK || strcmp(report.name, crcsum_kernel(kernels[0].handle)) == 0)
            continue;
        kernels[count] = ourselves(model, report.name);
        contenders[count] =
            (struct contender){.run = kernels[count].whole, .context = &kernels[count]};
        count++;
    }

    double worst = NAN;
    printf("%-13s auto over the best other:", model);
    for (size_t i = 0; i < BENCH_LENGTH_COUNT; i++) {
        const struct workload workload = bench_workload(bench_lengths[i]);
        bench_compare(contenders, count, &workload);
        double ratio = NAN;
        for (size_t k = 1; k < count; k++) {
            require_agreement(crcsum_kernel(kernels[k].handle), contenders[k].sum,
                              contenders[0].sum);
            ratio = fmin(ratio, contenders[k].nanoseconds / contenders[0].nanoseconds);
        }
        printf(" %.2f", ratio);
        worst = fmin(worst, ratio);
    }
    printf("\n");
    while (count > 0)
        crcsum_free(kernels[--count].handle);
    return worst;
}

static struct target {
    const char *what;
    double ratio, floor, zen3_floor;
} targets[40];
static size_t target_count;

static void target(const char *what, double floor, double zen3_floor, double ratio)
{
    targets[target_count++] = (struct target){
        .what = what,
        .ratio = ratio,
        .floor = floor,
        .zen3_floor = zen3_floor,
    };
}

static const char *outcome(double ratio, double floor)
{
    if (isnan(ratio))
        return "no peer";
    return round(100 * ratio) >= round(100 * floor) ? "met" : "MISSED";
}

static void measure_long_inputs(void)
{
    const struct sweep crc32c = sweep("crc32c");
    const struct sweep crc32 = sweep("crc32");
    const struct workload workload = bench_workload(LONG_SIZE);
    target("crc32c, 256 KiB", 1.2, 1.5, crc32c.longest);
    target("crc32, 256 KiB", 1.15, 1.3, crc32.longest);
    target("crc32c, 517 and 1420 bytes", 1, 1, crc32c.packets);
    target("crc32, 517 and 1420 bytes", 1, 1, crc32.packets);
    target("crc16-xmodem, 256 KiB, over crc16_t10dif", 1, 5,
           compare(LABEL_BY_SIZE,
                   (struct match){.model = "crc16-xmodem", .peer_model = "crc16-t10-dif"},
                   workload));
    target("crc64-nvme, 256 KiB", 1, 1.9,
           compare(LABEL_BY_SIZE, (struct match){.model = "crc64-nvme"}, workload));
    target("crc32-bzip2, 256 KiB", 1, 1.8,
           compare(LABEL_BY_SIZE, (struct match){.model = "crc32-bzip2"}, workload));
    target("portable crc32, 256 KiB, over zlib", 1, 1,
           compare(LABEL_BY_SIZE,
                   (struct match){.model = "crc32", .kernel = "portable", .peer = "zlib"},
                   workload));
    target("crc32c, geometric mean", 1.15, 1.15, crc32c.mean);
    target("crc32c, worst of those lengths", 0.97, 0.97, crc32c.worst);
    target("crc32c, worst of 1 to 300 bytes", 0.97, 0.97,
           worst_length_in("crc32c", 1, SHORT_LENGTHS));
    target("crc32, geometric mean", 1.1, 1.1, crc32.mean);
    target("crc32, worst of those lengths", 0.97, 0.97, crc32.worst);
    target("crc32, worst of 1 to 300 bytes", 0.97, 0.97,
           worst_length_in("crc32", 1, SHORT_LENGTHS));
    target("crcsum_combine, near 1 MB, over zlib-ng's", 3, 3, combining());
}

static double worse_crc32_at(size_t length)
{
    return fmin(ratio_at("crc32", length), ratio_at("crc32c", length));
}

/* Its speed has a tooth for each round, so every length is tried. */
static void measure_matrix_folding(void)
{
    target("matrix folding, worse CRC-32 at 1024 bytes", 1.3, 1.3, worse_crc32_at(1024));
    target("matrix folding, worse CRC-32 at 1420 bytes", 1.45, 1.45, worse_crc32_at(1420));
    target("matrix folding, worse CRC-32 at 2041 bytes", 1.7, 1.7, worse_crc32_at(2041));
    target("crc32c, worst of 301 to 4096 bytes", 0.97, 0.97,
           worst_length_in("crc32c", SHORT_LENGTHS + 1, PACKET_LENGTHS));
    target("crc32, worst of 301 to 4096 bytes", 0.97, 0.97,
           worst_length_in("crc32", SHORT_LENGTHS + 1, PACKET_LENGTHS));
}

/* These targets are for the CPUs on which the matrix ring runs. */
static void measure_matrix_ring(void)
{
    static const char *const models[] = {"crc32", "crc32c", "crc32-bzip2"};
    static const size_t lengths[] = {8192, 16384, 65536, LONG_SIZE};
    static struct crc_engine engine;
    if (crc_engine_init(&engine, crc_model_find("crc32"), kernel_under_test) != CRC_OK ||
        engine.ring_taps == 0)
        return;
    double at_2_kib = NAN;
    double from_8_kib = NAN;
    for (size_t m = 0; m < sizeof models / sizeof *models; m++) {
        const struct match match = {.model = models[m]};
        at_2_kib = fmin(at_2_kib, compare(LABEL_BY_SIZE, match, bench_workload(2048)));
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
            from_8_kib =
                fmin(from_8_kib, compare(LABEL_BY_SIZE, match, bench_workload(lengths[i])));
    }
    const struct match xmodem = {.model = "crc16-xmodem", .peer_model = "crc16-t10-dif"};
    const struct match t10_dif = {.model = "crc16-t10-dif"};
    const struct workload workload = bench_workload(LONG_SIZE);
    const double of_16_bits =
        fmin(compare(LABEL_BY_SIZE, xmodem, workload), compare(LABEL_BY_SIZE, t10_dif, workload));
    target("the ring, worst CRC-32 at 2 KiB", 1.25, 1.25, at_2_kib);
    target("the ring, worst CRC-32 from 8 KiB up", 1.7, 1.7, from_8_kib);
    target("the ring, worse CRC-16 at 256 KiB", 2.5, 2.5, of_16_bits);
    measure_matrix_folding();
}

static void measure_short_inputs(void)
{
    const struct match table = {.model = "crc16-xmodem", .peer = "byte table"};
    target("crc16-xmodem, keys, over the byte table", 4, 4,
           compare("10 to 20", table, unpredictable(redis_key_length)));
    target("crc16-xmodem, 3 bytes, over the byte table", 0.8, 0.8,
           compare(LABEL_BY_SIZE, table, bench_workload(3)));

    const struct match loop = {.model = "crc32c", .peer = "SSE4.2 loop"};
    const struct workload mixed = unpredictable(mixed_length);
    compare("mixed", (struct match){.model = "crc32"}, mixed);
    compare("mixed", (struct match){.model = "crc32c"}, mixed);
    target("crc32c, mixed, over the SSE4.2 loop", 2.5, 2.5, compare("mixed", loop, mixed));
    static const size_t lengths[] = {64, 65, 72, 80, 96, 128, 131, 136, 192, 200, 255};
    double worst = NAN;
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        worst = fmin(worst, compare(LABEL_BY_SIZE, loop, bench_workload(lengths[i])));
    target("crc32c, worst of 64 to 255 bytes, over that loop", 1, 1, worst);
    static const size_t longer[] = {256, 384, 512, 1024, 2048, 4096, 8192};
    worst = NAN;
    for (size_t i = 0; i < sizeof longer / sizeof *longer; i++)
        worst = fmin(worst, compare(LABEL_BY_SIZE, loop, bench_workload(longer[i])));
    target("crc32c, worst of 256 to 8192 bytes, over that loop", 1, 1, worst);
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    peers_load(argc > 1 ? argv[1] : "");
    if (argc > 2)
        kernel_under_test = argv[2];

    printf("\nGB/s on one core, in independent calls; the ratio is ours over the best peer's\n");
    measure_long_inputs();
    measure_matrix_ring();
    measure_short_inputs();
    double worst = automatic_choice("crc32c");
    worst = fmin(worst, automatic_choice("crc32"));
    worst = fmin(worst, automatic_choice("crc16-xmodem"));
    target("auto over any forced kernel, worst length", 0.95, 0.95, worst);

    printf("\n%-50s %6s  %-12s  %s\n", "", "ratio", "AVX-512", "Zen 3");
    for (const struct target *t = targets; t < targets + target_count; t++)
        printf("%-50s %6.2f  %4.2f %-7s  %4.2f %s\n", t->what, t->ratio, t->floor,
               outcome(t->ratio, t->floor), t->zen3_floor, outcome(t->ratio, t->zen3_floor));
    return EXIT_SUCCESS;
}
