/* A job's open file, as the two ways of reading it see it. */
#ifndef READ_INPUT_H
#define READ_INPUT_H

#include "os/storage.h"
#include "read/pool.h"
#include "read/range_filter.h"

struct input {
    const struct job *job;
    struct worker *worker;
    int fd;
    struct stat status; /* when it was opened */
    bool is_seekable;
    uint64_t start, position;
    struct tally tally;
    struct window window; /* between the stream and the tally */
    bool came_short;      /* a read ended before the size that the file had claimed */
    const char *method;
};

/* Two readers would make a rotational disk seek, so by default one gets all that is not cached. */
static inline bool input_minds_seeks(const struct input *input)
{
    return input->worker->reading->jobs == 0 && storage_is_rotational(&input->status);
}

/* Both return 0, an errno value or a job_error. */

/*
 * From the position toward `end`, in pieces on many threads, skipping holes. If the file turns out
 * shorter it stops early, without an error. The descriptor's offset is left anywhere.
 */
int split_read(struct input *input, uint64_t end);

/* From the descriptor's offset to the end of the input or of the range, in order. */
int stream_read(struct input *input);

#endif
