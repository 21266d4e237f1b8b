/* Tells whether an entry lies under the chosen paths, and in the chosen slice. */
#include "config.h"

#include "verify/selection.h"

#include "lib/crcsum.h"
#include "os/path.h"

int selection_start(struct selection *selection, const struct verify_config *config)
{
    *selection =
        (struct selection){.slice = config->slice, .has_paths = config->only_paths.count > 0};
    const int error = selection->has_paths ? roots_start(&selection->paths, ".") : 0;
    for (size_t i = 0; !error && i < config->only_paths.count; i++)
        roots_add(&selection->paths, config->only_paths.each[i]);
    selection->paths.respells_absent_names = true;
    return error;
}

/* crcsum(5) promises this hash for good. */
static bool is_in_slice(struct list_slice slice, const char *name)
{
    return slice.count == 0 ||
           crcsum_crc32(0, name, strlen(name)) % slice.count + 1 == slice.number;
}

/* A list from Windows may have backslashes for slashes. */
static struct root *path_above(struct selection *selection, const char *name)
{
    const char *subpath;
    struct root *root = roots_locate(&selection->paths, name, &subpath);
    if (!root && strchr(name, '\\')) {
        char *turned = buffer_set(&selection->turned, span_of(name));
        for (char *at = turned; (at = strchr(at, '\\'));)
            *at = '/';
        root = roots_locate(&selection->paths, turned, &subpath);
    }
    return root;
}

/* A path that means nothing to the shell may be given as the list spells it. */
static bool is_under_a_path(struct selection *selection, const char *path, const char *name)
{
    struct root *root = path_above(selection, path);
    if (!root && strcmp(path, name) != 0) {
        root = path_above(selection, name);
        if (root && (!path_is_absent(root->error) || *root->path == '/'))
            return false;
    }
    if (root)
        root->has_entries = true;
    return root;
}

bool selection_has(struct selection *selection, const char *path, const char *name)
{
    return (!selection->has_paths || is_under_a_path(selection, path, name)) &&
           is_in_slice(selection->slice, name);
}

/* An entry counts only for the innermost path that it lies under. */
bool selection_lacks_entries(const struct selection *selection, const struct root *path)
{
    const struct roots *paths = &selection->paths;
    for (size_t i = 0; !path->has_entries && i < paths->count; i++)
        if (paths->each[i].has_entries &&
            path_is_within(span_of(paths->each[i].real), span_of(path->real)))
            return false;
    return !path->has_entries;
}

void selection_free(struct selection *selection)
{
    roots_free(&selection->paths);
    buffer_free(&selection->turned);
}
