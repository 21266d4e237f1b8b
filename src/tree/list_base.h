/*
 * The directory that a list's names start from: the one that it records, its own, or the working
 * directory. None falls back on another: that could verify the originals in place of an empty
 * backup.
 */
#ifndef TREE_LIST_BASE_H
#define TREE_LIST_BASE_H

#include "tree/name_match.h"

struct list_base {
    const char *list_name;
    bool is_named_file;        /* else its name says nothing of where it lies */
    struct span own_directory; /* the start of the list's name; empty if that shows none */
    /* These two are absolute and without links, once list_base_find_recorded has found them. */
    char *real_directory, *recorded_directory;
    struct buffer way; /* to that from the working directory, as name_rules has it */
    struct name_matcher matcher;
    struct buffer probe_path;
};

/* How a list's names are to be understood. */
struct name_rules {
    struct span directory; /* with its slash; empty for the working directory */
    bool any_case;
};

void list_base_start(struct list_base *base, const char *list_name, bool is_stream);

/* Finds the directory that the list records. Returns an error or 0. */
int list_base_find_recorded(struct list_base *base, const char *directory);

/* Sets the path of a listed name, and returns the size of the directory put before the name. */
size_t list_base_path(const char *name, struct name_rules rules, struct buffer *path);

/* Whether the name, in any spelling that the rules allow, is a file's. */
bool list_base_has(struct list_base *base, const char *name, struct name_rules rules);

void list_base_free(struct list_base *base);

#endif
