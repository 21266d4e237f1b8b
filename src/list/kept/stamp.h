/* Two of the comments that --update writes: the header, and a stamp before each entry. */
#ifndef LIST_KEPT_STAMP_H
#define LIST_KEPT_STAMP_H

#include "list/value.h"

#include <time.h>

/* Format 1 is a list without these comments, and format 2 has only these. */
enum {
    FORMAT_WITH_END = 3,
    FORMAT_WITH_SEAL = 4,
    FORMAT_WITH_HOME = 5,
    LIST_FORMAT = FORMAT_WITH_HOME, /* the one that is written */
};

enum stamp_kind {
    STAMP_NONE,
    STAMP_GOOD,        /* the file had the entry's CRC */
    STAMP_PROVISIONAL, /* the same, but an update of 2.1 or earlier ended before its verdict */
};

/* A file's size and modification time when it was read. */
struct stamp {
    enum stamp_kind kind;
    uint32_t nanoseconds;
    int64_t seconds;
    uint64_t size;
};

static inline struct stamp stamp_of(uint64_t size, struct timespec time)
{
    return (struct stamp){
        .kind = STAMP_GOOD,
        .nanoseconds = (uint32_t)time.tv_nsec,
        .seconds = time.tv_sec,
        .size = size,
    };
}

/* Whether it tells the size and the time of the contents that have the entry's CRC. */
static inline bool stamp_is_good(const struct stamp *stamp)
{
    return stamp->kind != STAMP_NONE;
}

struct list_header {
    uint64_t format;
    bool is_decimal;               /* from format 5 on, it says so if the entries are cksum's */
    const struct crc_model *model; /* it is never freed; NULL if the algorithm is unknown */
};

static inline bool is_comment_mark(char c)
{
    return c == '#' || c == ';';
}

/* The text of these comments starts after their '#' or ';', and has no line end. */

void stamp_add(struct buffer *out, const struct stamp *stamp, struct span entry_line);
void header_add(struct buffer *out, const struct crc_model *model, bool is_decimal);

/* A stamp that has been read, and waits for its entry. */
struct pending_stamp {
    struct stamp stamp;
    uint32_t own_crc;        /* of the stamp's text before the checksum */
    uint64_t entry_checksum; /* as written: that CRC, continued over the entry's line */
};

bool stamp_read(const char *text, struct pending_stamp *pending);

/* Whether the stamp was written for this line. */
bool stamp_fits_entry(const struct pending_stamp *pending, struct span entry_line);

bool header_read(const char *text, struct list_header *header);

#endif
