/* Reverses the bytes of each word, even where a word lies across two blocks. */
#include "read/stages/word_swap.h"

#include "base/error.h"
#include "base/sizes.h"

#include <stdint.h>

enum {
    SLICE_SIZE = 8192 /* it stays in the first-level cache on its way to the next stage */
};

/* Swaps the words in eight bytes. It works in either byte order of the host. */
static inline void swap_eight(char *out, const char *in, size_t word_size)
{
    const uint64_t even_bytes = 0x00ff00ff00ff00ff;
    uint64_t bytes;
    memcpy(&bytes, in, sizeof bytes);
    if (word_size == 2)
        bytes = (bytes & even_bytes) << 8 | (bytes >> 8 & even_bytes);
    else
        bytes = __builtin_bswap64(bytes);
    if (word_size == 4)
        bytes = bytes << 32 | bytes >> 32;
    memcpy(out, &bytes, sizeof bytes);
}

static inline __attribute__((always_inline)) void swap_all(char *out, struct span words,
                                                           size_t word_size)
{
    const size_t whole = words.size / 8 * 8;
#pragma GCC unroll 4
    for (size_t i = 0; i < whole; i += 8)
        swap_eight(out + i, words.data + i, word_size);
    if (whole < words.size) {
        char last[8] = {0};
        memcpy(last, words.data + whole, words.size - whole);
        swap_eight(last, last, word_size);
        memcpy(out + whole, last, words.size - whole);
    }
}

/* Each size gets its own copy of the loop, so that no loop has to test the size. */
void swap_words(char *out, struct span words, size_t word_size)
{
    if (word_size == 2)
        swap_all(out, words, 2);
    else if (word_size == 4)
        swap_all(out, words, 4);
    else
        swap_all(out, words, 8);
}

static int pass_on(const struct word_swap *swap, struct span words)
{
    _Alignas(64) char slice[SLICE_SIZE];
    int error = 0;
    for (size_t size = 0; words.size > 0 && !error; words = span_after(words, size)) {
        size = (size_t)smaller(words.size, SLICE_SIZE);
        swap_words(slice, span_at(words.data, size), swap->word_size);
        error = stage_write(swap->next, span_at(slice, size));
    }
    return error;
}

static struct span fill_partial(struct word_swap *swap, struct span block)
{
    const size_t size = (size_t)smaller(block.size, swap->word_size - swap->partial_size);
    memcpy(swap->partial + swap->partial_size, block.data, size);
    swap->partial_size += size;
    return span_after(block, size);
}

int word_swap_write(void *context, struct span block)
{
    struct word_swap *swap = context;
    if (block.size == 0 && swap->partial_size == 0)
        return stage_end(swap->next);
    if (block.size == 0) {
        stage_write(swap->next, span_at(swap->partial, swap->partial_size));
        return ERROR_PARTIAL_WORD;
    }
    if (swap->partial_size > 0) {
        block = fill_partial(swap, block);
        if (swap->partial_size < swap->word_size)
            return 0;
        swap->partial_size = 0;
        const int error = pass_on(swap, span_at(swap->partial, swap->word_size));
        if (error)
            return error;
    }
    const size_t whole = block.size & ~(swap->word_size - 1);
    fill_partial(swap, span_after(block, whole));
    return pass_on(swap, span_at(block.data, whole));
}
