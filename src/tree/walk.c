#include "config.h"

#include "tree/walk.h"

#include "base/error.h"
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
    struct buffer path;
};

static void fail(const struct walk *walk, int error)
{
    walk->visitor.error(walk->visitor.context, walk->path.data, error);
}

static bool is_inside(const struct level *level, struct file_id directory)
{
    for (; level; level = level->parent)
        if (file_id_equal(level->directory.id, directory))
            return true;
    return false;
}

static void leave(struct walk *walk)
{
    struct level *level = walk->level;
    walk->level = level->parent;
    directory_free(&level->directory);
    free(level);
}

static void enter(struct walk *walk)
{
    struct level *level = calloc(1, sizeof *level);
    if (!level) {
        fail(walk, ENOMEM);
        return;
    }
    level->parent = walk->level;
    walk->level = level;
    const int links = level->parent && !walk->config->follow_links ? O_NOFOLLOW : 0;
    int error = directory_read(&level->directory, AT_FDCWD, walk->path.data, links);
    if (!error && is_inside(level->parent, level->directory.id))
        error = ERROR_LOOP;
    if (error) {
        fail(walk, error);
        leave(walk);
        return;
    }
    path_append(&walk->path, "");
    level->path_size = walk->path.size;
}

/* The type of the file at the path, given what its directory says of it. 0 after an error. */
static mode_t resolve_type(const struct walk *walk, mode_t type)
{
    const bool follow = walk->config->follow_links;
    if (type != 0 && !(S_ISLNK(type) && follow))
        return type;
    struct stat status;
    if (path_stat(AT_FDCWD, walk->path.data, &status, follow ? 0 : AT_SYMLINK_NOFOLLOW) == 0)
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
    struct walk walk = {config, visitor};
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
}
