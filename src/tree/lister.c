/* Reads the directories of a walk, ahead of it where that saves waiting. */
#include "config.h"

#include "tree/lister.h"

#include "base/error.h"
#include "base/sizes.h"
#include "os/file_system.h"
#include "os/wait_watch.h"
#include "read/readers.h"

#include <stdlib.h>

enum {
    LOOK_AHEAD = 128,    /* directories */
    DEEPEST_AHEAD = 256, /* a helper's work grows with the depth */
    MOST_BYTES_AHEAD = 6 * MEBIBYTE,
    /* Dozens of helpers may each be reading one. A larger one they only bring into the cache. */
    LARGEST_AHEAD = 128 * 1024,
};

/* Such listings go at the pace of the files, since more of them may only make a disk seek. */
static bool is_behind_fuse(const struct listing *listing, const char *path)
{
    const dev_t device = (dev_t)listing->directory.id.device;
    return !file_system_has_device(device) && file_system_on(device, -1, path) == FILE_SYSTEM_FUSE;
}

static void read_listing(const struct lister *lister, struct listing *listing, int base,
                         const char *path, size_t most_bytes)
{
    const int links = listing->parent && !lister->config->follow_links ? O_NOFOLLOW : 0;
    listing->error = directory_read(&listing->directory, base, path, links, most_bytes);
    if (lister->readers && !listing->error && is_behind_fuse(listing, path))
        readers_count_file(lister->readers);
}

/* Whether to read the directory's entry ahead. Without memory for its path, it is not. */
static bool is_wanted(const struct lister *lister, const char *directory, const char *name)
{
    const bool is_directory = S_ISDIR(directory_type_of(name));
    if (!is_directory || !exclude_has_globs(&lister->config->excludes))
        return is_directory;
    struct buffer path = {0};
    if (!buffer_try_reserve(&path, strlen(directory) + 1 + strlen(name)))
        return false;
    path_append(&path, directory);
    path_append(&path, name);
    const bool wanted = !lister_excludes(lister, buffer_string(&path));
    buffer_free(&path);
    return wanted;
}

bool lister_excludes(const struct lister *lister, const char *path)
{
    const struct excludes *excludes = &lister->config->excludes;
    return exclude_has_globs(excludes) &&
           exclude_matches(excludes, path, strlen(path) - lister->root_size);
}

/* Inserts the subdirectories at the link, in order. The walk itself reads any that is left out. */
static size_t queue_children(const struct lister *lister, struct listing *listing, const char *path,
                             struct listing **link)
{
    size_t count = 0;
    for (size_t i = listing->error ? 0 : listing->directory.count; i-- > 0;) {
        const char *name = listing->directory.names[i];
        struct listing *child = is_wanted(lister, path, name) ? malloc(sizeof *child) : NULL;
        if (child) {
            *child = (struct listing){.parent = listing, .name = name, .next = *link};
            *link = child;
            count++;
        }
    }
    return count;
}

/* False if it is too deep, or without memory. */
static bool find_path(const struct listing *listing, struct buffer *path)
{
    const char *names[DEEPEST_AHEAD];
    size_t depth = 0;
    size_t size = 0;
    for (; listing && depth < DEEPEST_AHEAD; listing = listing->parent) {
        names[depth++] = listing->name;
        size += strlen(listing->name) + 1;
    }
    path->size = 0;
    if (listing || !buffer_try_reserve(path, size))
        return false;
    while (depth > 0)
        path_append(path, names[--depth]);
    buffer_string(path);
    return true;
}

static bool is_own_ancestor(const struct listing *listing)
{
    for (const struct listing *above = listing->parent; above; above = above->parent)
        if (file_id_equal(above->directory.id, listing->directory.id))
            return true;
    return false;
}

/* This includes the listings that its subdirectories will get. */
static size_t memory_of(const struct directory *directory)
{
    size_t bytes = directory->text.capacity + directory->count * sizeof *directory->names;
    for (size_t i = 0; i < directory->count; i++)
        if (S_ISDIR(directory_type_of(directory->names[i])))
            bytes += sizeof(struct listing);
    return bytes;
}

static struct listing *next_to_claim(const struct lister *lister)
{
    struct listing *listing = lister->bytes_ahead < MOST_BYTES_AHEAD / 2 ? lister->queue : NULL;
    for (size_t i = 0; listing && i < LOOK_AHEAD; i++, listing = listing->next)
        if (listing->state == LISTING_QUEUED)
            return listing;
    return NULL;
}

/* No error is reported here. The walk reads such a directory again, and reports what it finds. */
static void read_ahead(struct task *task, struct worker *worker)
{
    struct lister *lister = (struct lister *)task;
    struct buffer path = {0};
    pthread_mutex_lock(&lister->mutex);
    struct listing *listing = next_to_claim(lister);
    for (; listing && find_path(listing, &path); listing = next_to_claim(lister)) {
        listing->state = LISTING_CLAIMED;
        pthread_mutex_unlock(&lister->mutex);
        read_listing(lister, listing, AT_FDCWD, path.data, LARGEST_AHEAD);
        const bool is_sound = !listing->error && !is_own_ancestor(listing);
        const size_t bytes = is_sound ? memory_of(&listing->directory) : 0;

        pthread_mutex_lock(&lister->mutex);
        if (is_sound && lister->bytes_ahead + bytes <= MOST_BYTES_AHEAD) {
            listing->state = LISTING_READ;
            lister->bytes_ahead += bytes;
            if (queue_children(lister, listing, path.data, &listing->next) > 1)
                pool_offer(worker->pool, task, lister->helpers);
        } else {
            listing->state = LISTING_LEFT_TO_WALK;
            directory_free(&listing->directory);
        }
        pthread_cond_signal(&lister->was_read);
    }
    pthread_mutex_unlock(&lister->mutex);
    buffer_free(&path);
}

void lister_init(struct lister *lister, const struct walk_config *config, struct pool *pool,
                 const char *root)
{
    const size_t size = strlen(root);
    *lister = (struct lister){
        .task = {.run = read_ahead},
        .config = config,
        .readers = pool ? pool->readers : NULL,
        .pool = pool,
        .root_size = size + (size > 0 && root[size - 1] != '/'),
        .cache = {.only_if_deep = true},
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .was_read = PTHREAD_COND_INITIALIZER,
    };
}

/* Takes the first listing off the queue if it has this name, once no helper is reading it. */
static struct listing *take_queued(struct lister *lister, const char *name)
{
    pthread_mutex_lock(&lister->mutex);
    struct listing *listing = lister->queue && lister->queue->name == name ? lister->queue : NULL;
    while (listing && listing->state == LISTING_CLAIMED)
        pthread_cond_wait(&lister->was_read, &lister->mutex);
    if (listing)
        lister->queue = listing->next;
    if (listing && listing->state == LISTING_READ)
        lister->bytes_ahead -= memory_of(&listing->directory);
    pthread_mutex_unlock(&lister->mutex);
    return listing;
}

/* Frees all that was read ahead. The walk reads the rest itself. */
static void stop_reading_ahead(struct lister *lister)
{
    if (lister->pool)
        pool_withdraw(lister->pool, &lister->task);
    lister->helpers = 0;
    lister->pool = NULL;
    while (lister->queue) {
        struct listing *listing = lister->queue;
        lister->queue = listing->next;
        directory_free(&listing->directory);
        free(listing);
    }
}

/* Returns whether that took a long wait. */
static bool read_now(struct lister *lister, struct listing *listing, const char *path)
{
    struct wait_watch watch = wait_watch_start();
    const int base = dirfd_cache_get(&lister->cache, &path);
    read_listing(lister, listing, base, path, SIZE_MAX);
    if (listing->error == ENOMEM) {
        stop_reading_ahead(lister);
        directory_free(&listing->directory);
        read_listing(lister, listing, base, path, SIZE_MAX);
    }
    if (listing->error == ENOMEM)
        out_of_memory();
    const struct file_id *id = &listing->directory.id;
    if (!listing->error && table_find(&lister->ancestors, id, sizeof *id))
        listing->error = ERROR_LOOP;
    return wait_watch_lap(&watch) >= LONG_WAIT_NANOSECONDS;
}

struct listing *lister_enter(struct lister *lister, struct listing *parent, const char *name,
                             const char *path)
{
    struct listing *listing = take_queued(lister, name);
    if (!listing) {
        listing = xmalloc(sizeof *listing);
        *listing = (struct listing){.parent = parent, .name = name};
    }

    const bool was_read_ahead = listing->state == LISTING_READ;
    const bool waited = !was_read_ahead && read_now(lister, listing, path);
    if (!listing->error)
        table_add(&lister->ancestors, &listing->directory.id, sizeof listing->directory.id, 0);
    if (!lister->pool)
        return listing;

    const bool is_paced = lister->readers && !listing->error && is_behind_fuse(listing, path);
    const size_t paced_helpers = is_paced ? readers_allowed(lister->readers) - 1 : 0;

    pthread_mutex_lock(&lister->mutex);
    if (!was_read_ahead)
        queue_children(lister, listing, path, &lister->queue);
    if (is_paced)
        lister->helpers = paced_helpers;
    else if (waited && lister->queue)
        lister->helpers = pool_widen(lister->pool);
    if (lister->helpers > 0 && next_to_claim(lister))
        pool_offer(lister->pool, &lister->task, lister->helpers);
    pthread_mutex_unlock(&lister->mutex);
    return listing;
}

void lister_leave(struct lister *lister, struct listing *listing)
{
    if (!listing->error)
        table_remove(&lister->ancestors, &listing->directory.id, sizeof listing->directory.id);
    directory_free(&listing->directory);
    free(listing);
}

void lister_free(struct lister *lister)
{
    stop_reading_ahead(lister);
    table_free(&lister->ancestors);
    dirfd_cache_free(&lister->cache);
}
