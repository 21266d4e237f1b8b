/* Lets each file answer for only one spelling of its name. */
#include "config.h"

#include "verify/spellings.h"

#include "base/table.h"
#include "os/path.h"

#include <stdlib.h>

/*
 * The set holds facts about files. A fact is the hash of a file's path, mixed with one of these,
 * or with the hash of the other spelling that the file has answered for.
 */
enum {
    IS_LISTED = 0,     /* an entry has its exact name */
    WAS_RESPELLED = 1, /* it has answered for an entry in another spelling */
};

/* "./a", "a" and ".//a" are one path. */
static uint64_t hash_of(const char *path)
{
    uint64_t hash = *path == '/';
    for (size_t size = 0; *path; path += size + (path[size] == '/')) {
        size = strcspn(path, "/");
        if (size > 1 || (size == 1 && *path != '.'))
            hash = (hash ^ hash >> 29 ^ table_hash(path, size)) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash;
}

static uint64_t fact(uint64_t path_hash, uint64_t kind)
{
    return (path_hash + kind * UINT64_C(0xd6e8feb86659fd93)) | 1;
}

static uint64_t *slot_of(const struct spellings *spellings, uint64_t fact)
{
    size_t i = (size_t)(fact >> 32) % spellings->capacity;
    while (spellings->slots[i] != 0 && spellings->slots[i] != fact)
        i = (i + 1) % spellings->capacity;
    return &spellings->slots[i];
}

static bool has(const struct spellings *spellings, uint64_t fact)
{
    return spellings->count > 0 && *slot_of(spellings, fact) == fact;
}

static void grow(struct spellings *spellings)
{
    struct spellings larger = *spellings;
    larger.capacity = spellings->capacity + spellings->capacity / 2 + 64;
    larger.slots = xcalloc(larger.capacity, sizeof *larger.slots);
    for (size_t i = 0; i < spellings->capacity; i++)
        if (spellings->slots[i] != 0)
            *slot_of(&larger, spellings->slots[i]) = spellings->slots[i];
    free(spellings->slots);
    *spellings = larger;
}

static void add(struct spellings *spellings, uint64_t fact)
{
    if (has(spellings, fact))
        return;
    if (spellings->capacity == 0 || spellings->count >= spellings->capacity / 8 * 7)
        grow(spellings);
    *slot_of(spellings, fact) = fact;
    spellings->count++;
}

bool spellings_add_exact(struct spellings *spellings, const char *path)
{
    const uint64_t hash = hash_of(path);
    add(spellings, fact(hash, IS_LISTED));
    return !has(spellings, fact(hash, WAS_RESPELLED));
}

bool spellings_has_exact(const struct spellings *spellings, const char *path)
{
    return has(spellings, fact(hash_of(path), IS_LISTED));
}

bool spellings_add_other(struct spellings *spellings, const char *listed, const char *found)
{
    const uint64_t hash = hash_of(found);
    const uint64_t this_spelling = fact(hash, hash_of(listed));
    if (has(spellings, this_spelling))
        return true;
    if (has(spellings, fact(hash, IS_LISTED)) || has(spellings, fact(hash, WAS_RESPELLED)))
        return false;
    add(spellings, fact(hash, WAS_RESPELLED));
    add(spellings, this_spelling);
    return true;
}

void spellings_free(struct spellings *spellings)
{
    free(spellings->slots);
}
