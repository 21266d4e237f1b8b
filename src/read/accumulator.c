#include "config.h"

#include "read/accumulator.h"

#include "base/sizes.h"
#include "read/pool.h"
#include "verify/composite.h"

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
        slice = (size_t)smaller(size, most);
        for (size_t i = 0; i < engines->count; i++)
            stretch->states[i] = crc_update(engines->each[i], stretch->states[i], data, slice);
    }
}

struct tally tally_start(const struct job *job, const struct reading *reading)
{
    struct tally tally = {job, reading};
    for (size_t i = 0; i < job->engines.count; i++)
        tally.part.states[i] = tally.composite_states[i] = crc_start(job->engines.each[i]);
    return tally;
}

static void close_part(struct tally *tally)
{
    for (size_t i = 0; i < tally->job->engines.count; i++) {
        const struct crc_engine *engine = tally->job->engines.each[i];
        const uint64_t part = crc_finish(engine, tally->part.states[i]);
        tally->values[i] =
            tally->parts > 0 ? crc_combine(engine, tally->values[i], part, tally->part_fill) : part;
        if (tally->reading->part_size > 0)
            tally->composite_states[i] = composite_add(engine, tally->composite_states[i], part);
        tally->part.states[i] = crc_start(engine);
    }
    if (tally->reading->keeps_prefixes)
        buffer_add(&tally->prefixes, tally->values, sizeof tally->values);
    tally->parts++;
    tally->part_fill = 0;
}

uint64_t tally_to_part_end(const struct tally *tally, uint64_t ahead)
{
    const uint64_t part_size = tally->reading->part_size;
    return part_size > 0 ? part_size - (tally->size + ahead) % part_size : UINT64_MAX;
}

/* Counts as many of the bytes as one part takes. A full one is closed only now: none is empty. */
static uint64_t admit(struct tally *tally, uint64_t size)
{
    if (tally->part_fill > 0 && tally->part_fill == tally->reading->part_size)
        close_part(tally);
    size = smaller(size, tally_to_part_end(tally, 0));
    tally->part_fill += size;
    tally->size += size;
    return size;
}

void tally_add(struct tally *tally, const uint8_t *data, size_t size)
{
    for (size_t admitted = 0; size > 0; data += admitted, size -= admitted) {
        admitted = (size_t)admit(tally, size);
        stretch_add(&tally->part, tally->job, data, admitted);
    }
}

void tally_join(struct tally *tally, const struct stretch *stretch, uint64_t size)
{
    const struct engines *engines = &tally->job->engines;
    uint64_t *states = tally->part.states;
    for (uint64_t admitted = 0; size > 0; size -= admitted) {
        admitted = admit(tally, size);
        for (size_t i = 0; i < engines->count; i++)
            states[i] = crc_zeros(engines->each[i], states[i], admitted) ^ stretch->states[i];
    }
}

void tally_finish(struct tally *tally, struct result *result)
{
    close_part(tally);
    for (size_t i = 0; i < tally->job->engines.count; i++) {
        result->values[i] = tally->values[i];
        result->composites[i] = crc_finish(tally->job->engines.each[i], tally->composite_states[i]);
    }
    result->size = tally->size;
    result->parts = tally->reading->part_size > 0 ? tally->parts : 0;
    result->prefixes = (void *)tally->prefixes.data;
    if (tally->prefixes.failed && !result->error)
        result->error = ENOMEM;
}
