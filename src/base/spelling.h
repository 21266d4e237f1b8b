/* Compares a name that was typed with one that may be meant. The library uses it too. */
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include "base/sizes.h"

#include <string.h>

enum {
    SPELLING_SIZE = 32, /* room for the longest name, and a few typing errors */
    NEAR_SPELLING = 2,  /* edits that still make a near match */
};

/* Names are compared in a normal form: in lower case, and without ASCII punctuation. */
static inline void spelling_normalize(char normal[SPELLING_SIZE], const char *name, size_t length)
{
    size_t used = 0;
    for (size_t i = 0; i < length && used < SPELLING_SIZE - 1; i++) {
        const unsigned char c = (unsigned char)name[i];
        if (c >= 'A' && c <= 'Z')
            normal[used++] = (char)(c - 'A' + 'a');
        else if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c >= 0x80)
            normal[used++] = (char)c;
    }
    normal[used] = '\0';
}

/* Levenshtein's distance, but a part of a name, such as "nvme", is one edit away from it. */
static inline size_t spelling_distance(const char *wanted, const char *normal)
{
    if (strlen(wanted) > NEAR_SPELLING && strstr(normal, wanted))
        return 1;

    const size_t length = strlen(normal);
    size_t row[SPELLING_SIZE] = {0};
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (const char *c = wanted; *c; c++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (*c != normal[j - 1]);
            diagonal = row[j];
            row[j] = (size_t)smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

#endif
