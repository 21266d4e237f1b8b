#include "config.h"

#include "verify/composite.h"

static uint64_t divide_up(uint64_t a, uint64_t b)
{
    return a / b + (a % b > 0);
}

/* The CRC of A B is combine(a, 0, |B|) XOR that of B, so two prefixes give the part between. */
static uint64_t composite_for(const struct crc_engine *engine, const struct result *result,
                              size_t index, uint64_t unit, uint64_t units_in_part)
{
    uint64_t state = crc_start(engine);
    for (uint64_t start = 0, end = 0; start < result->parts; start = end) {
        const bool is_last = units_in_part >= result->parts - start;
        end = is_last ? result->parts : start + units_in_part;
        const uint64_t size = is_last ? result->size - start * unit : units_in_part * unit;
        uint64_t part = result->prefixes[end - 1][index];
        if (start > 0)
            part ^= crc_combine(engine, result->prefixes[start - 1][index], 0, size);
        state = composite_add(engine, state, part);
    }
    return crc_finish(engine, state);
}

uint64_t composite_find_part_size(const struct job *job, const struct result *result, size_t engine,
                                  uint64_t unit, uint64_t parts, uint64_t composite)
{
    for (uint64_t units = divide_up(result->parts, parts);
         units <= result->parts && divide_up(result->parts, units) == parts; units++)
        if (composite_for(job->engines.each[engine], result, engine, unit, units) == composite)
            return units * unit;
    return 0;
}
