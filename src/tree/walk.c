/* Walks a tree, with a lister to read its directories. */
#include "config.h"

#include "tree/walk.h"

#include "base/error.h"
#include "os/file_system.h"
#include "os/working_file.h"

/* The directories that it is inside are on the heap, so depth costs no stack. */
struct walk {
    struct lister lister;
    struct walk_visitor visitor;
    struct listing *current;
    struct buffer path;
    uint64_t skipped_links;
};

static void fail(const struct walk *walk, int error)
{
    walk->visitor.error(walk->visitor.context, walk->path.data, error);
}

static void leave(struct walk *walk)
{
    struct listing *listing = walk->current;
    walk->current = listing->parent;
    lister_leave(&walk->lister, listing);
}

static bool is_mount_point(struct walk *walk, const struct listing *listing)
{
    const char *path = walk->path.data;
    const int base = dirfd_cache_get(&walk->lister.cache, &path);
    const struct file_id *parent = listing->parent ? &listing->parent->directory.id : NULL;
    return directory_is_mount_point(base, path, listing->directory.id, parent);
}

static void enter(struct walk *walk, const char *name)
{
    struct listing *listing = lister_enter(&walk->lister, walk->current, name, walk->path.data);
    walk->current = listing;
    if (listing->error) {
        fail(walk, listing->error);
        leave(walk);
        return;
    }
    if (walk->visitor.mount_point && is_mount_point(walk, listing))
        walk->visitor.mount_point(walk->visitor.context, walk->path.data);
    path_append(&walk->path, "");
    listing->path_size = walk->path.size;
}

/* 0 after an error. */
static mode_t look_up_type(struct walk *walk, int flags)
{
    struct stat status;
    const char *path = walk->path.data;
    const int base = dirfd_cache_get(&walk->lister.cache, &path);
    if (path_stat(base, path, &status, flags) == 0)
        return status.st_mode;
    fail(walk, errno == ELOOP ? ERROR_LOOP : errno);
    return 0;
}

/* The type of the file at the path, given what its directory says of it. 0 after an error. */
static mode_t resolve_type(struct walk *walk, mode_t type)
{
    if (type == 0)
        type = look_up_type(walk, AT_SYMLINK_NOFOLLOW);
    if (!S_ISLNK(type) || !walk->lister.config->follow_links)
        return type;
    if (walk->visitor.link)
        walk->visitor.link(walk->visitor.context, walk->path.data);
    return look_up_type(walk, 0);
}

static const char *move_to(struct walk *walk, struct span name)
{
    walk->path.size = walk->current->path_size;
    buffer_add(&walk->path, name.data, name.size);
    return buffer_string(&walk->path);
}

/* The listing decides, since a list that is back by now has still been left out of the walk. */
static void note_absent_list(struct walk *walk, const char *name)
{
    const struct listing *listing = walk->current;
    const struct span list = working_file_list_name(name);
    if (list.size == 0 ||
        (listing->visited < listing->directory.count &&
         spans_equal(list, working_file_list_name(listing->directory.names[listing->visited]))))
        return;
    const char *path = move_to(walk, list);
    if (!directory_has(&listing->directory, path + listing->path_size) &&
        !lister_excludes(&walk->lister, path))
        walk->visitor.absent_list(walk->visitor.context, path);
}

static void visit(struct walk *walk, const char *name)
{
    if (walk->visitor.absent_list)
        note_absent_list(walk, name);
    if (lister_excludes(&walk->lister, move_to(walk, span_of(name))))
        return;
    const mode_t type = resolve_type(walk, directory_type_of(name));
    const enum origin origin =
        walk->lister.config->follow_links ? ORIGIN_WALKED_LINK : ORIGIN_WALKED;
    if (S_ISDIR(type))
        enter(walk, name);
    else if (S_ISLNK(type))
        walk->skipped_links++;
    else if (S_ISREG(type) && !working_file_has_name(name) && !file_system_hides_deleted(name))
        walk->visitor.file(walk->visitor.context,
                           &(struct source){.name = walk->path.data, .origin = origin},
                           walk->current->directory.id);
}

uint64_t walk(const struct walk_config *config, struct pool *pool, const char *root,
              struct walk_visitor visitor)
{
    struct walk walk = {.visitor = visitor};
    lister_init(&walk.lister, config, pool, root);
    buffer_set(&walk.path, span_of(root));
    enter(&walk, root);
    while (walk.current) {
        struct listing *listing = walk.current;
        if (config->is_cancelled && *config->is_cancelled)
            break;
        if (listing->visited == listing->directory.count)
            leave(&walk);
        else
            visit(&walk, listing->directory.names[listing->visited++]);
    }
    lister_free(&walk.lister);
    while (walk.current)
        leave(&walk);
    buffer_free(&walk.path);
    return walk.skipped_links;
}
