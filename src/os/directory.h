/* A directory's entries, read at once so that no descriptor stays open. */
#ifndef OS_DIRECTORY_H
#define OS_DIRECTORY_H

#include "base/buffer.h"

#include <sys/types.h>

struct directory {
    dev_t device;
    ino_t inode;
    const char **names; /* in byte order, without . and .. */
    size_t count;
    struct buffer text; /* each name, after a byte for its type */
};

/* Returns 0 or an errno value. Free the directory in either case. */
int directory_read(struct directory *directory, int base, const char *path, int flags);

void directory_free(struct directory *directory);

/* DT_REG and so on, for one of the names. It may be DT_UNKNOWN. */
static inline int directory_type_of(const char *name)
{
    return name[-1];
}

#endif
