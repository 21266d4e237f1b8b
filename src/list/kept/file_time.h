/* Compares a file's time with its stamp's, allowing for what copying does to times. */
#ifndef LIST_KEPT_FILE_TIME_H
#define LIST_KEPT_FILE_TIME_H

#include "list/kept/stamp.h"

enum time_relation {
    TIME_EQUAL,   /* as far as the precision of an archive or a file system shows */
    TIME_SHIFTED, /* equal in another time zone, as FAT's local times are */
    TIME_OTHER,
};

/* How the file's time stands to the stamp's. */
enum time_relation time_compare(const struct stamp *stamp, const struct stamp *file);

/* Whether the stamp vouches for a file of that size and time. */
static inline bool stamp_fits_file(const struct stamp *stamp, const struct stamp *file)
{
    return stamp_is_good(stamp) && stamp->size == file->size &&
           time_compare(stamp, file) == TIME_EQUAL;
}

/* The rest is for finding a file's time among many sorted stamps. Offsets are in nanoseconds. */

#define TIME_ZONE_STEP (INT64_C(15) * 60 * 1000 * 1000 * 1000)

enum {
    MOST_TIME_ZONE_STEPS = 26 * 4, /* from UTC-12 to UTC+14 */
    EQUAL_TIME_RANGES = 2,
};

/* The stamp's time less the file's. It stops growing at some thirty years. */
int64_t time_offset(const struct stamp *stamp, const struct stamp *file);

struct time_range {
    int64_t first, last;
};

/* The offsets of the stamps that the file's time equals. */
void time_equal_ranges(const struct stamp *file, struct time_range ranges[EQUAL_TIME_RANGES]);

#endif
