/* Reads a list from an input, for --check, --update and the progress line alike. */
#ifndef VERIFY_LIST_SOURCE_H
#define VERIFY_LIST_SOURCE_H

#include "base/error.h"
#include "list/reader.h"
#include "read/input.h"
#include "tree/list_base.h"

struct list_source {
    struct input *input;
    struct list_options options;
    bool was_walked; /* then its names start from its own directory, whatever its layout */
    struct list_base base;
};

/* The input need not be open yet, if the list is a regular file. Free `base` afterwards. */
void list_source_init(struct list_source *source, const struct source *list, struct input *input,
                      struct list_options options);

/* One reading of a list. Set the first three members, and free `reader` afterwards. */
struct list_pass {
    void (*take)(void *context, const struct list_line *line); /* NULL: only find the layout */
    void *context;
    enum layout layout; /* LAYOUT_UNDECIDED, unless it is known */

    bool is_stopped; /* `take` may set this */
    struct reader reader;
};

/* Reads on to the end of the input, or to the first problem. */
struct problem list_read(struct list_source *source, struct list_pass *pass);

/* The entry may be NULL. */
struct name_rules list_rules_for(const struct list_source *source, enum layout layout,
                                 const struct entry *entry);

/* These two leave the input as it is, and pass over faults in the text: its check reports them. */

/* Undecided for a pipe. In an SFV even the tagged lines before its first own one are beside it. */
enum layout list_scan_layout(struct list_source *source);

/* Calls `take` with the path of each entry, until that returns false. Returns an error or 0. */
int list_scan_paths(struct list_source *source, bool (*take)(void *context, const char *path),
                    void *context);

#endif
