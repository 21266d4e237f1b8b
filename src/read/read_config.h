/* What every job of a run has in common. */
#ifndef READ_READ_CONFIG_H
#define READ_READ_CONFIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

/* Each number is at most INT64_MAX. All zeros is the whole input. */
struct range {
    uint64_t offset;
    bool has_length;
    uint64_t length;
    uint64_t trailer; /* without a length: the bytes to leave out at the end */
};

struct reading {
    size_t jobs; /* 0: a thread for each CPU, but one reader for a rotational disk */
    struct range range;
    uint64_t part_size; /* 0: no composite */
    bool keeps_prefixes;
    _Atomic uint64_t *meter; /* counts the bytes done; may be NULL */
    bool output_is_file;
    dev_t output_device;
    ino_t output_inode;
};

static inline bool reading_writes_to(const struct reading *reading, const struct stat *file)
{
    return reading->output_is_file && file->st_dev == reading->output_device &&
           file->st_ino == reading->output_inode;
}

#endif
