/* An open input: a file, a device, a pipe or bytes in memory, and how far it has been read. */
#ifndef READ_INPUT_H
#define READ_INPUT_H

#include "os/page_cache.h"
#include "read/read_config.h"

#include <sys/types.h>

enum {
    /* One read: large enough to spread a system call's cost, and still within a 512 KiB L2. */
    BLOCK_SIZE = 256 * 1024,
    /* Direct reads need it, and the kernel copies at under half the speed to malloc's offset. */
    BLOCK_ALIGNMENT = 4096,
    /* The size of a smaller file is only a hint, since /proc and /sys make theirs up. */
    LARGE_FILE_SIZE = 4 * 1024 * 1024,
};

enum origin {
    ORIGIN_NAMED,       /* may be anything; "-" is standard input */
    ORIGIN_WALKED,      /* a regular file when its directory was read */
    ORIGIN_WALKED_LINK, /* the same, or a symbolic link to one */
    ORIGIN_LITERAL,     /* bytes in memory; the name is only a label */
};

/* Where an input comes from. */
struct source {
    const char *name;
    enum origin origin;
    struct span literal;
    bool is_binary; /* the literal was given as bytes, not as text */
};

static inline bool source_is_stdin(const struct source *source)
{
    return source->origin == ORIGIN_NAMED && path_is_stdin(source->name);
}

static inline bool source_is_directory(const struct source *source)
{
    struct stat status;
    return !source_is_stdin(source) && path_stat(AT_FDCWD, source->name, &status, 0) == 0 &&
           S_ISDIR(status.st_mode);
}

/* How an input's bytes are fetched. method.h chooses, but for IN_ORDER and pieces.c's trial. */
enum fetch_method {
    METHOD_READ, /* plainly, as suits a stream and what is cached */
    METHOD_GIVEN,
    METHOD_MAPPED,
    METHOD_PREFETCHED,
    METHOD_DIRECT,
    /* With no probe, prefetch or second thread. Behind FUSE those may start a download again. */
    METHOD_IN_ORDER,
};

/* How an input is being fetched. The threads that read pieces change what is atomic. */
struct fetch {
    _Atomic enum fetch_method method;
    uint64_t prefetched_until;
    atomic_bool was_refused; /* a direct read */
    int direct_fd;           /* the input's own descriptor, a second one, or -1 */
    uint64_t probed_until, cold_offset;
    struct readers *readers;  /* if this input's thread is one of those; otherwise NULL */
    enum cache_bypass bypass; /* with the config's no_cache */
};

/* Any code may look at an input. input.c changes it, and method.c and pieces.c its `fetch`. */
struct input {
    const struct read_config *config;
    const struct source *source;
    int fd;             /* -1 for a literal, and while it is not open */
    struct stat status; /* from when it was opened */
    bool is_link;       /* its own name, as input_stat_at has seen */
    bool is_seekable;
    uint64_t start, size; /* if it is seekable: its offset and its size when it was opened */

    uint64_t position;
    bool leaves_offset; /* it is read with pread, beside another reader of the descriptor */
    bool needs_seek;    /* the descriptor's offset may not be the position */
    struct range range; /* the part of the config's range that is still to come */
    uint64_t reads;     /* how many reads gave bytes */
    bool came_short;    /* a read ended before `size` */
    bool has_grown;     /* since it was opened, as input_check_unchanged has found */

    struct fetch fetch;
};

/* An input that is not open. It may be closed. */
void input_init(struct input *input, const struct read_config *config, const struct source *source);

/* Fetches the status of an input that is not open, which lies at `path` in `directory`. */
int input_stat_at(struct input *input, int directory, const char *path);

/* For an input that has its status, and is not going to be opened: notes how it would be read. */
void input_note_storage(struct input *input, const char *path);

/* Opens an input that lies there. A status that input_stat_at has just fetched saves an fstat. */
int input_open_at(struct input *input, int directory, const char *path);

/* input_init and input_open_at in one. Close the input even after an error. */
int input_open(struct input *input, const struct read_config *config, const struct source *source);

/* For a file that is open already, and at its start. It stays the caller's: do not close this. */
int input_borrow(struct input *input, const struct read_config *config, const struct source *source,
                 int fd);

/* Makes a regular file's input read a copy in memory. Returns an error or 0. */
int input_take_snapshot(struct input *input);

/* A second reader of a seekable input, from that offset on. It does not disturb the first. */
struct input input_again(const struct input *input, uint64_t start);

/* Moves the descriptor's offset to the position, if they may differ. Returns an error or 0. */
int input_seek(struct input *input);

/* Like read(2), after input_seek. */
ssize_t input_read(struct input *input, char *block, size_t size);

/* For a reader that fetches bytes by their offsets: it has had that many, or has met the end. */
void input_advance(struct input *input, uint64_t size);
void input_note_early_end(struct input *input);

/* Likewise for one read of so many bytes, or of none at the end. */
void input_note_read(struct input *input, size_t size);

/* The descriptor's offset may no longer be the position. */
static inline void input_note_moved_offset(struct input *input)
{
    input->needs_seek = true;
}

/* Whether there may be bytes from that offset on, which lies past the size that it had. */
bool input_may_have_grown(const struct input *input, uint64_t offset);

/* As storage_hole_at. */
uint64_t input_hole_at(struct input *input, uint64_t offset, uint64_t *data_end);

/* Whether it is known to be something other than a regular file. */
static inline bool input_is_stream(const struct input *input)
{
    return input->status.st_mode != 0 && !S_ISREG(input->status.st_mode);
}

/* Whether its data has proved not to be cached, or is treated so. */
static inline bool input_is_cold(const struct input *input)
{
    return input->fetch.method == METHOD_PREFETCHED || input->fetch.method == METHOD_DIRECT;
}

static inline bool input_is_large(const struct input *input)
{
    return input->size >= input->start + LARGE_FILE_SIZE;
}

/* Where reading will end, as far as is known. */
static inline uint64_t input_end(const struct input *input)
{
    const bool ends_with_range = input->range.has_length && !input->config->tee.write;
    const uint64_t wanted = ends_with_range ? range_bytes_wanted(&input->range) : UINT64_MAX;
    const uint64_t rest = input->size > input->position ? input->size - input->position : 0;
    return input->position + (wanted < rest ? wanted : rest);
}

/* Whether the file has holes that reading should skip. */
static inline bool input_is_sparse(const struct input *input)
{
    const struct stat *status = &input->status;
    return input_is_large(input) && S_ISREG(status->st_mode) && !input->config->no_cache &&
           status->st_blocks < status->st_size / 512;
}

/* A walk passes over our own output, and over what is no longer a regular file. */
static inline bool input_is_skipped(const struct input *input)
{
    const mode_t mode = input->status.st_mode;
    return input->source->origin != ORIGIN_NAMED && mode != 0 &&
           (!S_ISREG(mode) || read_config_is_own_file(input->config, &input->status));
}

/* Call it after the last read. Returns an error if the file has changed meanwhile, or 0. */
int input_check_unchanged(struct input *input);

void input_close(struct input *input);

#endif
