#include "io/tally.h"

#include "io/pool.h"

enum {
    /* Small, so that a second engine finds the bytes in the cache while memory stays busy. */
    SLICE_SIZE = 4096
};

void stretch_add(struct stretch *stretch, const struct job *job, const uint8_t *data, size_t size)
{
    const struct engines *engines = &job->engines;
    if (engines->pair && size >= BLOCK_SIZE) {
        crc_pair_update(engines->pair, engines->each, stretch->states, data, size);
        return;
    }
    const size_t most = engines->count > 1 ? SLICE_SIZE : size;
    for (size_t slice = 0; size > 0; data += slice, size -= slice) {
        slice = size < most ? size : most;
        for (size_t i = 0; i < engines->count; i++)
            stretch->states[i] = crc_update(engines->each[i], stretch->states[i], data, slice);
    }
}

struct tally tally_start(const struct job *job)
{
    struct tally tally = {job};
    for (size_t i = 0; i < job->engines.count; i++)
        tally.whole.states[i] = crc_start(job->engines.each[i]);
    return tally;
}

void tally_add(struct tally *tally, const uint8_t *data, size_t size)
{
    stretch_add(&tally->whole, tally->job, data, size);
    tally->size += size;
}

void tally_join(struct tally *tally, const struct stretch *stretch, uint64_t size)
{
    uint64_t *states = tally->whole.states;
    for (size_t i = 0; i < tally->job->engines.count; i++)
        states[i] = crc_zeros(tally->job->engines.each[i], states[i], size) ^ stretch->states[i];
    tally->size += size;
}

void tally_finish(struct tally *tally, struct result *result)
{
    for (size_t i = 0; i < tally->job->engines.count; i++)
        result->values[i] = crc_finish(tally->job->engines.each[i], tally->whole.states[i]);
    result->size = tally->size;
}
