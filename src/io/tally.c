#include "io/tally.h"

#include "io/pool.h"

void stretch_add(struct stretch *stretch, const struct job *job, const uint8_t *data, size_t size)
{
    /* A second engine should find the bytes still in the cache. */
    const size_t most = job->engine_count > 1 ? BLOCK_SIZE : size;
    for (size_t slice = 0; size > 0; data += slice, size -= slice) {
        slice = size < most ? size : most;
        for (size_t i = 0; i < job->engine_count; i++)
            stretch->states[i] = crc_update(job->engines[i], stretch->states[i], data, slice);
    }
}

struct tally tally_start(const struct job *job)
{
    struct tally tally = {job};
    for (size_t i = 0; i < job->engine_count; i++)
        tally.whole.states[i] = crc_start(job->engines[i]);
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
    for (size_t i = 0; i < tally->job->engine_count; i++)
        states[i] = crc_zeros(tally->job->engines[i], states[i], size) ^ stretch->states[i];
    tally->size += size;
}

void tally_finish(struct tally *tally, struct result *result)
{
    for (size_t i = 0; i < tally->job->engine_count; i++)
        result->values[i] = crc_finish(tally->job->engines[i], tally->whole.states[i]);
    result->size = tally->size;
}
