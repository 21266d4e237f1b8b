/* Times ways of computing CRCs against one another. Shared by --benchmark and `make bench`. */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "crc/crc.h"

enum {
    RACE_LENGTH_COUNT = 12,
    RACE_MAX_RUNNERS = 8,
};

/* Keys, headers, packets, pages and file blocks; many leave an awkward tail. */
extern const size_t race_lengths[RACE_LENGTH_COUNT];

struct message {
    const uint8_t *data;
    size_t size;
};

/* Independent messages, for one call each. */
struct course {
    const struct message *messages;
    size_t count;
};

struct runner {
    uint64_t (*run)(const void *context, const struct course *course); /* the sum of the CRCs */
    const void *context;
    uint64_t sum;
    double nanoseconds; /* for one message */
};

/* The `run` of a runner whose context is a struct crc_engine. */
uint64_t race_engine(const void *context, const struct course *course);

/* Random bytes for messages of up to 256 KiB, from a place that varies with the index. */
const uint8_t *race_data(size_t index);

/* Messages of one length at various alignments. Lasts until the next call. */
struct course race_course(size_t length);

/*
 * A machine's speed drifts, so the runners take turns in short rounds. Each is compared with the
 * first within a round, and the medians are kept.
 */
void race(struct runner *runners, size_t count, const struct course *course);

#endif
