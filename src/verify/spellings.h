/*
 * Which entry of a list each file answers for. Without this, a deleted "makefile" would pass by
 * way of "Makefile". It keeps 64-bit hashes, not names.
 */
#ifndef VERIFY_SPELLINGS_H
#define VERIFY_SPELLINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeros is an empty one. */
struct spellings {
    uint64_t *slots; /* open addressing; 0 is a free one */
    size_t capacity, count;
};

/* For an entry that has the file's own name. False if the file has answered for another. */
bool spellings_add_exact(struct spellings *spellings, const char *path);

bool spellings_has_exact(const struct spellings *spellings, const char *path);

/* For an entry that was found as another path. False if that file is another entry's. */
bool spellings_add_other(struct spellings *spellings, const char *listed, const char *found);

void spellings_free(struct spellings *spellings);

#endif
