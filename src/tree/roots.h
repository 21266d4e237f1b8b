/*
 * The paths of --update, --only or --audit, and which of them a name lies under, in any spelling.
 */
#ifndef TREE_ROOTS_H
#define TREE_ROOTS_H

#include "base/arena.h"
#include "base/table.h"
#include "os/path.h"
#include "tree/normal_name.h"

struct root {
    char *path; /* as given, with a '/' after a directory's */
    char *real; /* absolute, and without links where it exists */
    int error;  /* of its stat */
    bool is_directory;
    struct file_id id; /* zeros unless it is the only name of its file, apart from case */
    bool has_entries;
    bool is_idle; /* then a name that a link leads to another root belongs to that one */
    void *data;   /* the owner's */
};

/* One absolute path of a directory, and where it lies among the roots. */
struct located_directory {
    bool is_known;
    struct buffer path; /* then a name is put after `size` */
    size_t size;
    struct root *root; /* or NULL */
    size_t root_size;  /* this much of the path is the root's */
    bool holds_a_root;
};

/* All zeros is an empty set. */
struct roots {
    struct root *each;
    size_t count;
    char *working_directory, *base; /* the list's names start from the base */
    bool respells_absent_names;     /* a name that does not exist may have any case or accents */

    /* A key is an absolute path in normal form, so all its spellings share it. */
    struct table by_key;
    size_t longest_key;
    struct arena spellings;
    struct normaliser normaliser;
    struct buffer key;

    /* Most names in a list are in the directory of the one before. */
    struct {
        struct buffer directory; /* as the name has it */
        struct located_directory as_written, as_resolved;
    } cache;
};

/* Returns an error or 0. The base is relative to the working directory. */
int roots_start(struct roots *roots, const char *base);

/* The path's root, which may have been there already. It lasts until the next call. */
struct root *roots_add(struct roots *roots, const char *path);

/*
 * The root that a listed name lies under, the innermost if there are several, or NULL. The subpath
 * is the rest of the path, and lasts until the next call.
 */
struct root *roots_locate(struct roots *roots, const char *name, const char **subpath);

/* The innermost other root that this one lies under, or NULL. */
struct root *roots_above(struct roots *roots, const struct root *root);

/* Puts a root's path or name, and a subpath, in the buffer. Returns that. */
char *root_join(struct span start, struct span subpath, struct buffer *path);

/* From the working directory. */
static inline char *root_path_to(const struct root *root, struct span subpath, struct buffer *path)
{
    return root_join(span_of(root->path), subpath, path);
}

void roots_free(struct roots *roots);

#endif
