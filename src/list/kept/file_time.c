/* Works out which times a copy may have rounded, cut off or shifted to a file's time. */
#include "config.h"

#include "list/kept/file_time.h"

#include "base/clock.h"
#include "base/sizes.h"

enum {
    MICROSECOND = 1000, /* a double, as in Python's tarfile, keeps a time to within this */
    LONGEST_OFFSET_SECONDS = 1000 * 1000 * 1000,
};

int64_t time_offset(const struct stamp *stamp, const struct stamp *file)
{
    const bool is_negative = stamp->seconds < file->seconds;
    const uint64_t difference = (uint64_t)stamp->seconds - (uint64_t)file->seconds;
    const int64_t seconds =
        (int64_t)smaller(is_negative ? -difference : difference, LONGEST_OFFSET_SECONDS);
    return (is_negative ? -seconds : seconds) * NANOSECONDS_PER_SECOND + stamp->nanoseconds -
           file->nanoseconds;
}

static struct time_range times_that_round_to(const struct stamp *file)
{
    /* zip and FAT keep even seconds only. Some of their writers round down, and some up. */
    const int64_t two_seconds = INT64_C(2) * NANOSECONDS_PER_SECOND;
    if (file->nanoseconds == 0 && file->seconds % 2 == 0)
        return (struct time_range){.first = 1 - two_seconds, .last = two_seconds - 1};

    /* The zeros at the end of the fraction may be digits that were cut off. */
    uint32_t unit = MICROSECOND;
    while (unit < NANOSECONDS_PER_SECOND && file->nanoseconds % (10 * unit) == 0)
        unit *= 10;
    return (struct time_range){.first = -MICROSECOND, .last = unit > MICROSECOND ? unit - 1 : unit};
}

void time_equal_ranges(const struct stamp *file, struct time_range ranges[EQUAL_TIME_RANGES])
{
    ranges[0] = times_that_round_to(file);
    /* The stamp may itself be of a copy whose fraction was cut off. */
    const int64_t whole_second = -(int64_t)file->nanoseconds;
    ranges[1] = (struct time_range){.first = whole_second, .last = whole_second};
}

enum time_relation time_compare(const struct stamp *stamp, const struct stamp *file)
{
    const int64_t offset = time_offset(stamp, file);
    const int64_t steps =
        (offset + (offset < 0 ? -TIME_ZONE_STEP : TIME_ZONE_STEP) / 2) / TIME_ZONE_STEP;
    const int64_t rest = offset - steps * TIME_ZONE_STEP;
    const bool is_within_zones = steps >= -MOST_TIME_ZONE_STEPS && steps <= MOST_TIME_ZONE_STEPS;

    struct time_range ranges[EQUAL_TIME_RANGES];
    time_equal_ranges(file, ranges);
    for (size_t i = 0; is_within_zones && i < EQUAL_TIME_RANGES; i++)
        if (rest >= ranges[i].first && rest <= ranges[i].last)
            return steps == 0 ? TIME_EQUAL : TIME_SHIFTED;
    return TIME_OTHER;
}
