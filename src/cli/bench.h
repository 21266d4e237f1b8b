/* Times ways of computing CRCs against one another. Shared by --benchmark and `make bench`. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "crc/crc.h"

enum {
    BENCH_LENGTH_COUNT = 12,
    BENCH_MAX_CONTENDERS = 8,
};

/* Keys, headers, packets, pages and file blocks; many leave an awkward tail. */
extern const size_t bench_lengths[BENCH_LENGTH_COUNT];

struct message {
    const uint8_t *data;
    size_t size;
};

/* Independent messages, for one call each. */
struct workload {
    const struct message *messages;
    size_t count;
};

struct contender {
    uint64_t (*run)(const void *context, const struct workload *workload); /* the sum of the CRCs */
    const void *context;
    uint64_t sum;
    double nanoseconds; /* for one message */
};

/* The `run` of a contender whose context is a struct crc_engine. */
uint64_t bench_engine(const void *context, const struct workload *workload);

/* Random bytes for messages of up to 256 KiB, from a place that varies with the index. */
const uint8_t *bench_data(size_t index);

/* Messages of one length at various alignments. Lasts until the next call. */
struct workload bench_workload(size_t length);

/*
 * A machine's speed drifts, so the contenders take turns in short rounds. Each is compared with the
 * first within a round, and the medians are kept.
 */
void bench_compare(struct contender *contenders, size_t count, const struct workload *workload);

#endif
