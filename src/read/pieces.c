#include "config.h"

#include "read/pieces.h"

#include "base/clock.h"
#include "base/sizes.h"
#include "os/mapping.h"
#include "os/resources.h"
#include "os/storage.h"

#include <stdatomic.h>
#include <unistd.h>

enum {
    BATCH_PIECES = 512,
    /* A piece must be worth waking a thread for; a larger one maps no faster. */
    SMALLEST_PIECE = 2 * MEBIBYTE,
    LARGEST_PIECE = 32 * MEBIBYTE,
    SMALLEST_PART = MEBIBYTE, /* a piece cannot cross the end of a part */
    /* Asking whether data is cached may cost a seek, so a lone reader doubles its batches. */
    LONGEST_COLD_RUN = 1024 * MEBIBYTE,
    /* Mapping and reading are each timed twice; a smaller file would not repay that. */
    TRIAL_PIECES = 4,
    TRIAL_FROM = 32 * MEBIBYTE,
};

/* It belongs to the thread that claims it, until pool_share returns. */
struct piece {
    uint64_t offset, size;
    bool is_hole, came_short;
    int error;
    struct partial_crc crc;
};

/* Helpers run only inside pool_share. They change nothing but `claimed` and their own pieces. */
struct pieces {
    struct task task; /* first, so that a helper finds the rest from it */
    struct input *input;
    struct accumulator *accumulator;
    struct worker *owner;
    uint64_t end;
    uint64_t data_end; /* there is no hole between the last piece planned and here */
    uint64_t cold_run;
    bool mapped;
    struct piece *batch;
    size_t count;
    atomic_size_t claimed;
};

struct mapped_piece {
    const struct engine_list *engines;
    struct partial_crc crc;
};

static void add_mapped(void *context, struct span bytes)
{
    struct mapped_piece *mapped = context;
    partial_crc_add(&mapped->crc, mapped->engines, bytes);
}

static bool map_piece(const struct pieces *pieces, struct piece *piece)
{
    struct mapped_piece mapped = {pieces->accumulator->engines};
    if (!mapping_use(pieces->input->fd, piece->offset, (size_t)piece->size, add_mapped, &mapped))
        return false;
    piece->crc = mapped.crc;
    return true;
}

static void read_piece(const struct pieces *pieces, struct piece *piece, char *block)
{
    for (uint64_t done = 0; done < piece->size && !piece->came_short && !piece->error;) {
        const size_t wanted = (size_t)smaller(piece->size - done, BLOCK_SIZE);
        const ssize_t count =
            pread(pieces->input->fd, block, wanted, (off_t)(piece->offset + done));
        if (count > 0) {
            partial_crc_add(&piece->crc, pieces->accumulator->engines,
                            (struct span){block, (size_t)count});
            done += (size_t)count;
        } else if (count == 0 || errno == ESPIPE || errno == EAGAIN) {
            piece->came_short = true;
        } else if (errno != EINTR) {
            piece->error = errno;
        }
    }
}

static void compute(const struct pieces *pieces, struct piece *piece, const struct worker *worker)
{
    if (!piece->is_hole && !(pieces->mapped && map_piece(pieces, piece)))
        read_piece(pieces, piece, worker->scratch);
    read_config_count(pieces->input->config, piece->size);
}

static void compute_batch(struct task *task, struct worker *worker)
{
    struct pieces *pieces = (struct pieces *)task;
    for (size_t i; (i = pieces->claimed++) < pieces->count;) {
        compute(pieces, &pieces->batch[i], worker);
        if (pieces->batch[i].error || pieces->batch[i].came_short)
            pieces->claimed = pieces->count; /* all earlier pieces are claimed already */
    }
}

/* Data ends on a multiple of SMALLEST_PIECE where it can, which suits huge pages. */
static struct piece next_piece(struct pieces *pieces, uint64_t offset, uint64_t wanted)
{
    const struct input *input = pieces->input;
    const uint64_t hole =
        offset < pieces->data_end ? 0 : storage_hole_at(input->fd, offset, &pieces->data_end);
    if (hole > 0)
        return (struct piece){offset, smaller(hole, pieces->end - offset), .is_hole = true};
    const uint64_t end = smaller((offset + wanted) / SMALLEST_PIECE * SMALLEST_PIECE,
                                 smaller(pieces->data_end, pieces->end));
    const uint64_t to_part_end =
        accumulator_to_part_end(pieces->accumulator, offset - input->position);
    return (struct piece){offset, smaller(end - offset, to_part_end)};
}

/* Pieces shrink toward the end, so that the threads finish together. */
static uint64_t piece_size(const struct pieces *pieces, uint64_t offset)
{
    const uint64_t share = (pieces->end - offset) / (2 * pool_width(pieces->owner->pool));
    return share < SMALLEST_PIECE ? SMALLEST_PIECE : smaller(share, LARGEST_PIECE);
}

static bool is_cold(const struct input *input, const struct piece *piece)
{
    return !piece->is_hole && !storage_is_cached(input->fd, piece->offset + piece->size - 1);
}

/* Returns whether the batch is for a single reader. Otherwise it ends before any such piece. */
static bool plan_batch(struct pieces *pieces)
{
    const struct input *input = pieces->input;
    const bool minds_seeks = input->config->jobs == 0 && storage_is_rotational(&input->status);
    uint64_t offset = input->position;
    bool cold = false;
    for (pieces->count = 0; pieces->count < BATCH_PIECES && offset < pieces->end; pieces->count++) {
        if (cold && offset - input->position > pieces->cold_run)
            break;
        const struct piece piece = next_piece(pieces, offset, piece_size(pieces, offset));
        if (minds_seeks && !cold && is_cold(input, &piece)) {
            if (pieces->count > 0)
                break;
            cold = true;
        }
        pieces->batch[pieces->count] = piece;
        offset += piece.size;
    }
    pieces->cold_run = cold ? smaller(offset - input->position, LONGEST_COLD_RUN / 2) * 2 : 0;
    pieces->claimed = 0;
    return cold;
}

static bool has_more(const struct pieces *pieces)
{
    return pieces->input->position < pieces->end && !pieces->input->came_short;
}

static int join(struct pieces *pieces, const struct piece *piece)
{
    struct input *input = pieces->input;
    input->came_short = piece->came_short;
    if (!piece->error && !piece->came_short) {
        accumulator_join(pieces->accumulator, &piece->crc, piece->size);
        input->position += piece->size;
        input->range.length -= input->range.has_length ? piece->size : 0;
    }
    return piece->error;
}

static int run_batch(struct pieces *pieces, bool map, const char **method)
{
    const bool cold = plan_batch(pieces);
    pieces->mapped = map && !cold;
    if (cold) {
        *method = "read front to back, from a rotational disk";
        storage_expect_sequential(pieces->input->fd);
    }
    pool_share(pieces->owner, &pieces->task, cold ? 1 : pieces->count);

    int error = 0;
    for (size_t i = 0; i < pieces->count && !error && has_more(pieces); i++)
        error = join(pieces, &pieces->batch[i]);
    return error;
}

/* Files without blocks are the kernel's own, and mapping one may map a device. */
static bool may_map(const struct pieces *pieces)
{
    const struct input *input = pieces->input;
    return S_ISREG(input->status.st_mode) && input->status.st_blocks > 0 &&
           pieces->end - input->position >= TRIAL_FROM && resources_allow_mapping() &&
           storage_is_cached(input->fd, input->position + TRIAL_PIECES * SMALLEST_PIECE);
}

/* Which is faster depends on the kernel, the file system and how the file came to be cached. */
static int try_both_methods(struct pieces *pieces, bool *map)
{
    double best_rates[2] = {0, 0};
    int error = 0;
    for (size_t trials = 0; trials < TRIAL_PIECES && has_more(pieces) && !error;) {
        struct piece piece = next_piece(pieces, pieces->input->position, SMALLEST_PIECE);
        pieces->mapped = trials % 2;
        const uint64_t start = clock_nanoseconds();
        compute(pieces, &piece, pieces->owner);
        const double rate = (double)piece.size / (double)(clock_nanoseconds() - start + 1);
        if (!piece.is_hole && rate > best_rates[pieces->mapped])
            best_rates[pieces->mapped] = rate;
        trials += !piece.is_hole;
        error = join(pieces, &piece);
    }
    /* A trial maps only a little at a time, which costs mapping about a tenth. */
    *map = best_rates[true] > 0.9 * best_rates[false];
    return error;
}

static uint64_t end_of_range(const struct input *input)
{
    return input->range.has_length ? input->position + input->range.length : input->size;
}

bool pieces_can_read(const struct input *input)
{
    const struct read_config *config = input->config;
    return input_is_large(input) && !config->tee.write &&
           end_of_range(input) - input->position >= LARGE_FILE_SIZE &&
           (config->parts.size == 0 || config->parts.size >= SMALLEST_PART);
}

int pieces_read(struct input *input, struct accumulator *accumulator, struct worker *worker,
                const char **method)
{
    const struct stat *status = &input->status;
    const bool is_sparse = S_ISREG(status->st_mode) && status->st_blocks < status->st_size / 512;
    struct piece batch[BATCH_PIECES];
    struct pieces pieces = {
        {compute_batch},     input,
        accumulator,         worker,
        end_of_range(input), .data_end = is_sparse ? 0 : UINT64_MAX,
        .batch = batch,
    };
    input->needs_seek = true;

    bool map = false;
    int error = may_map(&pieces) ? try_both_methods(&pieces, &map) : 0;
    *method = map ? "mapped in pieces" : "read in pieces";
    while (!error && has_more(&pieces))
        error = run_batch(&pieces, map, method);
    return error;
}
