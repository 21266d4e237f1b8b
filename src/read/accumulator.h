/* A job's running CRCs. Bytes, or the states of stretches computed elsewhere, arrive in order. */
#ifndef READ_ACCUMULATOR_H
#define READ_ACCUMULATOR_H

#include "read/job.h"
#include "read/read_config.h"

/* A stretch of input, by each engine, from a state of zero. All zeros is a run of zero bytes. */
struct stretch {
    uint64_t states[JOB_MAX_ENGINES];
};

struct tally {
    const struct job *job;
    const struct reading *reading;
    uint64_t size;
    struct stretch part; /* but from the engines' start states; without a part size, the whole */
    uint64_t part_fill;

    /* Of the parts before that one. */
    uint64_t parts;
    uint64_t values[JOB_MAX_ENGINES], composite_states[JOB_MAX_ENGINES];
    struct buffer prefixes;
};

void stretch_add(struct stretch *stretch, const struct job *job, const uint8_t *data, size_t size);

struct tally tally_start(const struct job *job, const struct reading *reading);
void tally_add(struct tally *tally, const uint8_t *data, size_t size);

/* How far it is to the end of a part, from `ahead` bytes after those that have arrived. */
uint64_t tally_to_part_end(const struct tally *tally, uint64_t ahead);

/* Only a run of zeros may cross the end of a part. */
void tally_join(struct tally *tally, const struct stretch *stretch, uint64_t size);

/* It must be called, error or none, since the result takes over the tally's memory. */
void tally_finish(struct tally *tally, struct result *result);

#endif
