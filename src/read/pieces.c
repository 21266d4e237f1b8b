/* Cuts a large file into pieces, computes them on several threads, and joins their CRCs. */
#include "config.h"

#include "read/pieces.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/sizes.h"
#include "os/direct.h"
#include "os/mapping.h"
#include "os/resources.h"
#include "read/method.h"
#include "read/stages/word_swap.h"

#include <stdlib.h>

enum {
    BATCH_PIECES = 512,
    /* A piece must be worth waking a thread for; a larger one maps no faster. */
    SMALLEST_PIECE = 2 * MEBIBYTE,
    LARGEST_PIECE = 32 * MEBIBYTE,
    SMALLEST_PART = MEBIBYTE, /* a piece cannot cross the end of a part */
    /* Four direct reads keep a disk at its limit. More only spill from the CPU's cache, unless
     * there are CPUs to take them in. */
    FEWEST_DIRECT_THREADS = 4,
    MOST_DIRECT_THREADS = 8,
    /* Mapping and reading are each timed twice; a smaller file would not repay that. */
    TRIAL_PIECES = 4,
    TRIAL_FROM = 32 * MEBIBYTE,
};

/* It belongs to the thread that claims it, until pool_share returns. */
struct piece {
    uint64_t offset, size;
    uint64_t data_end; /* where the next hole starts, or the reading ends */
    bool is_hole, came_short;
    int error;
};

/* Helpers run only inside pool_share. They change `claimed`, their own pieces, and the fetch. */
struct pieces {
    struct task task; /* first, so that a helper finds the rest from it */
    struct input *input;
    struct accumulator *accumulator;
    struct worker *owner;
    uint64_t end;
    uint64_t data_end; /* there is no hole between the last piece planned and here */
    struct piece *batch;
    uint64_t *crcs; /* a partial CRC for each piece of the batch */
    size_t count;
    pthread_mutex_t mutex; /* guards `claimed`, and the read-ahead */
    size_t claimed;
};

/* A thread computes on its own stack, because neighbours in `crcs` share a cache line. */
struct running_crc {
    const struct engine_list *engines;
    struct word_swap swap;
    uint64_t states[MAX_ENGINES];
};

static int add_swapped(void *context, struct span bytes)
{
    struct running_crc *crc = context;
    partial_crc_add(crc->states, crc->engines, bytes);
    return 0;
}

static void add_bytes(void *context, struct span bytes)
{
    stage_write(word_swap_stage(&((struct running_crc *)context)->swap), bytes);
}

static struct request request_for(const struct piece *piece)
{
    return (struct request){
        .offset = piece->offset,
        .size = piece->size,
        .data_end = piece->data_end,
    };
}

static void read_piece(struct input *input, struct piece *piece, const struct worker *worker,
                       mapping_fn *add, void *context)
{
    const struct block own = {.data = worker->scratch, .room = BLOCK_SIZE};
    const struct block block = method_take_block(input, piece->size, own);
    struct request rest = request_for(piece);
    while (rest.size > 0 && !piece->came_short && !piece->error) {
        struct span bytes;
        const int error = method_read_at(input, block, rest, &bytes);
        if (error && error != ESPIPE && error != EAGAIN) {
            piece->error = error;
        } else if (error || bytes.size == 0) {
            piece->came_short = true;
        } else {
            add(context, bytes);
            rest.offset += bytes.size;
            rest.size -= bytes.size;
        }
    }
    method_give_block(block, own);
}

static uint64_t *crc_of(const struct pieces *pieces, const struct piece *piece)
{
    return pieces->crcs + (size_t)(piece - pieces->batch) * pieces->accumulator->engines->count;
}

static void compute(const struct pieces *pieces, struct piece *piece, const struct worker *worker)
{
    struct input *input = pieces->input;
    struct running_crc crc = {
        .engines = pieces->accumulator->engines,
        .swap = {.word_size = input->config->word_size, .next = stage_of(add_swapped, &crc)}};
    const bool is_done = piece->is_hole || (input->fetch.method == METHOD_MAPPED &&
                                            mapping_use(input->fd, piece->offset,
                                                        (size_t)piece->size, add_bytes, &crc));
    if (!is_done) {
        memset(crc.states, 0, sizeof crc.states); /* the mapping may have failed halfway */
        read_piece(input, piece, worker, add_bytes, &crc);
    }
    memcpy(crc_of(pieces, piece), crc.states, crc.engines->count * sizeof *crc.states);
    read_config_count(input->config, piece->size);
}

/*
 * NULL if none is left, or the previous one has ended the reading. The read-ahead is part of the
 * claim, since a disk would seek if threads asked out of order.
 */
static struct piece *claim(struct pieces *pieces, const struct piece *previous)
{
    pthread_mutex_lock(&pieces->mutex);
    if (previous && (previous->error || previous->came_short))
        pieces->claimed = pieces->count;
    struct piece *piece =
        pieces->claimed < pieces->count ? &pieces->batch[pieces->claimed++] : NULL;
    if (piece && !piece->is_hole)
        method_read_ahead(pieces->input, request_for(piece));
    pthread_mutex_unlock(&pieces->mutex);
    return piece;
}

static void compute_batch(struct task *task, struct worker *worker)
{
    struct pieces *pieces = (struct pieces *)task;
    for (struct piece *piece = claim(pieces, NULL); piece; piece = claim(pieces, piece)) {
        compute(pieces, piece, worker);
        if (read_config_is_cancelled(pieces->input->config))
            piece->error = ERROR_STOPPED;
    }
}

static bool has_small_parts(const struct input *input)
{
    return input->config->parts.size > 0 && input->config->parts.size < SMALLEST_PART;
}

/* Data ends on a multiple of SMALLEST_PIECE where it can, which suits huge pages. */
static struct piece next_extent(struct pieces *pieces, uint64_t offset, uint64_t wanted)
{
    struct input *input = pieces->input;
    const uint64_t hole =
        offset < pieces->data_end ? 0 : input_hole_at(input, offset, &pieces->data_end);
    const uint64_t rest = pieces->end - offset;
    if (hole > 0)
        return (struct piece){.offset = offset, .size = smaller(hole, rest), .is_hole = true};
    const uint64_t aligned_end = (offset + wanted) / SMALLEST_PIECE * SMALLEST_PIECE;
    uint64_t size = smaller(smaller(aligned_end, pieces->data_end) - offset, rest);
    if (!has_small_parts(input))
        size =
            smaller(size, accumulator_to_part_end(pieces->accumulator, offset - input->position));
    return (struct piece){.offset = offset, .size = size};
}

static uint64_t in_whole_words(const struct input *input, uint64_t size)
{
    return input->config->word_size > 0 ? size - size % input->config->word_size : size;
}

/* A word that lies across the end of an extent is a piece of its own. */
static struct piece next_piece(struct pieces *pieces, uint64_t offset, uint64_t wanted)
{
    struct piece piece = next_extent(pieces, offset, wanted);
    piece.size = in_whole_words(pieces->input, piece.size);
    if (piece.size == 0)
        piece = (struct piece){.offset = offset, .size = pieces->input->config->word_size};
    piece.data_end = smaller(pieces->data_end, pieces->end);
    return piece;
}

/* Pieces shrink toward the end, so that the threads finish together. */
static uint64_t piece_size(const struct pieces *pieces, uint64_t offset)
{
    const uint64_t share = (pieces->end - offset) / (2 * pool_width(pieces->owner->pool));
    const bool is_smallest = share < SMALLEST_PIECE || input_is_cold(pieces->input);
    return is_smallest ? SMALLEST_PIECE : smaller(share, LARGEST_PIECE);
}

/* The method is revised between batches, so the first prefetched ones are short. */
static size_t batch_size(const struct input *input)
{
    const uint64_t done = (input->position - input->start) / SMALLEST_PIECE;
    return input->fetch.method == METHOD_PREFETCHED ? (size_t)smaller(2 + done / 4, 64)
                                                    : BATCH_PIECES;
}

/* A batch of cached pieces ends before the first that is not. Returns an offset in that, or 0. */
static uint64_t plan_batch(struct pieces *pieces)
{
    struct input *input = pieces->input;
    const bool was_cold = input_is_cold(input);
    const size_t most = batch_size(input);
    uint64_t offset = input->position;
    uint64_t cold_offset = 0;
    for (pieces->count = 0; pieces->count < most && offset < pieces->end; pieces->count++) {
        const uint64_t data_end = pieces->data_end;
        const struct piece piece = next_piece(pieces, offset, piece_size(pieces, offset));
        if (!was_cold && !piece.is_hole && method_finds_uncached(input, offset + piece.size - 1)) {
            pieces->data_end = data_end;
            cold_offset = offset + piece.size - 1;
            break;
        }
        pieces->batch[pieces->count] = piece;
        offset += piece.size;
    }
    pieces->claimed = 0;
    return cold_offset;
}

static bool has_more(const struct pieces *pieces)
{
    return pieces->input->position < pieces->end && !pieces->input->came_short;
}

static int join(struct pieces *pieces, const struct piece *piece)
{
    if (piece->came_short) {
        input_note_early_end(pieces->input);
    } else if (!piece->error) {
        accumulator_join(pieces->accumulator, crc_of(pieces, piece), piece->size);
        input_advance(pieces->input, piece->size);
    }
    return piece->error;
}

static void accumulate(void *context, struct span bytes)
{
    struct pieces *pieces = context;
    accumulator_write(pieces->accumulator, bytes);
    input_advance(pieces->input, bytes.size);
    read_config_count(pieces->input->config, bytes.size);
}

/* For parts that are too small to be pieces: the data goes straight to the accumulator. */
static int run_in_order(struct pieces *pieces)
{
    struct piece *piece = pieces->batch;
    *piece = next_piece(pieces, pieces->input->position, SMALLEST_PIECE);
    if (piece->is_hole) {
        compute(pieces, piece, pieces->owner);
        return join(pieces, piece);
    }
    method_probe(pieces->input, piece->offset);
    method_read_ahead(pieces->input, request_for(piece));
    read_piece(pieces->input, piece, pieces->owner, accumulate, pieces);
    if (piece->came_short)
        input_note_early_end(pieces->input);
    return piece->error;
}

/*
 * Direct reads mostly wait, so they may have more threads than there are CPUs. A file of a few
 * pieces does without, since the cold queue overlaps it with the next.
 */
static size_t threads_for(const struct pieces *pieces)
{
    struct pool *pool = pieces->owner->pool;
    if (pieces->count <= 1 || pieces->input->fetch.method == METHOD_IN_ORDER)
        return 1;
    uint64_t threads = pool_width(pool);
    if (pieces->input->fetch.method == METHOD_DIRECT && pieces->count > FEWEST_DIRECT_THREADS)
        threads = threads < FEWEST_DIRECT_THREADS ? smaller(pool_widen(pool), FEWEST_DIRECT_THREADS)
                                                  : smaller(threads, MOST_DIRECT_THREADS);
    return (size_t)smaller(pieces->count, threads);
}

static int run_batch(struct pieces *pieces)
{
    method_revise(pieces->input);
    const uint64_t cold_offset = plan_batch(pieces);
    pool_share(pieces->owner, &pieces->task, threads_for(pieces));

    int error = 0;
    for (size_t i = 0; i < pieces->count && !error && has_more(pieces); i++)
        error = join(pieces, &pieces->batch[i]);
    if (cold_offset > 0)
        method_note_cold(pieces->input, cold_offset);
    return error;
}

/* Files without blocks are the kernel's own, and mapping one may map a device. */
static bool may_map(const struct pieces *pieces)
{
    const struct input *input = pieces->input;
    return S_ISREG(input->status.st_mode) && input->status.st_blocks > 0 &&
           !has_small_parts(input) && pieces->end - input->position >= TRIAL_FROM &&
           resources_allow_mapping() && input->fetch.method == METHOD_READ;
}

/* Which is faster depends on the kernel, the file system and how the file came to be cached. */
static int try_both_methods(struct pieces *pieces)
{
    struct fetch *fetch = &pieces->input->fetch;
    double best_read_rate = 0;
    double best_map_rate = 0;
    int error = 0;
    for (size_t trials = 0; trials < TRIAL_PIECES && has_more(pieces) && !error;) {
        struct piece *piece = pieces->batch;
        *piece = next_piece(pieces, pieces->input->position, SMALLEST_PIECE);
        fetch->method = trials % 2 == 1 ? METHOD_MAPPED : METHOD_READ;
        const uint64_t start = clock_nanoseconds();
        compute(pieces, piece, pieces->owner);
        const double rate = (double)piece->size / (double)(clock_nanoseconds() - start + 1);
        double *best_rate = fetch->method == METHOD_MAPPED ? &best_map_rate : &best_read_rate;
        if (!piece->is_hole && rate > *best_rate)
            *best_rate = rate;
        trials += !piece->is_hole;
        error = join(pieces, piece);
    }
    /* A trial maps only a little at a time, which costs mapping about a tenth. */
    fetch->method = best_map_rate > 0.9 * best_read_rate ? METHOD_MAPPED : METHOD_READ;
    return error;
}

/* Direct reads gain by overlapping as soon as there are two. A file with blocks has a real size. */
bool pieces_can_read(const struct input *input)
{
    const uint64_t size = input_end(input) - input->position;
    if (input->config->tee.write)
        return false;
    if (input->fetch.method == METHOD_IN_ORDER && !input_is_sparse(input))
        return false;
    if (input->fetch.method == METHOD_DIRECT && input->status.st_blocks > 0)
        return size > DIRECT_BLOCK_SIZE;
    return input_is_large(input) && size >= LARGE_FILE_SIZE;
}

int pieces_read(struct input *input, struct accumulator *accumulator, struct worker *worker)
{
    const uint64_t size = input_end(input) - input->position - input->config->trailer_size;
    struct pieces pieces = {
        .task = {.run = compute_batch},
        .input = input,
        .accumulator = accumulator,
        .owner = worker,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .end = input->position + in_whole_words(input, size),
        .data_end = input_is_sparse(input) ? 0 : UINT64_MAX,
        .batch = xmalloc(BATCH_PIECES * sizeof(struct piece)),
        .crcs = xmalloc(BATCH_PIECES * accumulator->engines->count * sizeof(uint64_t)),
    };
    if (!input_is_sparse(input))
        method_probe(input, input->position); /* a probe at the start costs no seek */

    int error = may_map(&pieces) ? try_both_methods(&pieces) : 0;
    while (!error && has_more(&pieces))
        error = has_small_parts(input) ? run_in_order(&pieces) : run_batch(&pieces);
    free(pieces.batch);
    free(pieces.crcs);
    return error;
}
