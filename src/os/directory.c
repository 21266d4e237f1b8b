/* Reads and sorts a directory's entries. */
#include "config.h"

#include "os/directory.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static int collect(struct directory *directory, DIR *stream, size_t most_bytes)
{
    struct buffer *text = &directory->text;
    for (bool has_room = true;;) {
        errno = 0;
        const struct dirent *entry = readdir(stream);
        if (!entry && errno != EINTR)
            return has_room ? errno : ENOMEM;
        if (!entry || strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        const size_t size = strlen(entry->d_name) + 1;
        has_room = has_room && text->size <= most_bytes && buffer_try_reserve(text, 1 + size);
        if (!has_room)
            continue;
        buffer_add_char(text, (char)entry->d_type);
        buffer_add(text, entry->d_name, size);
        directory->count++;
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int sort(struct directory *directory)
{
    directory->names = calloc(directory->count + 1, sizeof *directory->names);
    if (!directory->names)
        return ENOMEM;
    for (size_t i = 0, at = 1; i < directory->count; i++) {
        directory->names[i] = directory->text.data + at;
        at += strlen(directory->names[i]) + 2; /* its NUL, and the next name's type */
    }
    qsort(directory->names, directory->count, sizeof *directory->names, compare_names);
    return 0;
}

int directory_read(struct directory *directory, int base, const char *path, int flags,
                   size_t most_bytes)
{
    *directory = (struct directory){0};
    const int fd = path_open(base, path, O_DIRECTORY | flags);
    if (fd < 0)
        return errno;
    struct stat status;
    DIR *stream = fstat(fd, &status) == 0 ? fdopendir(fd) : NULL;
    if (!stream) {
        const int error = errno;
        close(fd);
        return error;
    }
    directory->id = file_id_of(&status);
    const int error = collect(directory, stream, most_bytes);
    closedir(stream);
    return error ? error : sort(directory);
}

bool directory_has(const struct directory *directory, const char *name)
{
    return directory->names && bsearch(&name, directory->names, directory->count,
                                       sizeof *directory->names, compare_names);
}

bool directory_is_empty(const char *path)
{
    static const char on_a_new_disk[] = "lost+found";
    struct directory directory;
    const bool is_empty =
        directory_read(&directory, AT_FDCWD, path, 0, sizeof on_a_new_disk) == 0 &&
        directory.count == (size_t)directory_has(&directory, on_a_new_disk);
    directory_free(&directory);
    return is_empty;
}

mode_t directory_type_of(const char *name)
{
    return (mode_t)DTTOIF((unsigned char)name[-1]);
}

static bool parent_has_another_device(int base, const char *path, struct file_id id)
{
    struct buffer above = {0};
    buffer_printf(&above, "%s/..", path);
    struct stat parent;
    const bool is_known = path_stat(base, above.data, &parent, 0) == 0;
    buffer_free(&above);
    return is_known && file_id_of(&parent).device != id.device;
}

bool directory_is_mount_point(int base, const char *path, struct file_id id,
                              const struct file_id *parent)
{
#if defined(STATX_ATTR_MOUNT_ROOT)
    struct statx status;
    if (statx(base, path, AT_STATX_DONT_SYNC, 0, &status) == 0 &&
        status.stx_attributes & STATX_ATTR_MOUNT_ROOT)
        return true;
#endif
    return parent ? parent->device != id.device : parent_has_another_device(base, path, id);
}

void directory_free(struct directory *directory)
{
    free(directory->names);
    buffer_free(&directory->text);
    *directory = (struct directory){0};
}
