/* Replaces a file by writing a temporary one and renaming it. */
#include "config.h"

#include "os/replacement.h"

#include "base/error.h"
#include "base/sizes.h"
#include "lib/crcsum.h"
#include "os/descriptor.h"
#include "os/directory.h"
#include "os/file_system.h"
#include "os/working_file.h"

#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

enum {
    OLD_VERSION_NAMES = 10,
    FINGERPRINT_BLOCK_SIZE = 64 * 1024,
};

/* Not realpath, since the last link may lead to a file that is yet to be made. */
static int follow_links(struct buffer *path)
{
    char target[PATH_MAX];
    for (int links = 0;; links++) {
        const ssize_t size = readlink(buffer_string(path), target, sizeof target - 1);
        if (size < 0)
            return 0;
        if (links == MOST_LINKS)
            return ELOOP;
        target[size] = '\0';
        path->size = path_directory_size(path->data);
        path_append(path, target);
    }
}

static int find_paths(struct replacement *replacement, const char *name)
{
    *replacement = (struct replacement){.name = name, .lock_fd = -1, .fd = -1, .temporary_fd = -1};
    buffer_add_string(&replacement->path, name);
    const int error = *name ? follow_links(&replacement->path) : ENOENT;
    if (error)
        return error;
    const char *path = replacement->path.data;
    buffer_printf(&replacement->directory, "%.*s.", (int)path_directory_size(path), path);
    working_file_add_path(&replacement->lock, path, WORKING_LOCK);
    working_file_add_path(&replacement->cache, path, WORKING_CACHE);
    working_file_add_path(&replacement->old_version, path, WORKING_OLD_VERSION);
    buffer_printf(&replacement->old_version, "0");
    replacement->is_on_smb = file_system_at(replacement->directory.data) == FILE_SYSTEM_SMB;
    return 0;
}

static int take_fingerprint(int fd, struct fingerprint *fingerprint)
{
    char block[FINGERPRINT_BLOCK_SIZE];
    *fingerprint = (struct fingerprint){0};
    for (ssize_t count; (count = descriptor_read_at(fd, block, sizeof block, fingerprint->size));) {
        if (count < 0)
            return errno;
        fingerprint->crc = crcsum_crc32c(fingerprint->crc, block, (size_t)count);
        fingerprint->size += (size_t)count;
    }
    return 0;
}

static bool is_present(const char *path)
{
    struct stat status;
    return path_stat(AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

static enum working_kind temporary_kind(const struct replacement *replacement)
{
    return replacement->exists ? WORKING_NEXT_VERSION : WORKING_FIRST_VERSION;
}

/* The path is the file's own, or the one that it has been renamed to. */
static int check_unchanged(const struct replacement *replacement, const char *path)
{
    if (!replacement->exists)
        return is_present(path) ? ERROR_SUPERSEDED : 0;
    int fd = path_open(AT_FDCWD, path, O_NONBLOCK);
    if (fd < 0)
        return errno == ENOENT ? ERROR_SUPERSEDED : errno;
    struct fingerprint now;
    const int error = take_fingerprint(fd, &now);
    descriptor_close(&fd);
    if (error)
        return error;
    const struct fingerprint *before = &replacement->fingerprint;
    return now.size == before->size && now.crc == before->crc ? 0 : ERROR_SUPERSEDED;
}

/*
 * SMB cannot rename over a file that is open: Linux's client then deletes that file, and fails. But
 * it can rename one, so the old version steps aside first. That also makes the client read it from
 * the server again. Its name stays taken while any reader has it open, so there are several. The
 * next four functions are all that there is to this.
 */

static const char *old_version(struct replacement *replacement, int number)
{
    replacement->old_version.data[replacement->old_version.size - 1] = (char)('0' + number);
    return replacement->old_version.data;
}

static int rename_in_two_steps(struct replacement *replacement)
{
    const char *path = replacement->path.data;
    const char *aside = NULL;
    int error = EEXIST;
    for (int number = 0; error && error != ENOENT && number < OLD_VERSION_NAMES; number++) {
        aside = old_version(replacement, number);
        error = path_rename(path, aside);
        error = error == ENOENT && is_present(path) ? EBUSY : error;
    }
    if (error)
        return error == ENOENT ? ERROR_SUPERSEDED : error;
    error = check_unchanged(replacement, aside);
    if (!error)
        error = path_rename(replacement->temporary.data, path);
    if (error)
        path_rename(aside, path);
    else
        path_remove(aside);
    return error;
}

/* The latest one, or NULL. */
static const char *find_old_version(struct replacement *replacement)
{
    for (int number = OLD_VERSION_NAMES; number-- > 0;)
        if (is_present(old_version(replacement, number)))
            return replacement->old_version.data;
    return NULL;
}

/* After a kill between the two renames. The share's server may be the one that finds it so. */
static void recover_old_version(struct replacement *replacement)
{
    const char *path = replacement->path.data;
    const char *old = find_old_version(replacement);
    if (!old || (!is_present(path) && path_rename(old, path) != 0))
        return;
    for (int number = 0; number < OLD_VERSION_NAMES; number++)
        path_remove(old_version(replacement, number));
}

/*
 * Gives `take` the path of each temporary file of that kind that other updates have made, until it
 * returns true. The path then stays in `temporary`. Returns whether that has happened.
 */
static bool find_temporaries(struct replacement *replacement, enum working_kind kind,
                             bool (*take)(const char *path))
{
    struct buffer start = {0};
    working_file_add_path(&start, replacement->path.data, kind);
    const struct span folder = span_at(start.data, path_directory_size(start.data));
    struct directory directory;
    const int error =
        directory_read(&directory, AT_FDCWD, replacement->directory.data, 0, SIZE_MAX);
    if (error == ENOMEM)
        out_of_memory();
    bool is_found = false;
    for (size_t i = 0; !error && !is_found && i < directory.count; i++) {
        buffer_set(&replacement->temporary, folder);
        buffer_printf(&replacement->temporary, "%s", directory.names[i]);
        is_found = strncmp(replacement->temporary.data, start.data, start.size) == 0 &&
                   working_file_has_name(directory.names[i]) && take(replacement->temporary.data);
    }
    directory_free(&directory);
    buffer_free(&start);
    return is_found;
}

static bool has_data(const char *path)
{
    struct stat status;
    return path_stat(AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) != 0 ? !path_is_absent(errno)
                                                                        : status.st_size > 0;
}

static bool remove_and_go_on(const char *path)
{
    path_remove(path);
    return false;
}

/* For a file that is missing or empty: ERROR_STRANDED if a working file has its data. */
static int check_not_stranded(struct replacement *replacement)
{
    const char *old = find_old_version(replacement);
    if (old && has_data(old))
        replacement->survivor = old;
    else if (find_temporaries(replacement, WORKING_NEXT_VERSION, has_data))
        replacement->survivor = replacement->temporary.data;
    return replacement->survivor ? ERROR_STRANDED : 0;
}

static int open_file(struct replacement *replacement)
{
    replacement->fd = path_open(AT_FDCWD, replacement->path.data, O_NONBLOCK);
    replacement->exists = replacement->fd >= 0;
    struct stat status;
    if (!replacement->exists)
        return errno == ENOENT && stat(replacement->directory.data, &status) == 0
                   ? check_not_stranded(replacement)
                   : errno;
    if (fstat(replacement->fd, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return ERROR_NOT_REGULAR;
    return status.st_size > 0 ? 0 : check_not_stranded(replacement);
}

int replacement_open_read_only(struct replacement *replacement, const char *name)
{
    const int error = find_paths(replacement, name);
    return error ? error : open_file(replacement);
}

/* A file that needs no change needs no lock, so only replacement_begin fails for lack of one. */
int replacement_lock(struct replacement *replacement, const char *name)
{
    int error = find_paths(replacement, name);
    if (error)
        return error;
    bool was_taken_over = false;
    replacement->lock_error =
        working_file_lock(replacement->lock.data, &replacement->lock_fd, &was_taken_over);
    if (replacement->lock_error == ERROR_LOCKED)
        return ERROR_LOCKED;
    if (!replacement->lock_error)
        recover_old_version(replacement);
    error = open_file(replacement);
    if (error)
        return error;
    /* If the lock's holder is alive after all, it then has nothing to rename over this one's list.
     */
    if (!replacement->lock_error && was_taken_over) {
        find_temporaries(replacement, WORKING_FIRST_VERSION, remove_and_go_on);
        find_temporaries(replacement, WORKING_NEXT_VERSION, remove_and_go_on);
    }
    return replacement->exists ? take_fingerprint(replacement->fd, &replacement->fingerprint)
                               : replacement->lock_error;
}

int replacement_begin(struct replacement *replacement)
{
    if (replacement->lock_error)
        return replacement->lock_error;
    replacement->temporary.size = 0;
    working_file_add_path(&replacement->temporary, replacement->path.data,
                          temporary_kind(replacement));
    working_file_make_unique(&replacement->temporary);
    return working_file_create(temporary_kind(replacement), replacement->temporary.data,
                               replacement->exists ? 0600 : 0666, &replacement->temporary_fd);
}

int replacement_write(struct replacement *replacement, struct span bytes)
{
    return descriptor_write(replacement->temporary_fd, bytes.data, bytes.size);
}

static int copy_permissions(struct replacement *replacement)
{
    int fd = path_open(AT_FDCWD, replacement->path.data, O_NONBLOCK);
    if (fd < 0)
        return errno == ENOENT ? ERROR_SUPERSEDED : errno;
    const int error = permissions_copy(fd, replacement->temporary_fd, &replacement->losses);
    descriptor_close(&fd);
    return error;
}

static int rename_into_place(struct replacement *replacement)
{
    if (replacement->is_on_smb && replacement->exists)
        return rename_in_two_steps(replacement);
    const char *path = replacement->path.data;
    int error = check_unchanged(replacement, path);
    if (!error)
        error = path_rename(replacement->temporary.data, path);
    return error == EBUSY && is_present(path) ? ERROR_BUSY : error;
}

/*
 * Both versions are closed before the rename. A cloud drive uploads the new one only then, a share
 * that is not known to be one would delete the old, and WSL loses a descriptor's renamed file.
 */
int replacement_commit(struct replacement *replacement)
{
    descriptor_close(&replacement->fd);
    int error = replacement->exists ? copy_permissions(replacement) : 0;
    if (!error)
        error = descriptor_sync(replacement->temporary_fd);
    if (!error)
        error = working_file_check_path(replacement->temporary_fd, replacement->temporary.data);
    if (error)
        return error == EAGAIN ? ERROR_SUPERSEDED : error;

    working_files_hold();
    error = descriptor_close(&replacement->temporary_fd);
    if (!error) {
        error = rename_into_place(replacement);
        if (error == ENOENT && !is_present(replacement->temporary.data))
            error = ERROR_SUPERSEDED;
        if (error && error != ERROR_SUPERSEDED && replacement->exists &&
            !is_present(replacement->path.data))
            replacement->survivor = replacement->temporary.data;
    }
    if (!error || replacement->survivor)
        working_file_spare(temporary_kind(replacement));
    working_files_release();
    return error;
}

/* It is not synced, since a cache that a crash has damaged is only ignored. */
int replacement_keep_as_cache(struct replacement *replacement, int error)
{
    working_files_hold();
    if (!error)
        error = descriptor_close(&replacement->temporary_fd);
    if (!error)
        error = path_rename(replacement->temporary.data, replacement->cache.data);
    working_files_release();
    working_file_close(temporary_kind(replacement), &replacement->temporary_fd);
    return error;
}

void replacement_remove_cache(const struct replacement *replacement)
{
    if (!replacement->lock_error && is_present(replacement->cache.data))
        path_remove(replacement->cache.data);
}

/* Some file systems cannot sync a directory. */
int replacement_sync(const struct replacement *replacement)
{
    int fd = path_open(AT_FDCWD, replacement->directory.data, O_DIRECTORY);
    const int error = fd < 0 ? errno : descriptor_sync(fd);
    descriptor_close(&fd);
    return error == EINVAL || error == EACCES ? 0 : error;
}

/* The file system may ignore case. */
bool replacement_owns(const struct replacement *replacement, const char *path)
{
    const char *const own_paths[] = {replacement->name, replacement->path.data};
    const char *name = path + path_directory_size(path);
    for (size_t i = 0; i < COUNT_OF(own_paths); i++) {
        const char *own = own_paths[i];
        struct stat theirs;
        struct stat ours;
        if (strcasecmp(name, own + path_directory_size(own)) == 0 &&
            path_stat(AT_FDCWD, path, &theirs, AT_SYMLINK_NOFOLLOW) == 0 &&
            path_stat(AT_FDCWD, own, &ours, AT_SYMLINK_NOFOLLOW) == 0 &&
            file_id_equal(file_id_of(&ours), file_id_of(&theirs)))
            return true;
    }
    return working_file_has_name(name);
}

void replacement_free(struct replacement *replacement)
{
    working_file_close(temporary_kind(replacement), &replacement->temporary_fd);
    descriptor_close(&replacement->fd);
    working_file_close(WORKING_LOCK, &replacement->lock_fd);
    buffer_free(&replacement->path);
    buffer_free(&replacement->directory);
    buffer_free(&replacement->lock);
    buffer_free(&replacement->cache);
    buffer_free(&replacement->temporary);
    buffer_free(&replacement->old_version);
}
