/* Opens an input, finds its size, and checks that it did not change while it was read. */
#include "config.h"

#include "read/input.h"

#include "base/error.h"

#include <unistd.h>

/* A walked file may have become a FIFO, so its open must not block, except to wait for a lease. */
static int open_file(int directory, const char *path, enum origin origin)
{
    const int links = origin == ORIGIN_WALKED ? O_NOFOLLOW : 0;
    const int fd = path_open(directory, path, origin == ORIGIN_NAMED ? 0 : links | O_NONBLOCK);
    const bool has_lease = fd < 0 && errno == EAGAIN;
    return has_lease ? path_open(directory, path, links) : fd;
}

static void find_start_and_size(struct input *input)
{
    const bool is_device = S_ISBLK(input->status.st_mode);
    if (!is_device && !S_ISREG(input->status.st_mode))
        return;
    const off_t start = input->fd == STDIN_FILENO ? lseek(input->fd, 0, SEEK_CUR) : 0;
    const off_t size = is_device ? lseek(input->fd, 0, SEEK_END) : input->status.st_size;
    if (start < 0 || size < 0)
        return;
    input->is_seekable = true;
    input->needs_seek = is_device;
    input->position = input->start = (uint64_t)start;
    input->size = (uint64_t)size;
}

/* When the size is reliable, the range's offset becomes a seek, and its tail a length. */
static int seek_to_range(struct input *input)
{
    struct range *range = &input->range;
    const uint64_t rest = input->size - input->position;
    if (range->offset > rest || range->length + range->tail > rest - range->offset)
        return ERROR_PAST_END;
    input->position += range->offset;
    input->needs_seek |= range->offset > 0;
    if (range->tail > 0)
        *range = (struct range){.has_length = true, .length = rest - range->offset - range->tail};
    range->offset = 0;
    return 0;
}

static int examine(struct input *input, const struct stat *known)
{
    /* Reuse the stat from before the open: an fstat makes a small file a fifth slower. */
    if (known && known->st_size < BLOCK_SIZE && input->range.tail == 0)
        input->status = *known;
    else if (fstat(input->fd, &input->status) != 0)
        return errno;
    /* A directory stands in for a closed standard input, and reading it gives the true error. */
    if (S_ISDIR(input->status.st_mode) && input->fd != STDIN_FILENO)
        return EISDIR;
    find_start_and_size(input);
    const bool size_is_real =
        input_is_large(input) || (input->size > input->start && input->status.st_blocks > 0);
    return size_is_real && !input->config->tee.write ? seek_to_range(input) : 0;
}

int input_open_at(struct input *input, const struct read_config *config,
                  const struct source *source, int directory, const char *path,
                  const struct stat *known)
{
    *input = (struct input){.config = config, .source = source, .fd = -1, .range = config->range};
    if (source->origin == ORIGIN_LITERAL)
        return 0;
    input->fd = source_is_stdin(source) ? STDIN_FILENO : open_file(directory, path, source->origin);
    return input->fd < 0 ? errno : examine(input, known);
}

int input_open(struct input *input, const struct read_config *config, const struct source *source)
{
    return input_open_at(input, config, source, AT_FDCWD, source->name, NULL);
}

int input_borrow(struct input *input, const struct read_config *config, const struct source *source,
                 int fd)
{
    *input = (struct input){.config = config, .source = source, .fd = fd, .range = config->range};
    return examine(input, NULL);
}

struct input input_from_start(const struct input *input)
{
    return (struct input){
        .config = input->config,
        .source = input->source,
        .fd = input->fd,
        .status = input->status,
        .is_seekable = true,
        .start = input->start,
        .size = input->size,
        .position = input->start,
        .leaves_offset = true,
    };
}

/*
 * A short read alone proves nothing, since files in /sys always fall short of their size. It
 * counts if the file changed too: it was cut and has grown back. A large file is always checked,
 * since a cut within the last page of a mapping causes no short read.
 *
 * Between two reads a file may be rewritten in place, and the CRC is then that of no version. The
 * modification time shows it. Appending changes that time too, but is harmless, unless the end of
 * the range was worked out from the size.
 */
int input_check_unchanged(const struct input *input)
{
    if (!S_ISREG(input->status.st_mode))
        return input->came_short ? ERROR_SHRANK : 0; /* a block device */
    const bool relies_on_size = input->config->range.tail > 0 && input->range.tail == 0;
    if (!input_is_large(input) && !input->came_short && input->reads <= 1 && !relies_on_size)
        return 0;
    struct stat now;
    if (fstat(input->fd, &now) != 0)
        return errno;
    if (now.st_ino != input->status.st_ino)
        return 0; /* replaced between the stat and the open, and read to its end */
    const struct stat *before = &input->status;
    if (now.st_size < before->st_size ||
        (input->came_short && !times_equal(now.st_ctim, before->st_ctim)))
        return ERROR_SHRANK;
    if (relies_on_size && now.st_size != before->st_size)
        return ERROR_CHANGED;
    const bool was_rewritten =
        now.st_size == before->st_size && !times_equal(now.st_mtim, before->st_mtim);
    return input->reads > 1 && was_rewritten ? ERROR_CHANGED : 0;
}

void input_close(struct input *input)
{
    if (input->fd > STDIN_FILENO)
        close(input->fd);
    input->fd = -1;
}
