/* Opens paths that are too long for the kernel, and compares and joins paths. */
#include "config.h"

#include "os/path.h"

#include "base/sizes.h"
#include "os/descriptor.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Flags to open a directory only as the start of other paths, which needs no right to read it. */
#if defined(O_PATH)
#define PATH_SEARCH (O_PATH | O_DIRECTORY)
#else
#define PATH_SEARCH (O_RDONLY | O_DIRECTORY)
#endif

enum {
    DEEP_PATH = 512 /* bytes; more than two names of the greatest length */
};

/* In place of a `status` to fill in, this selects openat rather than fstatat. */
#define JUST_OPEN NULL

static int open_or_stat(int directory, const char *path, int flags, struct stat *status)
{
    int result;
    RETRY_AFTER_EINTR(result, status ? fstatat(directory, path, status, flags)
                                     : openat(directory, path, O_RDONLY | O_NOCTTY | flags));
    return result;
}

/* The length of the longest prefix of under `limit` bytes that ends in '/' before a name, or 0. */
static size_t leading_directories(const char *path, size_t limit)
{
    size_t length = strnlen(path, limit - 1);
    while (length > 0 && (path[length - 1] != '/' || path[length] == '/' || !path[length]))
        length--;
    return length;
}

/* Opens as much of the path's directories as the kernel takes at once, and moves *path past it. */
static int descend(int directory, const char **path)
{
    char prefix[PATH_MAX];
    for (size_t length = leading_directories(*path, sizeof prefix); length > 0;
         length = leading_directories(*path, length)) {
        memcpy(prefix, *path, length);
        prefix[length] = '\0';
        const int next = open_or_stat(directory, prefix, PATH_SEARCH, JUST_OPEN);
        if (next >= 0 || errno != ELOOP) {
            *path += length;
            return next;
        }
    }
    return -1;
}

static int open_or_stat_in_stages(int start, const char *path, int flags, struct stat *status)
{
    int directory = start;
    for (;;) {
        const int result = open_or_stat(directory, path, flags, status);
        const bool too_far = result < 0 && (errno == ENAMETOOLONG || errno == ELOOP);
        const int next = too_far ? descend(directory, &path) : -1;
        if (directory != start) {
            const int error = errno;
            close(directory);
            errno = error;
        }
        if (next < 0)
            return result;
        directory = next;
    }
}

int path_open(int directory, const char *path, int flags)
{
    return open_or_stat_in_stages(directory, path, flags, JUST_OPEN);
}

int path_stat(int directory, const char *path, struct stat *status, int flags)
{
    return open_or_stat_in_stages(directory, path, flags, status);
}

int path_remove(const char *path)
{
    int result;
    RETRY_AFTER_EINTR(result, unlink(path));
    return result == 0 ? 0 : errno;
}

/* A server may have done the rename that was interrupted, and then finds nothing to do again. */
int path_rename(const char *from, const char *to)
{
    for (bool was_interrupted = false; rename(from, to) != 0; was_interrupted = true)
        if (errno != EINTR)
            return errno == ENOENT && was_interrupted && access(to, F_OK) == 0 ? 0 : errno;
    return 0;
}

bool path_may_lead_out(const char *path)
{
    for (const char *dots = path; (dots = strstr(dots, "..")); dots++)
        if ((dots == path || dots[-1] == '/') && (dots[2] == '/' || !dots[2]))
            return true;
    return *path == '/';
}

struct span path_top(const char *path)
{
    size_t end = 0;
    for (bool is_dots = true; is_dots && path[end];) {
        end += strspn(path + end, "/");
        is_dots = path_starts_with_dots(path + end);
        end += strcspn(path + end, "/");
    }
    return span_at(path, end);
}

bool path_is_link(const char *path)
{
    struct stat status;
    return path_stat(AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode);
}

bool path_is_within(struct span path, struct span directory)
{
    const size_t size = directory.size;
    if (size > path.size || memcmp(path.data, directory.data, size) != 0)
        return false;
    return size == 0 || size == path.size || path.data[size] == '/' ||
           directory.data[size - 1] == '/';
}

int path_compare(struct span a, struct span b)
{
    const size_t size = (size_t)smaller(a.size, b.size);
    size_t i = 0;
    while (i < size && a.data[i] == b.data[i])
        i++;
    if (i == size)
        return (a.size > b.size) - (a.size < b.size);
    const int first = a.data[i] == '/' ? 0 : (uint8_t)a.data[i];
    const int second = b.data[i] == '/' ? 0 : (uint8_t)b.data[i];
    return first - second;
}

char *path_resolve(const char *path)
{
    char *resolved = realpath(path, NULL);
    if (!resolved && errno == ENOMEM)
        out_of_memory();
    return resolved;
}

char *path_resolve_directory(const char *path)
{
    char prefix[PATH_MAX];
    for (size_t length = leading_directories(path, sizeof prefix); length > 0;
         length = leading_directories(path, length)) {
        memcpy(prefix, path, length);
        prefix[length] = '\0';
        char *resolved = path_resolve(prefix);
        if (resolved)
            return resolved;
    }
    return path_resolve(".");
}

/* Takes one step from a real path. If that is to a link, it stays, and the target goes before
 * `rest`. */
static void resolve_name(struct buffer *real, struct span name, struct buffer *rest, int *links)
{
    const size_t size = real->size;
    if (spans_equal(name, span_of("..")))
        real->size = path_parent(buffer_span(real)).size;
    if (name.size == 0 || path_starts_with_dots(name.data))
        return;
    buffer_printf(real, "/%s", name.data);
    char target[PATH_MAX];
    const ssize_t target_size = readlink(real->data, target, sizeof target);
    if (target_size <= 0 || ++*links > MOST_LINKS)
        return;
    real->size = *target == '/' ? 0 : size;
    struct buffer whole = {0};
    buffer_printf(&whole, "%.*s/%s", (int)target_size, target, buffer_string(rest));
    buffer_free(rest);
    *rest = whole;
}

char *path_resolve_absent(const char *path)
{
    char *resolved = path_resolve(path);
    if (resolved)
        return resolved;
    char *here = *path == '/' ? NULL : path_resolve(".");
    struct buffer real = {0};
    struct buffer rest = {0};
    struct buffer name = {0};
    buffer_set(&real, span_of(here && strcmp(here, "/") != 0 ? here : ""));
    buffer_set(&rest, span_of(path));
    for (int links = 0; rest.size > 0;) {
        buffer_set(&name, span_at(rest.data, strcspn(buffer_string(&rest), "/")));
        buffer_consume(&rest, (size_t)smaller(name.size + 1, rest.size));
        resolve_name(&real, buffer_span(&name), &rest, &links);
    }
    free(here);
    buffer_free(&rest);
    buffer_free(&name);
    return real.size > 0 ? buffer_string(&real) : buffer_set(&real, span_of("/"));
}

const char *path_below(const char *directory, const char *path)
{
    struct buffer start = {0};
    const char *rest = NULL;
    for (const char *end = path; *path == '/' && *end && !rest;) {
        end += 1 + strcspn(end + 1, "/");
        char *real = path_resolve(buffer_set(&start, span_at(path, (size_t)(end - path))));
        if (real && strcmp(real, directory) == 0)
            rest = end + strspn(end, "/");
        free(real);
    }
    buffer_free(&start);
    return rest;
}

bool path_find_id(const char *path, struct file_id *id)
{
    struct stat status;
    if (path_stat(AT_FDCWD, path, &status, 0) != 0)
        return false;
    *id = file_id_of(&status);
    return true;
}

bool path_leads_to(const char *path, struct file_id id)
{
    struct file_id found;
    return path_find_id(path, &found) && file_id_equal(found, id);
}

const char *path_relative(const char *from, const char *to, struct buffer *way)
{
    way->size = 0;
    size_t common = strcmp(from, "/") == 0 ? 0 : strlen(from);
    while (common > 0 && !path_is_within(span_of(to), span_at(from, common))) {
        while (--common > 0 && from[common] != '/')
            continue;
        path_append(way, "..");
    }
    const char *rest = to + common + (to[common] == '/');
    if (*rest || way->size == 0)
        path_append(way, *rest ? rest : ".");
    return buffer_string(way);
}

struct span path_trimmed(const char *path)
{
    size_t size = strlen(path);
    while (size > 1 && path[size - 1] == '/')
        size--;
    return span_at(path, size);
}

char *path_cut_name(char *path)
{
    const size_t size = path_directory_size(path);
    path[size > 1 ? size - 1 : size] = '\0';
    return path;
}

void path_append(struct buffer *path, const char *name)
{
    if (*name == '/')
        path->size = 0;
    if (path->size > 0 && path->data[path->size - 1] != '/')
        buffer_add_char(path, '/');
    buffer_add_string(path, name);
}

static void close_cached(struct dirfd_cache *cache)
{
    if (cache->open)
        close(cache->fd);
    cache->open = false;
    cache->directory.size = 0;
}

/* Opens the first `size` bytes of the path: from the cached directory, if that lies on the way. */
static void open_cached(struct dirfd_cache *cache, const char *path, size_t size)
{
    const size_t known = cache->directory.size;
    const bool on_the_way =
        cache->open && known < size && memcmp(path, cache->directory.data, known) == 0;
    const char *directory = buffer_set(&cache->directory, span_at(path, size));
    const int start = on_the_way ? cache->fd : AT_FDCWD;
    const size_t skipped = on_the_way ? known : 0;
    const int fd = path_open(start, directory + skipped, PATH_SEARCH);
    if (cache->open)
        close(cache->fd);
    cache->fd = fd;
    cache->open = fd >= 0;
}

/*
 * For a deep path it keeps an ancestor that changes only every DEEP_PATH bytes, so that the cost
 * of a step up or down a tree does not grow with the depth.
 */
int dirfd_cache_get(struct dirfd_cache *cache, const char **path)
{
    size_t size = path_directory_size(*path);
    const bool is_deep = size >= DEEP_PATH;
    if (is_deep)
        size = leading_directories(*path, size / DEEP_PATH * DEEP_PATH);
    if (size == 0 || !(*path)[size] || (cache->only_if_deep && !is_deep)) {
        close_cached(cache);
        return AT_FDCWD;
    }
    const bool is_same =
        size == cache->directory.size && memcmp(*path, cache->directory.data, size) == 0;
    if (!is_same && !is_deep) {
        /* Opening a shallow directory pays only from the second path in it. */
        close_cached(cache);
        buffer_add(&cache->directory, *path, size);
    } else if (!is_same || !cache->open) {
        open_cached(cache, *path, size);
    }
    if (!cache->open)
        return AT_FDCWD;
    *path += size;
    return cache->fd;
}

void dirfd_cache_free(struct dirfd_cache *cache)
{
    close_cached(cache);
    buffer_free(&cache->directory);
}
