#include "config.h"

#include "os/replacement.h"

#include "base/error.h"

#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,
    MOST_TRIES = 10, /* each means that another process has just replaced the file */
};

/* Not realpath, since the last link may lead to a file that is yet to be made. */
static int follow_links(struct buffer *path)
{
    char target[PATH_MAX];
    for (int links = 0; buffer_string(path); links++) {
        const ssize_t size = readlink(path->data, target, sizeof target - 1);
        if (size < 0 || links == MOST_LINKS)
            return size < 0 ? 0 : ELOOP;
        target[size] = '\0';
        path->size = path_directory_size(path->data);
        path_append(path, target);
    }
    return ENOMEM;
}

/* EAGAIN if the path no longer leads to this file. A system without locks is no error. */
static int lock(int fd, const char *path)
{
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return ERROR_LOCKED;
    struct stat locked;
    struct stat named;
    if (fstat(fd, &locked) != 0)
        return errno;
    if (!S_ISREG(locked.st_mode))
        return ERROR_NOT_REGULAR;
    const bool is_named =
        lstat(path, &named) == 0 && file_id_equal(file_id_of(&named), file_id_of(&locked));
    return is_named ? 0 : EAGAIN;
}

/* NFS locks only what is open for writing. After an error *fd is -1. */
static int open_locked(const char *path, int flags, mode_t mode, int *fd)
{
    flags |= O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    *fd = open(path, O_RDWR | flags, mode);
    if (*fd < 0 && errno == EACCES && !(flags & O_CREAT))
        *fd = open(path, O_RDONLY | flags);
    const int error = *fd < 0 ? errno : lock(*fd, path);
    if (error && *fd >= 0) {
        close(*fd);
        *fd = -1;
    }
    return error;
}

/* One that a killed process has left is removed first. */
int replacement_begin(struct replacement *replacement)
{
    const char *path = replacement->temporary.data;
    const mode_t mode = replacement->fd >= 0 ? 0600 : 0666;
    for (int tries = 0; replacement->temporary_fd < 0; tries++) {
        int error = open_locked(path, O_CREAT | O_EXCL, mode, &replacement->temporary_fd);
        int stale = -1;
        if (error == EEXIST)
            error = open_locked(path, 0, 0, &stale);
        else if (error == ENOENT)
            return error;
        if (stale >= 0) {
            error = unlink(path) == 0 ? 0 : errno;
            close(stale);
        }
        if ((error && error != EAGAIN && error != ENOENT) || tries == MOST_TRIES)
            return error ? error : ERROR_LOCKED;
    }
    return 0;
}

static void discard(struct replacement *replacement)
{
    if (replacement->temporary_fd < 0)
        return;
    unlink(replacement->temporary.data);
    close(replacement->temporary_fd);
    replacement->temporary_fd = -1;
}

int replacement_lock(struct replacement *replacement, const char *path)
{
    *replacement = (struct replacement){.fd = -1, .temporary_fd = -1};
    buffer_add_string(&replacement->path, path);
    int error = follow_links(&replacement->path);
    if (error)
        return error;
    path = replacement->path.data;
    const int size = (int)path_directory_size(path);
    buffer_printf(&replacement->directory, "%.*s.", size, path);
    buffer_printf(&replacement->temporary, "%.*s.%.200s.crcsum-new", size, path, path + size);
    if (replacement->directory.failed || replacement->temporary.failed)
        return ENOMEM;

    for (int tries = 0; tries < MOST_TRIES; tries++) {
        error = open_locked(path, 0, 0, &replacement->fd);
        if (error == ENOENT && *path) {
            error = replacement_begin(replacement);
            if (!error && access(path, F_OK) == 0) {
                discard(replacement);
                error = EAGAIN;
            }
        }
        if (error != EAGAIN)
            return error;
    }
    return ERROR_LOCKED;
}

/* Some file systems have no owners or modes, and cannot sync a directory. */
static int take_attributes(int fd, int old_fd)
{
    struct stat old;
    if (fstat(old_fd, &old) != 0)
        return errno;
    const bool has_group =
        fchown(fd, old.st_uid, old.st_gid) == 0 || fchown(fd, (uid_t)-1, old.st_gid) == 0;
    (void)has_group;
    return fchmod(fd, old.st_mode & 07777) == 0 || errno == EPERM || errno == ENOTSUP ? 0 : errno;
}

static int sync_directory(const char *path)
{
    const int fd = path_open(AT_FDCWD, path, O_DIRECTORY);
    const int error = fd < 0 || fsync(fd) != 0 ? errno : 0;
    if (fd >= 0)
        close(fd);
    return error == EINVAL || error == EACCES ? 0 : error;
}

int replacement_commit(struct replacement *replacement)
{
    const int fd = replacement->temporary_fd;
    int error = replacement->fd >= 0 ? take_attributes(fd, replacement->fd) : 0;
    if (!error &&
        (fsync(fd) != 0 || rename(replacement->temporary.data, replacement->path.data) != 0))
        error = errno;
    if (error)
        return error;
    if (replacement->fd >= 0)
        close(replacement->fd);
    replacement->fd = fd;
    replacement->temporary_fd = -1;
    return sync_directory(replacement->directory.data);
}

void replacement_free(struct replacement *replacement)
{
    discard(replacement);
    if (replacement->fd >= 0)
        close(replacement->fd);
    buffer_free(&replacement->path);
    buffer_free(&replacement->temporary);
    buffer_free(&replacement->directory);
}
