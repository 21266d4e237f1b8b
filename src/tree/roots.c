/* Finds the root that a listed name lies under, by its text or through links. */
#include "config.h"

#include "tree/roots.h"

#include "base/error.h"
#include "os/path.h"

#include <stdlib.h>

/* "/" is the empty string here, so that a slash and a name can follow any path. */
static void set_directory(struct buffer *out, const char *directory)
{
    buffer_set(out, span_of(strcmp(directory, "/") == 0 ? "" : directory));
}

/* Applies "..". The path may end in a link, so resolve it first. If that fails, keep the "..". */
static void go_up(struct buffer *path, size_t *real_size)
{
    if (path->size > *real_size) {
        char *real = path_resolve(buffer_string(path));
        if (!real) {
            buffer_add_string(path, "/..");
            return;
        }
        set_directory(path, real);
        free(real);
    }
    path->size = path_parent(buffer_span(path)).size;
    *real_size = path->size;
}

/* Without ".", ".." and needless slashes. The base is absolute, and has no links. */
static char *make_absolute(struct buffer *out, const char *base, const char *path)
{
    set_directory(out, *path == '/' ? "/" : base);
    size_t real_size = out->size; /* this much is known to have no links */
    for (size_t size = 0; *path; path += size + (path[size] == '/')) {
        size = strcspn(path, "/");
        if (size == 2 && path[0] == '.' && path[1] == '.') {
            go_up(out, &real_size);
        } else if (size > 1 || (size == 1 && *path != '.')) {
            buffer_add_char(out, '/');
            buffer_add(out, path, size);
        }
    }
    return buffer_string(out);
}

int roots_start(struct roots *roots, const char *base)
{
    *roots = (struct roots){.each = xmalloc(sizeof *roots->each)}; /* never NULL, for loops */
    roots->working_directory = path_resolve(".");
    roots->base = roots->working_directory ? path_resolve(base) : NULL;
    return roots->base ? 0 : errno;
}

/* Each root is in the table as it was written, and as it really is. */
struct spelling {
    struct spelling *next;
    struct span path;
    size_t root;
};

struct key_slot {
    struct spelling *spellings;
    bool holds_a_root;
};

/* It has as many slashes as the path. */
static struct span key_of(struct roots *roots, struct span path)
{
    const bool any_case = true;
    if (normalise_name(&roots->normaliser, path, any_case, &roots->key) != 0)
        buffer_set(&roots->key, path);
    return span_at(buffer_string(&roots->key), roots->key.size);
}

static void add_spelling(struct roots *roots, const char *path)
{
    const struct span key = key_of(roots, span_of(path));
    struct key_slot *slot = table_add(&roots->by_key, key.data, key.size, sizeof *slot);
    struct spelling *spelling = arena_take(&roots->spellings, sizeof *spelling);
    *spelling = (struct spelling){
        .next = slot->spellings,
        .path = span_of(arena_copy(&roots->spellings, span_of(path))),
        .root = roots->count - 1,
    };
    slot->spellings = spelling;
    roots->longest_key = key.size > roots->longest_key ? key.size : roots->longest_key;
    if (key.size == 0)
        return;
    slot = table_add(&roots->by_key, key.data, path_parent(key).size, sizeof *slot);
    slot->holds_a_root = true;
}

/* Only the file system knows whether it ignores the difference. */
static bool is_other_spelling(const struct roots *roots, const struct root *root, struct span path)
{
    struct buffer copy = {0};
    struct stat status;
    const int error = path_stat(AT_FDCWD, buffer_set(&copy, path), &status, 0) == 0 ? 0 : errno;
    buffer_free(&copy);
    return error ? roots->respells_absent_names && path_is_absent(error)
                 : file_id_equal(file_id_of(&status), root->id);
}

/* The root that is this very path, or NULL. */
static struct root *find_root(const struct roots *roots, struct span path, struct span key)
{
    const struct key_slot *slot =
        key.size <= roots->longest_key ? table_find(&roots->by_key, key.data, key.size) : NULL;
    if (!slot)
        return NULL;
    for (const struct spelling *each = slot->spellings; each; each = each->next)
        if (spans_equal(each->path, path))
            return &roots->each[each->root];
    for (const struct spelling *each = slot->spellings; each; each = each->next)
        if (is_other_spelling(roots, &roots->each[each->root], path))
            return &roots->each[each->root];
    return NULL;
}

/* Links are resolved in a directory's path, and in all of a file's but its own name. */
static char *find_real_path(const struct roots *roots, const struct root *root)
{
    const size_t size = root->is_directory ? strlen(root->path) : path_directory_size(root->path);
    struct buffer path = {0};
    char *real = path_resolve(size > 0 ? buffer_set(&path, span_at(root->path, size)) : ".");
    make_absolute(&path, real ? real : roots->working_directory, root->path + (real ? size : 0));
    free(real);
    char *copy = xstrdup(path.data);
    buffer_free(&path);
    return copy;
}

static void root_free(struct root *root)
{
    free(root->path);
    free(root->real);
}

struct root *roots_add(struct roots *roots, const char *path)
{
    struct stat status = {0};
    struct root root = {.error = path_stat(AT_FDCWD, path, &status, 0) == 0 ? 0 : errno};
    root.is_directory = S_ISDIR(status.st_mode);
    if (root.is_directory || status.st_nlink == 1)
        root.id = file_id_of(&status);
    if (!root.error && !root.is_directory && !S_ISREG(status.st_mode))
        root.error = ERROR_NOT_REGULAR;
    struct buffer given = {0};
    buffer_add_string(&given, path);
    if (root.is_directory)
        path_append(&given, "");
    root.path = buffer_string(&given);
    root.real = find_real_path(roots, &root);
    struct root *known = find_root(roots, span_of(root.real), key_of(roots, span_of(root.real)));
    if (known) {
        root_free(&root);
        return known;
    }

    roots->each = xrealloc(roots->each, (roots->count + 1) * sizeof root);
    roots->each[roots->count++] = root;
    add_spelling(roots, root.real);
    struct buffer written = {0};
    if (strcmp(make_absolute(&written, roots->working_directory, path), root.real) != 0)
        add_spelling(roots, written.data);
    buffer_free(&written);
    roots->cache.as_written.is_known = false;
    return &roots->each[roots->count - 1];
}

/* The directory's path is set. Its longest start that is a root wins. */
static void locate_directory(struct roots *roots, struct located_directory *directory)
{
    struct span path = buffer_span(&directory->path);
    struct span key = key_of(roots, path);
    const struct key_slot *slot = table_find(&roots->by_key, key.data, key.size);
    directory->holds_a_root = slot && slot->holds_a_root;
    directory->size = path.size;
    directory->is_known = true;
    while (!(directory->root = find_root(roots, path, key)) && path.size > 0) {
        path = path_parent(path);
        key = path_parent(key);
    }
    directory->root_size = path.size;
}

/* The name has no slash. If it is empty, the directory itself is meant. */
static struct root *locate_in(struct roots *roots, struct located_directory *directory,
                              const char *name, const char **subpath)
{
    struct buffer *path = &directory->path;
    path->size = directory->size;
    if (*name) {
        buffer_add_char(path, '/');
        buffer_add_string(path, name);
    }
    const char *rest = buffer_string(path) + directory->root_size;
    struct root *itself =
        *name && directory->holds_a_root
            ? find_root(roots, buffer_span(path), key_of(roots, buffer_span(path)))
            : NULL;
    if (itself || directory->root)
        *subpath = itself ? "" : rest + (*rest == '/');
    return itself ? itself : directory->root;
}

/* Links are resolved only if the text leads to no root that matters, since that asks the disk. */
struct root *roots_locate(struct roots *roots, const char *name, const char **subpath)
{
    const char *base_name = name + path_directory_size(name);
    if (strcmp(base_name, ".") == 0 || strcmp(base_name, "..") == 0)
        base_name += strlen(base_name);
    const struct span directory = span_at(name, (size_t)(base_name - name));
    struct located_directory *written = &roots->cache.as_written;
    struct located_directory *resolved = &roots->cache.as_resolved;
    if (!written->is_known || !spans_equal(directory, buffer_span(&roots->cache.directory))) {
        make_absolute(&written->path, roots->base, buffer_set(&roots->cache.directory, directory));
        locate_directory(roots, written);
        resolved->is_known = false;
    }
    struct root *root = locate_in(roots, written, base_name, subpath);
    if (root && !root->is_idle)
        return root;

    if (!resolved->is_known) {
        char *real =
            path_resolve(buffer_set(&resolved->path, span_at(written->path.data, written->size)));
        if (real)
            set_directory(&resolved->path, real);
        free(real);
        locate_directory(roots, resolved);
    }
    const char *real_subpath = NULL;
    struct root *real_root = locate_in(roots, resolved, base_name, &real_subpath);
    if (!real_root || (root && real_root->is_idle))
        return root;
    *subpath = real_subpath;
    return real_root;
}

struct root *roots_above(struct roots *roots, const struct root *root)
{
    struct buffer parent = {0};
    const char *subpath;
    buffer_set(&parent, span_at(root->real, path_directory_size(root->real)));
    struct root *above = parent.size > 0 ? roots_locate(roots, parent.data, &subpath) : NULL;
    buffer_free(&parent);
    return above && strlen(above->real) < strlen(root->real) ? above : NULL;
}

char *root_join(struct span start, struct span subpath, struct buffer *path)
{
    buffer_set(path, start);
    if (subpath.size > 0)
        path_append(path, "");
    buffer_add(path, subpath.data, subpath.size);
    return buffer_string(path);
}

void roots_free(struct roots *roots)
{
    for (size_t i = 0; i < roots->count; i++)
        root_free(&roots->each[i]);
    free(roots->each);
    free(roots->working_directory);
    free(roots->base);
    table_free(&roots->by_key);
    arena_free(&roots->spellings);
    normaliser_free(&roots->normaliser);
    buffer_free(&roots->key);
    buffer_free(&roots->cache.directory);
    buffer_free(&roots->cache.as_written.path);
    buffer_free(&roots->cache.as_resolved.path);
}
