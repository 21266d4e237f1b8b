#include "config.h"

#include "io/job.h"

#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 256 * 1024
};

static int read_to_end(int fd, const struct crc_engine *engine, uint64_t *value)
{
    static _Alignas(64) uint8_t block[BLOCK_SIZE];
    uint64_t state = crc_start(engine);
    for (ssize_t count; (count = descriptor_read(fd, block, sizeof block)) != 0;) {
        if (count < 0)
            return errno;
        state = crc_update(engine, state, block, (size_t)count);
    }
    *value = crc_finish(engine, state);
    return 0;
}

void job_run(const struct job *job, struct result *result)
{
    const bool standard = strcmp(job->name, "-") == 0;
    int fd = STDIN_FILENO;
    while (!standard && (fd = open(job->name, O_RDONLY | O_NOCTTY)) < 0 && errno == EINTR)
        continue;
    result->error = fd < 0 ? errno : read_to_end(fd, job->engine, &result->value);
    if (!standard && fd >= 0)
        close(fd);
}
