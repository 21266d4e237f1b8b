/* A large file in waves of pieces. Any thread computes a piece; the owner joins them in order. */
#include "config.h"

#include "base/clock.h"
#include "base/sizes.h"
#include "os/mapping.h"
#include "os/resources.h"
#include "read/input.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    WAVE_PIECES = 512,
    /* A piece must be worth waking a thread for; a larger one maps no faster. */
    SMALLEST_PIECE = 2 * MEBIBYTE,
    LARGEST_PIECE = 32 * MEBIBYTE,
    /* A look at the cache may cost a seek, so a lone reader goes twice as far after each. */
    LONGEST_COLD_RUN = 1024 * MEBIBYTE,
    /* Mapping and reading are each timed twice; a smaller file would not repay that. */
    TRIAL_PIECES = 4,
    TRIAL_FROM = 32 * MEBIBYTE,
    CAME_SHORT = -100,
};

struct piece {
    uint64_t offset, size;
    bool hole;
    int error; /* or CAME_SHORT */
    struct stretch stretch;
};

struct split {
    struct task task; /* first, so that a helper finds the split from it */
    struct input *input;
    uint64_t end;
    uint64_t data_end; /* there is no hole between the last piece planned and here */
    uint64_t cold_run;
    size_t width;
    bool mapped;
    struct piece pieces[WAVE_PIECES];
    size_t count;
    atomic_size_t claimed;
};

static int read_piece(const struct input *input, struct piece *piece, uint8_t *block)
{
    for (uint64_t done = 0; done < piece->size;) {
        const size_t wanted = (size_t)smaller(piece->size - done, BLOCK_SIZE);
        const ssize_t count = pread(input->fd, block, wanted, (off_t)(piece->offset + done));
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return count == 0 || errno == ESPIPE || errno == EAGAIN ? CAME_SHORT : errno;
        stretch_add(&piece->stretch, input->job, block, (size_t)count);
        done += (size_t)count;
    }
    return 0;
}

static void compute(const struct input *input, struct piece *piece, struct worker *worker,
                    bool mapped)
{
    if (!piece->hole && !(mapped && mapping_add(&piece->stretch, input->job, input->fd,
                                                piece->offset, (size_t)piece->size)))
        piece->error = read_piece(input, piece, worker->block);
    meter_add(worker, piece->size);
}

static void compute_pieces(struct task *task, struct worker *worker)
{
    struct split *split = (struct split *)task;
    for (size_t i; (i = split->claimed++) < split->count;) {
        compute(split->input, &split->pieces[i], worker, split->mapped);
        if (split->pieces[i].error)
            split->claimed = split->count; /* all earlier pieces are claimed already */
    }
}

/* The size of the hole at the offset, if any. Otherwise it updates data_end. */
static uint64_t hole_at(struct split *split, uint64_t offset)
{
    if (offset < split->data_end)
        return 0;
    split->data_end = split->end;
#ifdef SEEK_DATA
    const int fd = split->input->fd;
    off_t data = lseek(fd, (off_t)offset, SEEK_DATA);
    /* Truncation looks like a final hole, so that one ends where the file does now. */
    if (data < 0 && errno == ENXIO)
        data = lseek(fd, 0, SEEK_END);
    if (data > (off_t)offset) {
        split->data_end = offset;
        return smaller((uint64_t)data, split->end) - offset;
    }
    const off_t hole = lseek(fd, (off_t)offset, SEEK_HOLE);
    if (hole > (off_t)offset)
        split->data_end = smaller((uint64_t)hole, split->end);
#endif
    return 0;
}

/* Data ends on a multiple of SMALLEST_PIECE where it can, which suits huge pages. */
static struct piece next_piece(struct split *split, uint64_t offset, uint64_t wanted)
{
    const uint64_t hole = hole_at(split, offset);
    if (hole > 0)
        return (struct piece){offset, hole, .hole = true};
    const uint64_t end = (offset + wanted) / SMALLEST_PIECE * SMALLEST_PIECE;
    const uint64_t to_part_end =
        tally_to_part_end(&split->input->tally, offset - split->input->position);
    return (struct piece){offset, smaller(smaller(end, split->data_end) - offset, to_part_end)};
}

/* Pieces shrink toward the end, so that the threads finish together. */
static uint64_t piece_size(const struct split *split, uint64_t offset)
{
    const uint64_t share = (split->end - offset) / (2 * split->width);
    return share < SMALLEST_PIECE ? SMALLEST_PIECE : smaller(share, LARGEST_PIECE);
}

static bool is_cold(const struct input *input, const struct piece *piece)
{
    return !piece->hole && !storage_is_cached(input->fd, piece->offset + piece->size - 1);
}

/* Returns whether the wave is one for a single reader. Otherwise it ends before any such piece. */
static bool plan_wave(struct split *split)
{
    const struct input *input = split->input;
    const bool minds_seeks = input_minds_seeks(input);
    uint64_t offset = input->position;
    bool cold = false;
    for (split->count = 0; split->count < WAVE_PIECES && offset < split->end; split->count++) {
        if (cold && offset - input->position > split->cold_run)
            break;
        const struct piece piece = next_piece(split, offset, piece_size(split, offset));
        if (minds_seeks && !cold && is_cold(input, &piece)) {
            if (split->count > 0)
                break;
            cold = true;
        }
        split->pieces[split->count] = piece;
        offset += piece.size;
    }
    split->cold_run = cold ? smaller(offset - input->position, LONGEST_COLD_RUN / 2) * 2 : 0;
    split->claimed = 0;
    return cold;
}

static int join(struct input *input, const struct piece *piece)
{
    if (!piece->error) {
        tally_join(&input->tally, &piece->stretch, piece->size);
        input->position += piece->size;
    }
    return piece->error;
}

static int run_wave(struct split *split, bool map)
{
    struct input *input = split->input;
    const bool cold = plan_wave(split);
    if (cold && !input->worker->is_main_thread)
        return JOB_DEFERRED;
    split->mapped = map && !cold;
    if (cold) {
        input->method = "read front to back, from a rotational disk";
        storage_expect_sequential(input->fd);
    }
    pool_share(input->worker, &split->task, cold ? 1 : split->count);

    int error = 0;
    for (size_t i = 0; i < split->count && !error; i++)
        error = join(input, &split->pieces[i]);
    return error;
}

/* Files without blocks are the kernel's own, and mapping one may map a device. */
static bool may_map(const struct split *split)
{
    const struct input *input = split->input;
    return S_ISREG(input->status.st_mode) && input->status.st_blocks > 0 &&
           split->end - input->position >= TRIAL_FROM && resources_allow_mapping() &&
           storage_is_cached(input->fd, input->position + TRIAL_PIECES * SMALLEST_PIECE);
}

/* Which is faster depends on the kernel, the file system and how the file came to be cached. */
static int try_both_methods(struct split *split, bool *map)
{
    struct input *input = split->input;
    double best_rates[2] = {0, 0};
    int error = 0;
    for (size_t trials = 0; trials < TRIAL_PIECES && input->position < split->end && !error;) {
        struct piece piece = next_piece(split, input->position, SMALLEST_PIECE);
        const bool mapped = trials % 2;
        const uint64_t start = clock_nanoseconds();
        compute(input, &piece, input->worker, mapped);
        const double rate = (double)piece.size / (double)(clock_nanoseconds() - start + 1);
        if (!piece.hole && rate > best_rates[mapped])
            best_rates[mapped] = rate;
        trials += !piece.hole;
        error = join(input, &piece);
    }
    /* A trial's window is small, which costs mapping about a tenth. */
    *map = best_rates[true] > 0.9 * best_rates[false];
    return error;
}

int split_read(struct input *input, uint64_t end)
{
    const struct stat *status = &input->status;
    const bool sparse = S_ISREG(status->st_mode) && status->st_blocks < status->st_size / 512;
    struct split split = {
        .task = {compute_pieces},
        .input = input,
        .end = end,
        .data_end = sparse ? 0 : end,
        .width = pool_width(input->worker->pool),
    };

    bool map = false;
    int error = may_map(&split) ? try_both_methods(&split, &map) : 0;
    input->method = map ? "mapped in pieces" : "read in pieces";
    while (!error && input->position < end)
        error = run_wave(&split, map);
    input->came_short = error == CAME_SHORT;
    return input->came_short ? 0 : error;
}
