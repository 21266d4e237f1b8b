#include "config.h"

#include "tree/walk.h"

#include "os/path.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

/* A directory that the walk is inside. They are on the heap, so depth costs no stack. */
struct level {
    struct level *parent;
    struct directory directory;
    size_t visited;
    size_t path_size; /* with its '/' */
};

static bool is_inside(const struct level *level, const struct directory *directory)
{
    for (; level; level = level->parent)
        if (level->directory.inode == directory->inode &&
            level->directory.device == directory->device)
            return true;
    return false;
}

static struct level *leave(struct level *level)
{
    struct level *parent = level->parent;
    directory_free(&level->directory);
    free(level);
    return parent;
}

/* Returns the level to go on with: the new one, or the parent after an error. */
static struct level *enter(const struct walker *walker, struct level *parent, struct buffer *path)
{
    struct level *level = calloc(1, sizeof *level);
    if (!level) {
        walker->fail(walker->context, path->data, ENOMEM);
        return parent;
    }
    level->parent = parent;
    const int links = parent && !walker->follow_links ? O_NOFOLLOW : 0;
    int error = directory_read(&level->directory, AT_FDCWD, path->data, links);
    if (!error && is_inside(parent, &level->directory))
        error = JOB_LOOP;
    if (error) {
        walker->fail(walker->context, path->data, error);
        return leave(level);
    }
    if (path->data[path->size - 1] != '/')
        buffer_add_char(path, '/');
    level->path_size = path->size;
    return level;
}

/* DT_REG, DT_DIR, or another for what the walk passes over. */
static int resolve_type(const struct walker *walker, const char *path, int type)
{
    if (type != DT_UNKNOWN && !(type == DT_LNK && walker->follow_links))
        return type;
    struct stat status;
    if (path_stat(AT_FDCWD, path, &status, walker->follow_links ? 0 : AT_SYMLINK_NOFOLLOW) == 0)
        return IFTODT(status.st_mode);
    walker->fail(walker->context, path, errno == ELOOP ? JOB_LOOP : errno);
    return DT_UNKNOWN;
}

void walk(const struct walker *walker, const char *root)
{
    struct buffer path = {0};
    buffer_add_string(&path, root);
    struct level *level = buffer_string(&path) ? enter(walker, NULL, &path) : NULL;
    while (level) {
        if (level->visited == level->directory.count || path.failed) {
            level = leave(level);
            continue;
        }
        const char *name = level->directory.names[level->visited++];
        path.size = level->path_size;
        buffer_add_string(&path, name);
        if (!buffer_string(&path))
            continue;

        const int type = resolve_type(walker, path.data, directory_type_of(name));
        const enum job_origin origin = walker->follow_links ? JOB_WALKED_LINK : JOB_WALKED;
        if (type == DT_DIR)
            level = enter(walker, level, &path);
        else if (type == DT_REG)
            walker->visit(walker->context,
                          &(struct walk_file){path.data, origin, &level->directory, name});
    }
    if (path.failed)
        walker->fail(walker->context, root, ENOMEM);
    buffer_free(&path);
}
