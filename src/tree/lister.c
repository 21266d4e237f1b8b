#include "config.h"

#include "tree/lister.h"

#include "base/error.h"
#include "os/wait_watch.h"
#include "tree/exclude.h"

#include <stdlib.h>

enum {
    LOOK_AHEAD = 128,    /* directories */
    DEEPEST_AHEAD = 256, /* a helper's work grows with the depth */
};

static void read_listing(const struct lister *lister, struct listing *listing, int base,
                         const char *path)
{
    const int links = listing->parent && !lister->config->follow_links ? O_NOFOLLOW : 0;
    listing->error = directory_read(&listing->directory, base, path, links);
}

static bool is_wanted(const struct lister *lister, const char *directory, const char *name)
{
    if (!S_ISDIR(directory_type_of(name)) || lister->config->excludes.count == 0)
        return S_ISDIR(directory_type_of(name));
    struct buffer path = {0};
    path_append(&path, directory);
    path_append(&path, name);
    const bool wanted =
        buffer_string(&path) && !exclude_matches(&lister->config->excludes, path.data);
    buffer_free(&path);
    return wanted;
}

/* Puts its subdirectories at the link, in order. One that is left out is read when it is reached.
 */
static size_t queue_children(const struct lister *lister, struct listing *listing, const char *path,
                             struct listing **link)
{
    size_t count = 0;
    for (size_t i = listing->error ? 0 : listing->directory.count; i-- > 0;) {
        const char *name = listing->directory.names[i];
        struct listing *child = is_wanted(lister, path, name) ? malloc(sizeof *child) : NULL;
        if (child) {
            *child = (struct listing){listing, name, .next = *link};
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
    for (; listing && depth < DEEPEST_AHEAD; listing = listing->parent)
        names[depth++] = listing->name;
    path->size = 0;
    while (!listing && depth > 0)
        path_append(path, names[--depth]);
    return !listing && buffer_string(path);
}

static bool is_own_ancestor(const struct listing *listing)
{
    for (const struct listing *above = listing->parent; above; above = above->parent)
        if (file_id_equal(above->directory.id, listing->directory.id))
            return true;
    return false;
}

static struct listing *first_queued(const struct lister *lister)
{
    struct listing *listing = lister->queue;
    for (size_t i = 0; listing && i < LOOK_AHEAD; i++, listing = listing->next)
        if (listing->state == LISTING_QUEUED)
            return listing;
    return NULL;
}

static void read_ahead(struct task *task, struct worker *worker)
{
    struct lister *lister = (struct lister *)task;
    struct buffer path = {0};
    pthread_mutex_lock(&lister->mutex);
    for (struct listing *listing; (listing = first_queued(lister)) && find_path(listing, &path);) {
        listing->state = LISTING_CLAIMED;
        pthread_mutex_unlock(&lister->mutex);
        read_listing(lister, listing, AT_FDCWD, path.data);
        if (!listing->error && is_own_ancestor(listing))
            listing->error = ERROR_LOOP;

        pthread_mutex_lock(&lister->mutex);
        listing->state = LISTING_READ;
        pthread_cond_signal(&lister->was_read);
        if (queue_children(lister, listing, path.data, &listing->next) > 1)
            pool_offer(worker->pool, task, lister->helpers);
    }
    pthread_mutex_unlock(&lister->mutex);
    buffer_free(&path);
}

void lister_init(struct lister *lister, const struct walk_config *config, struct pool *pool)
{
    *lister = (struct lister){{read_ahead},
                              config,
                              pool,
                              .cache.only_if_deep = true,
                              .mutex = PTHREAD_MUTEX_INITIALIZER,
                              .was_read = PTHREAD_COND_INITIALIZER};
}

/* The first in the queue, if it is this one. */
static struct listing *take_queued(struct lister *lister, const char *name)
{
    pthread_mutex_lock(&lister->mutex);
    struct listing *listing = lister->queue && lister->queue->name == name ? lister->queue : NULL;
    while (listing && listing->state == LISTING_CLAIMED)
        pthread_cond_wait(&lister->was_read, &lister->mutex);
    if (listing)
        lister->queue = listing->next;
    pthread_mutex_unlock(&lister->mutex);
    return listing;
}

struct listing *lister_enter(struct lister *lister, struct listing *parent, const char *name,
                             const char *path)
{
    struct listing *listing = take_queued(lister, name);
    if (!listing && (listing = malloc(sizeof *listing)))
        *listing = (struct listing){parent, name};
    if (!listing)
        return NULL;

    const bool was_read_ahead = listing->state == LISTING_READ;
    const struct file_id *id = &listing->directory.id;
    bool waited = false;
    if (!was_read_ahead) {
        struct wait_watch watch = wait_watch_start();
        const char *rest = path;
        const int base = dirfd_cache_get(&lister->cache, &rest);
        read_listing(lister, listing, base, rest);
        waited = wait_watch_lap(&watch) >= LONG_WAIT_NANOSECONDS;
        if (!listing->error && table_find(&lister->ancestors, id, sizeof *id))
            listing->error = ERROR_LOOP;
    }
    /* Without memory for this, a loop is caught at the next directory in it, or by ENOMEM. */
    if (!listing->error)
        table_add(&lister->ancestors, id, sizeof *id, 0);

    pthread_mutex_lock(&lister->mutex);
    if (!was_read_ahead)
        queue_children(lister, listing, path, &lister->queue);
    if (waited && lister->pool && lister->queue)
        lister->helpers = pool_widen(lister->pool);
    if (lister->helpers > 0 && first_queued(lister))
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
    if (lister->helpers > 0)
        pool_withdraw(lister->pool, &lister->task);
    for (struct listing *listing; (listing = lister->queue); free(listing)) {
        lister->queue = listing->next;
        directory_free(&listing->directory);
    }
    table_free(&lister->ancestors);
    dirfd_cache_free(&lister->cache);
}
