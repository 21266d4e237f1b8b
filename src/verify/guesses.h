/*
 * The search of --identify: every way in which samples may carry a catalogue CRC, and how each of
 * those guesses fares. verify/identify.h weighs the outcome.
 */
#ifndef VERIFY_GUESSES_H
#define VERIFY_GUESSES_H

#include "list/value.h"
#include "read/stages/all_crcs.h"

enum {
    MOST_REMEMBERED = 64 /* values: that many different ones are evidence enough */
};

/* A CRC and a way to use it, with what the samples have shown. */
struct guess {
    const struct crc_model *model;
    struct crc_scope scope; /* of the data and its trailer */
    bool little_endian;
    bool is_inverted;       /* every bit of its final XOR is flipped */
    bool difference_varies; /* among the samples, so that `difference` means nothing */

    uint64_t hits;
    uint64_t values;    /* the different CRCs that it has explained, blank ones aside */
    size_t missed_name; /* of the first sample that it missed, in the search's `missed_names` */

    /* Another final XOR would make it fit, if it misses every sample by the same bits. */
    uint64_t difference;
};

/* Whether it takes the samples as they stand, and the CRC as the catalogue has it. */
static inline bool guess_is_plain(const struct guess *guess)
{
    return !guess->is_inverted && guess->scope.head == 0 && guess->scope.tail == 0;
}

struct search_config {
    const char *expected_text; /* NULL: the samples have trailers */
    size_t word_size;          /* 0: try the bytes as they are, and in swapped words of 4 and 2 */
    bool skips_big_endian, skips_little_endian;
};

struct search {
    struct search_config config;
    struct all_crcs crcs;
    struct reading {
        bool is_tried;
        struct value expected;          /* without trailers */
    } readings[MAX_ENGINES][2];         /* by the model, and by whether it is little-endian */
    bool is_inverse_named[MAX_ENGINES]; /* then the catalogue's name for it is tried instead */

    struct guess *guesses; /* the plain ones first, and of those the widest */
    size_t guess_count;    /* 0 if the expected text is no value of any CRC */
    struct buffer missed_names;

    uint64_t sample_count;
    bool all_are_blank, samples_differ;
    bool lengths_differ;
    uint64_t first_fingerprint, first_length;
    char first_end[LONGEST_TRAILER];  /* the first sample's last bytes, in reverse */
    bool end_varies[LONGEST_TRAILER]; /* likewise */
    struct value_set {
        size_t count;
        uint64_t values[MOST_REMEMBERED], samples[MOST_REMEMBERED]; /* and where each came first */
    } seen[MOST_LEFT_OUT + 1][sizeof(uint64_t) + 1]; /* by the tail, and the size of the trailer */
};

/* False if the cache refuses an engine. */
bool search_init(struct search *search, struct engine_cache *cache, struct search_config config);

/* Changes the config's expected text. Call search_start afterwards. */
void search_expect(struct search *search, const char *text);

/* Before the first sample. Only CRCs of that many bits or more get guesses that are not plain. */
void search_start(struct search *search, unsigned least_varied_width);

/* Write a sample to all_crcs_write, after all_crcs_start, and then call this. */
void search_add_sample(struct search *search, const char *name);

/* How many bytes at their end all samples share, if they are not all the same sample. */
size_t search_common_end(const struct search *search, size_t left_out);

void search_free(struct search *search);

#endif
