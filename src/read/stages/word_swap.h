/* A stage that reverses the bytes of each word. */
#ifndef READ_STAGES_WORD_SWAP_H
#define READ_STAGES_WORD_SWAP_H

#include "read/stages/stage.h"

/* Set the first two members, and zero the rest. */
struct word_swap {
    size_t word_size; /* 2, 4 or 8 */
    struct stage next;
    size_t partial_size;
    char partial[8]; /* the start of a word whose end has not come */
};

/*
 * The `write` of its stage. A partial last word is ERROR_PARTIAL_WORD; it is passed on first, so
 * that it counts toward the size.
 */
int word_swap_write(void *context, struct span block);

/* The stage, or with a word size of 0 just the next one. */
static inline struct stage word_swap_stage(struct word_swap *swap)
{
    return swap->word_size > 0 ? stage_of(word_swap_write, swap) : swap->next;
}

/* For whole words. `out` may be where they are. */
void swap_words(char *out, struct span words, size_t word_size);

#endif
