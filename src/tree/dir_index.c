#include "config.h"

#include "tree/dir_index.h"

#include "os/directory.h"
#include "os/path.h"

#include <errno.h>
#include <stdlib.h>

enum {
    /* Most lists never come back to a folder, so beyond this only those that did are kept. */
    MOST_ON_TRIAL = 4 * 1024 * 1024
};

struct spelled {
    uint64_t hash; /* of the key that ignores case */
    const char *name;
};

struct folder {
    struct folder *older; /* of those that have an index */
    struct directory directory;
    struct spelled *index; /* in the order of the hashes */
    bool was_dropped;
};

static int by_hash(const void *a, const void *b)
{
    const uint64_t first = ((const struct spelled *)a)->hash;
    const uint64_t second = ((const struct spelled *)b)->hash;
    return (first > second) - (first < second);
}

static int hash_of(struct folders *folders, struct span name, uint64_t *hash)
{
    const int error = spelling_key(&folders->speller, name, true, &folders->offered);
    *hash = table_hash(folders->offered.data, folders->offered.size);
    return error;
}

static void drop(struct folder *folder)
{
    directory_free(&folder->directory);
    free(folder->index);
    *folder = (struct folder){.was_dropped = true};
}

static void drop_all(struct folders *folders, bool only_on_trial)
{
    for (struct folder **link = &folders->newest, *folder; (folder = *link);) {
        if (only_on_trial && folder->was_dropped) {
            link = &folder->older;
        } else {
            *link = folder->older;
            drop(folder);
        }
    }
    folders->bytes_on_trial = 0;
}

/* A directory that is not there, or may not be listed, has no names. */
static int make_index(struct folders *folders, struct folder *folder, const char *path)
{
    const struct directory *directory = &folder->directory;
    int error = directory_read(&folder->directory, AT_FDCWD, *path ? path : ".", 0);
    if (error && !path_is_absent(error) && error != EACCES && error != ELOOP)
        return error;
    folder->directory.count = error ? 0 : directory->count;
    folder->index = calloc(directory->count + 1, sizeof *folder->index);
    error = folder->index ? 0 : ENOMEM;
    for (size_t i = 0; i < directory->count && !error; i++) {
        folder->index[i].name = directory->names[i];
        error = hash_of(folders, span_of(directory->names[i]), &folder->index[i].hash);
    }
    if (!error)
        qsort(folder->index, directory->count, sizeof *folder->index, by_hash);
    return error;
}

static int load(struct folders *folders, struct folder *folder, const char *path)
{
    if (folders->bytes_on_trial > MOST_ON_TRIAL)
        drop_all(folders, true);
    const int error = make_index(folders, folder, path);
    if (error) {
        drop(folder);
        return error;
    }
    folder->older = folders->newest;
    folders->newest = folder;
    if (!folder->was_dropped)
        folders->bytes_on_trial +=
            folder->directory.text.capacity +
            folder->directory.count * (sizeof(struct spelled) + sizeof(char *));
    return 0;
}

static size_t first_with(const struct folder *folder, uint64_t hash)
{
    size_t low = 0;
    for (size_t high = folder->directory.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (folder->index[middle].hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int folders_match(struct folders *folders, const char *directory, struct span name, bool any_case,
                  struct buffer *paths)
{
    struct folder *folder =
        table_add(&folders->by_path, directory, strlen(directory), sizeof *folder);
    if (!folder)
        return ENOMEM;
    uint64_t hash = 0;
    int error = folder->index ? 0 : load(folders, folder, directory);
    if (!error)
        error = hash_of(folders, name, &hash);
    if (!error)
        error = spelling_key(&folders->speller, name, any_case, &folders->wanted);
    for (size_t i = first_with(folder, hash);
         !error && i < folder->directory.count && folder->index[i].hash == hash; i++) {
        const char *offered = folder->index[i].name;
        error = spelling_key(&folders->speller, span_of(offered), any_case, &folders->offered);
        if (!error && strcmp(folders->offered.data, folders->wanted.data) == 0) {
            buffer_add_string(paths, directory);
            buffer_add(paths, offered, strlen(offered) + 1);
        }
    }
    return error;
}

void folders_free(struct folders *folders)
{
    drop_all(folders, false);
    table_free(&folders->by_path);
    speller_free(&folders->speller);
    buffer_free(&folders->wanted);
    buffer_free(&folders->offered);
}
