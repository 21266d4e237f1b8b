/* Which catalogue CRCs fit some samples, each of which ends in its CRC or has a given one. */
#ifndef VERIFY_IDENTIFY_H
#define VERIFY_IDENTIFY_H

#include "list/value.h"
#include "read/stages/all_crcs.h"

enum {
    /* Some 300 guesses are tried, so a match of fewer bits than this may well be chance. */
    BITS_BEYOND_CHANCE = 24,
    MOST_REMEMBERED = 64, /* samples: that many different ones are evidence enough */
};

/* A CRC and a way to use it, with what the samples have shown. */
struct guess {
    const struct crc_engine *engine;
    size_t model; /* its index in the catalogue */
    size_t view, word_size;
    bool little_endian;
    struct value expected; /* without trailers */

    uint64_t crc; /* of the latest sample */
    bool has_crc;
    unsigned misses;     /* it stops at 2 */
    char *missed;        /* the name of the first sample that it missed */
    uint64_t difference; /* from the CRC that the first sample has */
    bool difference_varies;
};

struct identify_config {
    const char *expected_text; /* NULL: the samples have trailers */
    size_t word_size;          /* 0: try the bytes as they are, and in swapped words of 4 */
    bool skips_big_endian, skips_little_endian;
};

struct identify {
    struct all_crcs crcs;
    bool has_trailers;
    struct guess guesses[MAX_ENGINES * MOST_VIEWS * 2]; /* widest first */
    size_t guess_count; /* 0 if the expected text is no value of any CRC */
    uint64_t fingerprints[MOST_REMEMBERED];
    uint64_t sample_count; /* of different ones, since a repeat proves nothing */
};

/* False as engine_cache_get is NULL. */
bool identify_init(struct identify *identify, struct engine_cache *cache,
                   struct identify_config config);

/* Forgets the samples, and frees what they took. */
void identify_reset(struct identify *identify);

/* Write a sample to all_crcs_write, after all_crcs_start, and then call this. */
void identify_add_sample(struct identify *identify, const char *name);

/* Whether it fits every sample. A swap is no answer where the same fits without it. */
bool identify_fits(const struct identify *identify, const struct guess *guess);

/* How many bits a guess that fits has matched. */
uint64_t identify_evidence(const struct identify *identify, const struct guess *guess);

/* A guess that fits all samples but one, or all of them with another final XOR. */
struct near_miss {
    const struct guess *guess; /* NULL if there is none */
    bool changes_xorout;
    uint64_t xorout;
    uint64_t evidence;
};

struct near_miss identify_nearest_miss(const struct identify *identify);

#endif
