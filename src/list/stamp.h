/* The comments that --update writes: a header, and a stamp before each entry. See crcsum(1). */
#ifndef LIST_STAMP_H
#define LIST_STAMP_H

#include "list/value.h"

#include <time.h>

enum {
    LIST_FORMAT = 2 /* 1 is a list without these comments */
};

/* A file as it was when its CRC was taken. */
struct stamp {
    bool is_set;
    uint32_t nanoseconds;
    int64_t seconds;
    uint64_t size;
};

static inline struct stamp stamp_of(uint64_t size, struct timespec time)
{
    return (struct stamp){true, (uint32_t)time.tv_nsec, time.tv_sec, size};
}

/* Whether the file's time is the stamp's, or that time with less precision. */
bool stamp_has_time(const struct stamp *stamp, const struct stamp *file);

/* The text of these comments starts after their '#' or ';', and has no line end. */

void stamp_add(struct buffer *out, const struct stamp *stamp, struct span entry_line);
void header_add(struct buffer *out, const struct crc_model *model);

/* A stamp that has been read, but not yet tied to an entry. */
struct loose_stamp {
    struct stamp stamp;
    uint32_t tie_start;
    uint64_t tie;
};

bool stamp_read(const char *text, struct loose_stamp *loose);

/* The stamp if it was written for this line, else one that is not set. */
struct stamp stamp_for_entry(const struct loose_stamp *loose, const char *entry_line);

/* The model lasts for good. It is NULL if the algorithm is unknown. */
bool header_read(const char *text, uint64_t *format, const struct crc_model **model);

#endif
