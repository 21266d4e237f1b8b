/* A list as a source of paths. One that is a regular file can be read ahead of its checking. */
#ifndef VERIFY_LIST_SCAN_H
#define VERIFY_LIST_SCAN_H

#include "list/reader.h"
#include "read/input.h"
#include "tree/list_base.h"

/* Set the members before the base, and start that. */
struct list_source {
    const struct input *input;
    const struct crc_model *model; /* of untagged lines, or NULL */
    bool ends_in_nul;
    bool was_walked; /* then its names start from its own directory, whatever its layout */
    bool little_endian;
    struct list_base base;
};

/* The entry may be NULL. */
struct name_rules list_rules_for(const struct list_source *source, enum layout layout,
                                 const struct entry *entry);

/* Starts a reader that asks the disk which files exist. */
void list_start_reader(struct list_source *source, struct reader *reader,
                       void (*line)(void *context, const struct list_line *line), void *context);

/* These two leave the input as it is, and pass over faults in the text: its check reports them. */

/* Undecided for a pipe. In an SFV even the tagged lines before its first own one are beside it. */
enum layout list_scan_layout(struct list_source *source);

/* Calls `take` with the path of each entry, until that returns false. Returns an error or 0. */
int list_scan_paths(struct list_source *source, bool (*take)(void *context, const char *path),
                    void *context);

#endif
