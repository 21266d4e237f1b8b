/* How the inputs of a run are read. It is constant while they are. All zeros reads them whole. */
#ifndef READ_READ_CONFIG_H
#define READ_READ_CONFIG_H

#include "crc/crc.h"
#include "os/path.h"
#include "read/stages/range_filter.h"

#include <stdatomic.h>

/* Cuts each input into parts of one size, and folds the parts' CRCs into one number. */
struct parts_config {
    uint64_t size; /* 0: no parts */
    uint64_t (*fold)(const struct crc_engine *engine, uint64_t folded, uint64_t part_crc);
    bool keeps_prefixes; /* the result also has the CRCs up to the end of each part */
};

struct read_config {
    size_t jobs;   /* 0: a thread for each CPU, and more to wait for slow storage */
    bool no_cache; /* every byte is to come from the device */
    struct range range;
    size_t trailer_size; /* these last bytes of the range are no data; the result has them */
    size_t word_size;    /* the bytes of each word of the data are reversed; 0: none are */
    struct parts_config parts;
    struct stage tee; /* if it has a `write`, it gets every byte, whatever the range */
    struct file_id output, error_output; /* where our own two streams go, or zeros */
    void (*count_bytes)(uint64_t bytes); /* called on any thread; may be NULL */
    /* Called before reading a stream that has no data yet. It may be NULL. */
    void (*before_wait)(void *context);
    void *wait_context;
    const atomic_bool *is_cancelled; /* all reading then ends in ERROR_STOPPED; may be NULL */
};

static inline bool read_config_is_cancelled(const struct read_config *config)
{
    return config->is_cancelled && *config->is_cancelled;
}

static inline bool read_config_writes_to(const struct read_config *config, const struct stat *file)
{
    return S_ISREG(file->st_mode) && file_id_equal(config->output, file_id_of(file));
}

static inline bool read_config_is_own_file(const struct read_config *config,
                                           const struct stat *file)
{
    return read_config_writes_to(config, file) ||
           file_id_equal(config->error_output, file_id_of(file));
}

static inline void read_config_count(const struct read_config *config, uint64_t bytes)
{
    if (config->count_bytes)
        config->count_bytes(bytes);
}

#endif
