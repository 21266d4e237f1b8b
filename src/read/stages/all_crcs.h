/*
 * A last stage that gives every catalogue CRC of an input from one pass, with or without its last
 * few bytes, and with or without its words swapped.
 */
#ifndef READ_STAGES_ALL_CRCS_H
#define READ_STAGES_ALL_CRCS_H

#include "read/engine_cache.h"
#include "read/stages/trailer_filter.h"
#include "read/stages/word_swap.h"

enum {
    MOST_VIEWS = 2
};

/* It points into itself, so it must not move. */
struct all_crcs {
    /* Generators are multiplied together, so that two dozen engines see the bytes, and not 112. */
    struct crc_model product_models[MAX_ENGINES];
    const struct engine_list *products;
    struct {
        const struct crc_engine *engine;
        size_t product;
    } models[MAX_ENGINES]; /* in the catalogue's order */

    /* The input so far: `head_size` bytes, which the products have seen, and those held back. */
    uint64_t size;
    struct trailer_filter tail;
    size_t view_count;
    struct view {
        const struct all_crcs *all;
        struct word_swap swap;
        uint64_t head_size;
        uint64_t states[MAX_ENGINES];
    } views[MOST_VIEWS];
};

/* Each word size, or 0, is a view of the data. False as engine_cache_get is NULL. */
bool all_crcs_init(struct all_crcs *all, struct engine_cache *cache, const size_t *word_sizes,
                   size_t view_count);

/* Before each input. */
void all_crcs_start(struct all_crcs *all);

/* The `write` of its stage. */
int all_crcs_write(void *context, struct span block);

/*
 * The CRC of that model of the catalogue over all but a trailer of up to 8 bytes. False if the
 * input is too short, or the data ends within a word.
 */
bool all_crcs_get(const struct all_crcs *all, size_t model, size_t view, size_t trailer_size,
                  uint64_t *crc);

static inline const char *all_crcs_trailer(const struct all_crcs *all, size_t trailer_size)
{
    return all->tail.held + all->tail.held_size - trailer_size;
}

#endif
