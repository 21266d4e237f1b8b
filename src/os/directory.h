/* A directory's entries, read at once so that no descriptor stays open. */
#ifndef OS_DIRECTORY_H
#define OS_DIRECTORY_H

#include "os/path.h"

struct directory {
    struct file_id id;
    const char **names; /* in byte order, without . and .. */
    size_t count;
    struct buffer text; /* each name, after a byte for its type */
};

/*
 * Returns 0 or an errno value. It serves read-ahead, so a lack of memory does not end the run: that
 * is ENOMEM, as are names that take more than `most_bytes`. They are then still read into the
 * system's cache. Free the directory in either case.
 */
int directory_read(struct directory *directory, int base, const char *path, int flags,
                   size_t most_bytes);

void directory_free(struct directory *directory);

bool directory_has(const struct directory *directory, const char *name);

/* The lost+found of a new disk does not count. False if it cannot be read. */
bool directory_is_empty(const char *path);

/* S_IFREG, S_IFDIR and so on, for one of the names. 0 if the file system does not say. */
mode_t directory_type_of(const char *name);

/*
 * Whether the directory is the root of a mount, or has another device than its parent, as a btrfs
 * subvolume does. The parent's id may be NULL if it is not known.
 */
bool directory_is_mount_point(int base, const char *path, struct file_id id,
                              const struct file_id *parent);

#endif
