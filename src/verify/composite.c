/* Computes Amazon S3's composite values, and finds their part size. */
#include "config.h"

#include "verify/composite.h"

#include "base/sizes.h"
#include "list/value.h"

uint64_t composite_add(const struct crc_engine *engine, uint64_t composite, uint64_t part_crc)
{
    uint8_t bytes[sizeof part_crc];
    const size_t size = crc_to_bytes(bytes, part_crc, engine->model.width);
    return crc_extend(engine, composite, bytes, size);
}

const struct parts_config composite_search = {
    .size = MEBIBYTE,
    .fold = composite_add,
    .keeps_prefixes = true,
};

static uint64_t divide_up(uint64_t a, uint64_t b)
{
    return a / b + (a % b > 0);
}

/* The CRC of A B is combine(a, 0, |B|) XOR that of B, so two prefixes give the part between. */
static uint64_t composite_for(const struct engine_list *engines, size_t index,
                              const struct sums *sums, uint64_t unit, uint64_t units_in_part)
{
    const struct crc_engine *engine = engines->each[index];
    const uint64_t *prefixes = (const uint64_t *)(const void *)sums->prefixes.data + index;
    uint64_t composite = crc_compute(engine, "", 0);
    for (uint64_t start = 0, end = 0; start < sums->part_count; start = end) {
        const bool is_last = units_in_part >= sums->part_count - start;
        end = is_last ? sums->part_count : start + units_in_part;
        const uint64_t size = is_last ? sums->size - start * unit : units_in_part * unit;
        uint64_t part = prefixes[(end - 1) * engines->count];
        if (start > 0)
            part ^= crc_combine(engine, prefixes[(start - 1) * engines->count], 0, size);
        composite = composite_add(engine, composite, part);
    }
    return composite;
}

uint64_t composite_find_part_mebibytes(const struct engine_list *engines, size_t index,
                                       const struct sums *sums, uint64_t parts, uint64_t composite)
{
    for (uint64_t units = divide_up(sums->part_count, parts);
         units <= sums->part_count &&
         (parts == UNKNOWN_PARTS || divide_up(sums->part_count, units) == parts);
         units++)
        if (composite_for(engines, index, sums, composite_search.size, units) == composite)
            return units;
    return 0;
}
