/* The last stage: the running CRCs of an input. It also joins pieces that other threads did. */
#ifndef READ_ACCUMULATOR_H
#define READ_ACCUMULATOR_H

#include "read/read_config.h"

enum {
    MAX_ENGINES = 2
};

/* The CRCs to compute in one pass. */
struct engine_list {
    size_t count;
    const struct crc_engine *each[MAX_ENGINES];
    const struct crc_engine *pair; /* does the work of two; may be NULL */
};

/* Each engine's state after some bytes, starting from 0. So all zeros stands for zero bytes. */
struct partial_crc {
    uint64_t states[MAX_ENGINES];
};

void partial_crc_add(struct partial_crc *partial, const struct engine_list *engines,
                     struct span bytes);

/* What an input gave, by each engine. */
struct sums {
    uint64_t size;
    uint64_t crcs[MAX_ENGINES];

    /* As the parts_config asks. Without parts the count is 0. */
    uint64_t part_count;
    uint64_t folded[MAX_ENGINES];
    struct buffer prefixes; /* a copy of `crcs` for each part; the owner of the sums frees it */
};

struct accumulator {
    const struct engine_list *engines;
    const struct parts_config *parts;
    struct sums *sums;       /* complete once the stage has had its end */
    struct partial_crc part; /* the current part, or the whole input; from the start states */
    uint64_t part_fill;
};

void accumulator_start(struct accumulator *accumulator, const struct engine_list *engines,
                       const struct parts_config *parts, struct sums *sums);

/* The `write` of its stage. */
int accumulator_write(void *context, struct span block);

/* Takes in `size` bytes by their partial CRC. Only a run of zeros may cross the end of a part. */
void accumulator_join(struct accumulator *accumulator, const struct partial_crc *partial,
                      uint64_t size);

/* How far it is to the end of a part, from `ahead` bytes after those that have arrived. */
uint64_t accumulator_to_part_end(const struct accumulator *accumulator, uint64_t ahead);

#endif
