/* Opens an input, keeps its position, and checks that it did not change while it was read. */
#include "config.h"

#include "read/input.h"

#include "base/error.h"
#include "base/sizes.h"
#include "os/descriptor.h"
#include "os/file_system.h"
#include "os/storage.h"

#include <unistd.h>

enum {
    LONG_STREAM = 8 * MEBIBYTE /* a pipe is enlarged once it has carried this much */
};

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

/* FUSE with a real device, such as ntfs-3g, is a local disk. But direct reads make it seek. */
void input_note_storage(struct input *input, const char *path)
{
    const struct stat *status = &input->status;
    if (S_ISREG(status->st_mode) &&
        (input->config->no_cache || !file_system_has_device(status->st_dev)) &&
        file_system_on(status->st_dev, input->fd, path) == FILE_SYSTEM_FUSE)
        input->fetch.method = METHOD_IN_ORDER;
}

static int examine(struct input *input)
{
    /* Reuse the stat from before the open: an fstat makes a small file a fifth slower. */
    const bool knows_enough = S_ISREG(input->status.st_mode) &&
                              input->status.st_size < BLOCK_SIZE && input->range.tail == 0;
    if (!knows_enough && fstat(input->fd, &input->status) != 0)
        return errno;
    /* A directory stands in for a closed standard input, and reading it gives the true error. */
    if (S_ISDIR(input->status.st_mode) && input->fd != STDIN_FILENO)
        return EISDIR;
    find_start_and_size(input);
    input_note_storage(input, NULL);
    const bool size_is_real =
        input_is_large(input) || (input->size > input->start && input->status.st_blocks > 0);
    return size_is_real && !input->config->tee.write ? seek_to_range(input) : 0;
}

void input_init(struct input *input, const struct read_config *config, const struct source *source)
{
    *input = (struct input){
        .config = config,
        .source = source,
        .fd = -1,
        .range = config->range,
        .fetch = {.method = source->origin == ORIGIN_LITERAL ? METHOD_GIVEN : METHOD_READ,
                  .direct_fd = -1},
    };
}

int input_stat_at(struct input *input, int directory, const char *path)
{
    int result = path_stat(directory, path, &input->status, AT_SYMLINK_NOFOLLOW);
    input->is_link = result == 0 && S_ISLNK(input->status.st_mode);
    if (input->is_link && input->source->origin != ORIGIN_WALKED)
        result = path_stat(directory, path, &input->status, 0);
    return result == 0 ? 0 : errno;
}

int input_open_at(struct input *input, int directory, const char *path)
{
    const struct source *source = input->source;
    if (source->origin == ORIGIN_LITERAL)
        return 0;
    input->fd = source_is_stdin(source) ? STDIN_FILENO : open_file(directory, path, source->origin);
    return input->fd < 0 ? errno : examine(input);
}

int input_open(struct input *input, const struct read_config *config, const struct source *source)
{
    input_init(input, config, source);
    return input_open_at(input, AT_FDCWD, source->name);
}

int input_borrow(struct input *input, const struct read_config *config, const struct source *source,
                 int fd)
{
    input_init(input, config, source);
    input->fd = fd;
    return examine(input);
}

int input_take_snapshot(struct input *input)
{
    int copy;
    const int error = descriptor_copy_to_memory(input->fd, (size_t)input->size, &copy);
    if (error)
        return error;
    input_close(input);
    input->fd = copy;
    input->needs_seek = true;
    return 0;
}

struct input input_again(const struct input *input, uint64_t start)
{
    return (struct input){
        .config = input->config,
        .source = input->source,
        .fd = input->fd,
        .status = input->status,
        .is_seekable = true,
        .start = start,
        .size = input->size,
        .position = start,
        .leaves_offset = true,
        .fetch = {.method = input->fetch.method == METHOD_IN_ORDER ? METHOD_IN_ORDER : METHOD_READ,
                  .direct_fd = -1},
    };
}

/* Some regular files refuse to seek, which does no harm while nothing has been read. */
int input_seek(struct input *input)
{
    if (input->needs_seek && lseek(input->fd, (off_t)input->position, SEEK_SET) < 0 &&
        (errno != ESPIPE || input->position != input->start))
        return errno;
    input->needs_seek = false;
    return 0;
}

ssize_t input_read(struct input *input, char *block, size_t size)
{
    const struct read_config *config = input->config;
    if (config->before_wait && !input->is_seekable && !descriptor_is_ready(input->fd))
        config->before_wait(config->wait_context);
    const ssize_t count = input->leaves_offset
                              ? descriptor_read_at(input->fd, block, size, input->position)
                              : descriptor_read(input->fd, block, size);
    if (count < 0)
        return count;
    if (S_ISFIFO(input->status.st_mode) && input->position < LONG_STREAM &&
        input->position + (size_t)count >= LONG_STREAM)
        descriptor_enlarge_pipe(input->fd);
    input_note_read(input, (size_t)count);
    return count;
}

void input_note_read(struct input *input, size_t size)
{
    input->position += size;
    input->reads += size > 0;
    input->came_short |= size == 0 && input->position < input->size;
}

/* The size of a file without blocks may be made up. */
bool input_may_have_grown(const struct input *input, uint64_t offset)
{
    struct stat now;
    return S_ISREG(input->status.st_mode) &&
           (fstat(input->fd, &now) != 0 || now.st_blocks == 0 || (uint64_t)now.st_size > offset);
}

void input_advance(struct input *input, uint64_t size)
{
    input->position += size;
    input->range.length -= input->range.has_length ? size : 0;
    input->reads += size / BLOCK_SIZE + 1;
    input->needs_seek = true;
}

void input_note_early_end(struct input *input)
{
    input->came_short = true;
}

uint64_t input_hole_at(struct input *input, uint64_t offset, uint64_t *data_end)
{
    input->needs_seek = true;
    return storage_hole_at(input->fd, offset, data_end);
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
int input_check_unchanged(struct input *input)
{
    if (!S_ISREG(input->status.st_mode))
        return input->came_short ? ERROR_SHRANK : 0; /* a block device */
    const bool relies_on_size = input->config->range.tail > 0 && input->range.tail == 0;
    const bool was_one_whole_read =
        input->reads <= 1 && !input->came_short && input->position <= input->size;
    if (!input_is_large(input) && was_one_whole_read && !relies_on_size)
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
    input->has_grown = now.st_size > before->st_size;
    if (relies_on_size && now.st_size != before->st_size)
        return ERROR_CHANGED;
    const bool was_rewritten =
        now.st_size == before->st_size && !times_equal(now.st_mtim, before->st_mtim);
    return input->reads > 1 && was_rewritten ? ERROR_CHANGED : 0;
}

void input_close(struct input *input)
{
    if (input->fetch.direct_fd != input->fd)
        descriptor_close(&input->fetch.direct_fd);
    input->fetch.direct_fd = -1;
    if (input->fd > STDIN_FILENO)
        close(input->fd);
    input->fd = -1;
}
