/*
 * Weighs the guesses of a search by one measure: the bits of the samples that a guess explains,
 * less the bits that so many guesses could match by chance.
 */
#ifndef VERIFY_IDENTIFY_H
#define VERIFY_IDENTIFY_H

#include "verify/guesses.h"

enum {
    BITS_BEYOND_CHANCE = 16, /* a guess with this measure is wrong in one search of 65,000 */
    MOST_FITS = 256,
};

int64_t identify_measure(const struct search *search, const struct guess *guess);

struct fits {
    const struct guess *each[MOST_FITS];
    size_t count;
    bool is_beyond_chance; /* true of at least one of them */
};

/*
 * The guesses that fit every sample. If a plain one is beyond chance, those are the plain ones,
 * widest first. Otherwise the others that are beyond chance come before them, the best first.
 */
void identify_fits(const struct search *search, struct fits *fits);

/* A guess that fits some of the samples, or all of them with another final XOR. */
struct near_miss {
    const struct guess *guess; /* NULL if there is none */
    bool changes_xorout;
    uint64_t hits;
    int64_t measure;
};

struct near_miss identify_nearest_miss(const struct search *search);

#endif
