/*
 * Serves a directory read-only, as a file server 2 ms away would: each look-up, open, listing and
 * read waits that long, and any number may wait at once.
 *
 *     slow-share DIRECTORY MOUNT
 */
#define FUSE_USE_VERSION 312
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fuse.h>
#include <stdio.h>
#include <unistd.h>

enum {
    ROUND_TRIP_MICROSECONDS = 2000
};

static int root;

static const char *after_round_trip(const char *path)
{
    usleep(ROUND_TRIP_MICROSECONDS);
    return path[1] ? path + 1 : ".";
}

static void *on_init(struct fuse_conn_info *connection, struct fuse_config *config)
{
    connection->max_background = connection->congestion_threshold = 256;
    config->use_ino = 1;
    config->entry_timeout = config->attr_timeout = 60;
    return NULL;
}

static int on_getattr(const char *path, struct stat *status, struct fuse_file_info *file)
{
    (void)file;
    return fstatat(root, after_round_trip(path), status, AT_SYMLINK_NOFOLLOW) ? -errno : 0;
}

static int on_open(const char *path, struct fuse_file_info *file)
{
    const int fd = openat(root, after_round_trip(path), O_RDONLY);
    file->fh = (uint64_t)fd;
    return fd < 0 ? -errno : 0;
}

static int on_read(const char *path, char *data, size_t size, off_t offset,
                   struct fuse_file_info *file)
{
    after_round_trip(path);
    const ssize_t count = pread((int)file->fh, data, size, offset);
    return count < 0 ? -errno : (int)count;
}

static int on_release(const char *path, struct fuse_file_info *file)
{
    (void)path;
    return close((int)file->fh);
}

/* With the attributes, as NFS and SMB give them. */
static int on_readdir(const char *path, void *out, fuse_fill_dir_t fill, off_t offset,
                      struct fuse_file_info *file, enum fuse_readdir_flags flags)
{
    (void)offset, (void)file, (void)flags;
    DIR *directory = fdopendir(openat(root, after_round_trip(path), O_RDONLY));
    if (!directory)
        return -errno;
    struct stat status;
    for (struct dirent *entry = readdir(directory); entry; entry = readdir(directory))
        if (fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            fill(out, entry->d_name, &status, 0, FUSE_FILL_DIR_PLUS);
    return closedir(directory);
}

int main(int argc, char **argv)
{
    root = argc == 3 ? open(argv[1], O_RDONLY | O_DIRECTORY) : -1;
    if (root < 0) {
        fputs("usage: slow-share DIRECTORY MOUNT\n", stderr);
        return 2;
    }
    const struct fuse_operations operations = {.init = on_init,
                                               .getattr = on_getattr,
                                               .open = on_open,
                                               .read = on_read,
                                               .release = on_release,
                                               .readdir = on_readdir};
    char options[] = "-oro,max_threads=256";
    char *arguments[] = {argv[0], argv[2], options, NULL};
    return fuse_main(3, arguments, &operations, NULL);
}
