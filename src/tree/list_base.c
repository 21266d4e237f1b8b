/* Turns the names in a list into paths. */
#include "config.h"

#include "tree/list_base.h"

#include "base/error.h"
#include "os/path.h"

#include <stdlib.h>

static bool names_a_descriptor(const char *name)
{
    return strcmp(name, "/dev/stdin") == 0 || strncmp(name, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           (strncmp(name, "/proc/", strlen("/proc/")) == 0 &&
            strstr(name, "/fd/") == name + path_directory_size(name) - strlen("/fd/"));
}

void list_base_start(struct list_base *base, const char *list_name, bool is_stream)
{
    *base = (struct list_base){.list_name = list_name, .matcher.mutex = PTHREAD_MUTEX_INITIALIZER};
    base->is_named_file = !is_stream && !path_is_stdin(list_name) && !names_a_descriptor(list_name);
    if (base->is_named_file)
        base->own_directory = span_at(list_name, path_directory_size(list_name));
}

/* The way keeps to the list's name where it can, since that is how the user has come. */
static void find_way(struct list_base *base, const char *here)
{
    const char *there = base->recorded_directory;
    char *beside_name = path_resolve_directory(base->list_name);
    if (strcmp(here, there) == 0)
        base->way.size = 0;
    else if (beside_name && strcmp(beside_name, there) == 0)
        buffer_set(&base->way, base->own_directory);
    else if (*base->list_name == '/')
        buffer_set(&base->way, span_of(there));
    else
        path_relative(here, there, &base->way);
    path_append(&base->way, "");
    free(beside_name);
}

/* It is relative to the list itself, so that all links to the list mean the same files. */
int list_base_find_recorded(struct list_base *base, const char *directory)
{
    char *here = path_resolve(".");
    char *list = here ? path_resolve(base->list_name) : NULL;
    if (list) {
        buffer_set(&base->probe_path, span_of(path_cut_name(list)));
        path_append(&base->probe_path, directory);
        base->recorded_directory = path_resolve(buffer_string(&base->probe_path));
    }
    const int error = base->recorded_directory ? 0 : errno;
    if (list && base->recorded_directory)
        find_way(base, here);
    free(here);
    base->real_directory = list;
    return error;
}

size_t list_base_path(const char *name, struct name_rules rules, struct buffer *path)
{
    const bool is_relative = *name != '/' && !path_is_stdin(name);
    const size_t size = is_relative ? rules.directory.size : 0;
    path->size = 0;
    buffer_add(path, rules.directory.data, size);
    buffer_add_string(path, name);
    return size;
}

bool list_base_has(struct list_base *base, const char *name, struct name_rules rules)
{
    const size_t base_size = list_base_path(name, rules, &base->probe_path);
    const char *path = buffer_string(&base->probe_path);
    struct stat status;
    if (path_stat(AT_FDCWD, path, &status, 0) == 0)
        return !S_ISDIR(status.st_mode);
    char *found = NULL;
    const int error = name_match(&base->matcher, path, base_size, rules.any_case, &found);
    free(found);
    return error == 0 || error == ERROR_AMBIGUOUS;
}

void list_base_free(struct list_base *base)
{
    dir_index_free(&base->matcher.index);
    buffer_free(&base->probe_path);
    buffer_free(&base->way);
    free(base->real_directory);
    free(base->recorded_directory);
}
