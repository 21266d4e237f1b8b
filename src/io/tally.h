/* A job's running CRCs. Bytes, or the states of stretches computed elsewhere, arrive in order. */
#ifndef IO_TALLY_H
#define IO_TALLY_H

#include "io/job.h"

/* A stretch of input, by each engine, from a state of zero. All zeros is a run of zero bytes. */
struct stretch {
    uint64_t states[JOB_MAX_ENGINES];
};

struct tally {
    const struct job *job;
    struct stretch whole; /* but from the engines' start states */
    uint64_t size;
};

void stretch_add(struct stretch *stretch, const struct job *job, const uint8_t *data, size_t size);

struct tally tally_start(const struct job *job);
void tally_add(struct tally *tally, const uint8_t *data, size_t size);
void tally_join(struct tally *tally, const struct stretch *stretch, uint64_t size);
void tally_finish(struct tally *tally, struct result *result);

#endif
