/* Matches the globs of --exclude. */
#include "config.h"

#include "tree/exclude.h"

#include "os/path.h"

#include <fnmatch.h>

static bool matches_whole(const char *glob, const char *path)
{
    return fnmatch(glob, path, FNM_PATHNAME) == 0;
}

static size_t count_slashes(const char *text)
{
    size_t slashes = 0;
    for (; (text = strchr(text, '/')); text++)
        slashes++;
    return slashes;
}

/* No wildcard matches a slash, so the end that can match has as many slashes as the glob. */
static const char *end_for(const char *glob, const char *path)
{
    size_t slashes = count_slashes(glob);
    const char *end = path + strlen(path);
    for (; end > path; end--)
        if (end[-1] == '/' && slashes-- == 0)
            break;
    return end;
}

void exclude_add_start(struct table *starts, const char *path)
{
    const struct span start = path_trimmed(path_without_dots(path));
    table_add(starts, start.data, start.size, 0);
}

/* Whether the end of the path follows one of the starts, or nothing. */
static bool follows_a_start(const struct excludes *excludes, const char *path, const char *end)
{
    path = path_without_dots(path);
    if (end <= path)
        return true;
    while (end > path + 1 && end[-1] == '/')
        end--;
    return excludes->starts && table_find(excludes->starts, path, (size_t)(end - path));
}

static bool matches_a_glob(const struct excludes *excludes, const char *path, size_t subpath_size)
{
    for (size_t i = 0; i < excludes->globs.count; i++) {
        const char *glob = path_without_dots(excludes->globs.each[i]);
        const bool is_anchored = glob != excludes->globs.each[i];
        const char *end = end_for(glob, is_anchored ? path_without_dots(path) : path);
        if (matches_whole(glob, end) &&
            (!is_anchored || strlen(end) == subpath_size || follows_a_start(excludes, path, end)))
            return true;
    }
    return false;
}

static bool matches_as_recorded(const struct excludes *excludes, const char *path)
{
    const struct span walked = path_trimmed(excludes->walked);
    if (!path_is_within(span_of(path), walked))
        return false;
    const char *rest = path + walked.size + strspn(path + walked.size, "/");
    struct buffer seen = {0};
    path_append(&seen, excludes->seen_as);
    path_append(&seen, rest);
    const bool matches = *rest && matches_a_glob(excludes, buffer_string(&seen), 0);
    buffer_free(&seen);
    return matches;
}

bool exclude_matches(const struct excludes *excludes, const char *path, size_t subpath_size)
{
    for (; excludes; excludes = excludes->next)
        if (excludes->walked ? matches_as_recorded(excludes, path)
                             : matches_a_glob(excludes, path, subpath_size))
            return true;
    return false;
}

bool exclude_covers(const struct excludes *excludes, char *path, size_t subpath_size)
{
    bool excluded = subpath_size > 0 && exclude_matches(excludes, path, subpath_size);
    char *const subpath = path + strlen(path) - subpath_size;
    for (char *slash = subpath; !excluded && (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        excluded = exclude_matches(excludes, path, (size_t)(slash - subpath));
        *slash = '/';
    }
    return excluded;
}

/* The glob must start with the operand, so it is cut to the operand's depth and then compared. */
bool exclude_reaches_below(const char *glob, const char *operand)
{
    struct buffer directory = {0};
    struct buffer start = {0};
    path_append(&directory, operand);
    path_append(&directory, "");
    buffer_set(&start, span_of(glob));
    while (count_slashes(start.data) > count_slashes(buffer_string(&directory)))
        *strrchr(start.data, '/') = '\0';
    start.data[path_directory_size(start.data)] = '\0';
    const bool reaches = matches_whole(start.data, directory.data);
    buffer_free(&directory);
    buffer_free(&start);
    return reaches;
}

void exclude_add_literal(struct buffer *glob, const char *text)
{
    for (; *text; text++) {
        if (strchr("\\*?[", *text))
            buffer_add_char(glob, '\\');
        buffer_add_char(glob, *text);
    }
}
