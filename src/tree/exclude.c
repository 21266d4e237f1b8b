#include "config.h"

#include "tree/exclude.h"

#include <fnmatch.h>

/* No wildcard matches a slash, so the end that can match has as many slashes as the glob. */
static bool matches(const char *glob, const char *path)
{
    size_t slashes = 0;
    for (const char *slash = glob; (slash = strchr(slash, '/')); slash++)
        slashes++;
    const char *end = path + strlen(path);
    while (end > path && (end[-1] != '/' || slashes-- > 0))
        end--;
    return fnmatch(glob, end, FNM_PATHNAME) == 0;
}

bool exclude_matches(const struct string_list *globs, const char *path)
{
    for (size_t i = 0; i < globs->count; i++)
        if (matches(globs->each[i], path))
            return true;
    return false;
}

bool exclude_covers(const struct string_list *globs, char *path, size_t subpath_size)
{
    bool excluded = subpath_size > 0 && exclude_matches(globs, path);
    char *slash = path + strlen(path) - subpath_size;
    for (; !excluded && (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        excluded = exclude_matches(globs, path);
        *slash = '/';
    }
    return excluded;
}
