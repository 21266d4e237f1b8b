#include "config.h"

#include "tree/walk.h"

#include "base/error.h"
#include "base/table.h"
#include "os/directory.h"

#include <stdlib.h>

/* A directory that the walk is inside. They are on the heap, so depth costs no stack. */
struct level {
    struct level *parent;
    struct directory directory;
    size_t visited;
    size_t path_size; /* with its '/' */
};

struct walk {
    const struct walk_config *config;
    struct walk_visitor visitor;
    struct level *level;
    struct table ancestors; /* the file_ids of the levels */
    struct buffer path;
    struct dirfd_cache cache;
};

static void fail(const struct walk *walk, int error)
{
    walk->visitor.error(walk->visitor.context, walk->path.data, error);
}

static void leave(struct walk *walk)
{
    struct level *level = walk->level;
    walk->level = level->parent;
    table_remove(&walk->ancestors, &level->directory.id, sizeof level->directory.id);
    directory_free(&level->directory);
    free(level);
}

static int read_level(struct walk *walk, struct level *level)
{
    const char *path = walk->path.data;
    const int base = dirfd_cache_get(&walk->cache, &path);
    const int links = walk->level && !walk->config->follow_links ? O_NOFOLLOW : 0;
    const int error = directory_read(&level->directory, base, path, links);
    if (error)
        return error;
    const struct file_id *id = &level->directory.id;
    if (table_find(&walk->ancestors, id, sizeof *id))
        return ERROR_LOOP;
    return table_add(&walk->ancestors, id, sizeof *id, 0) ? 0 : ENOMEM;
}

static void enter(struct walk *walk)
{
    struct level *level = calloc(1, sizeof *level);
    const int error = level ? read_level(walk, level) : ENOMEM;
    if (error) {
        fail(walk, error);
        if (level)
            directory_free(&level->directory);
        free(level);
        return;
    }
    path_append(&walk->path, "");
    level->path_size = walk->path.size;
    level->parent = walk->level;
    walk->level = level;
}

/* The type of the file at the path, given what its directory says of it. 0 after an error. */
static mode_t resolve_type(struct walk *walk, mode_t type)
{
    const bool follow = walk->config->follow_links;
    if (type != 0 && !(S_ISLNK(type) && follow))
        return type;
    struct stat status;
    const char *path = walk->path.data;
    const int base = dirfd_cache_get(&walk->cache, &path);
    if (path_stat(base, path, &status, follow ? 0 : AT_SYMLINK_NOFOLLOW) == 0)
        return status.st_mode;
    fail(walk, errno == ELOOP ? ERROR_LOOP : errno);
    return 0;
}

static void visit(struct walk *walk, const char *name)
{
    walk->path.size = walk->level->path_size;
    buffer_add_string(&walk->path, name);
    const mode_t type =
        buffer_string(&walk->path) ? resolve_type(walk, directory_type_of(name)) : 0;
    const struct source file = {walk->path.data,
                                walk->config->follow_links ? ORIGIN_WALKED_LINK : ORIGIN_WALKED};
    if (S_ISDIR(type))
        enter(walk);
    else if (S_ISREG(type))
        walk->visitor.file(walk->visitor.context, &file, walk->level->directory.id);
}

void walk(const struct walk_config *config, const char *root, struct walk_visitor visitor)
{
    struct walk walk = {config, visitor, .cache.only_if_deep = true};
    if (buffer_set(&walk.path, span_of(root)))
        enter(&walk);
    for (struct level *level; (level = walk.level);) {
        if (level->visited == level->directory.count || walk.path.failed)
            leave(&walk);
        else
            visit(&walk, level->directory.names[level->visited++]);
    }
    if (walk.path.failed)
        visitor.error(visitor.context, root, ENOMEM);
    buffer_free(&walk.path);
    table_free(&walk.ancestors);
    dirfd_cache_free(&walk.cache);
}
