/*
 * A last stage that gives every catalogue CRC of an input from one pass: with or without a few
 * bytes at each end, and with or without its words swapped.
 */
#ifndef READ_STAGES_ALL_CRCS_H
#define READ_STAGES_ALL_CRCS_H

#include "read/engine_cache.h"
#include "read/stages/trailer_filter.h"
#include "read/stages/word_swap.h"

enum {
    MOST_WORD_ORDERS = 3,
    MOST_LEFT_OUT = 8, /* bytes at each end, beside a trailer */
};

/* The part of an input that a CRC covers, and how it is read. */
struct crc_scope {
    uint8_t head, tail; /* the bytes to leave out */
    uint8_t word_size;  /* of the words to swap, or 0 */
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

    /* The input so far. The products have seen all but its end. */
    uint64_t size;
    char start[MOST_LEFT_OUT];
    bool is_one_byte_repeated;
    struct trailer_filter end;
    size_t order_count;
    struct word_order {
        const struct all_crcs *all;
        struct word_swap swap;
        uint64_t seen_size;
        uint64_t states[MAX_ENGINES];
    } orders[MOST_WORD_ORDERS];
};

/* There is an order for each word size; 0 means no swap. False if engine_cache_get fails. */
bool all_crcs_init(struct all_crcs *all, struct engine_cache *cache, const size_t *word_sizes,
                   size_t order_count);

/* Call it before each input. */
void all_crcs_start(struct all_crcs *all);

/* The `write` of its stage. */
int all_crcs_write(void *context, struct span block);

/* For a model of the catalogue. False if the input is too short, or the data ends within a word. */
bool all_crcs_get(const struct all_crcs *all, const struct crc_model *model, struct crc_scope scope,
                  uint64_t *crc);

static inline const struct crc_engine *all_crcs_engine(const struct all_crcs *all,
                                                       const struct crc_model *model)
{
    return all->models[model - crc_catalogue].engine;
}

/* The input's last bytes. */
static inline const char *all_crcs_end(const struct all_crcs *all, size_t size)
{
    return all->end.held + all->end.held_size - size;
}

/* Whether it has bytes, and they are all zeros or all ones. */
bool all_crcs_is_blank(const struct all_crcs *all);

/* A hash of the input, to tell whether two inputs are the same. */
uint64_t all_crcs_fingerprint(const struct all_crcs *all);

#endif
