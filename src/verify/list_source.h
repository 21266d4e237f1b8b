/* Reads a list from an input, for --check, --update and the progress line alike. */
#ifndef VERIFY_LIST_SOURCE_H
#define VERIFY_LIST_SOURCE_H

#include "base/error.h"
#include "list/reader/reader.h"
#include "read/input.h"
#include "tree/list_base.h"
#include "verify/spellings.h"

struct list_source {
    struct input *input;
    struct list_options options;
    bool was_walked; /* then its names start from its own directory, unless it records one */
    struct list_base base;

    /* From list_survey. */
    enum layout layout;
    enum radix radix;
    uint64_t format; /* the latest that a header names, or 0 */
    bool is_plain;
    struct record record;
    bool records_directory; /* this stays if the record is taken over */
    int directory_error;    /* why the recorded directory was not found, or 0 */

    struct spellings spellings; /* see list_gather_names */
};

/* The input need not be open yet, if the list is a regular file. */
void list_source_init(struct list_source *source, const struct source *list, struct input *input,
                      struct list_options options);

void list_source_free(struct list_source *source);

static inline bool list_can_rescan(const struct list_source *source)
{
    return S_ISREG(source->input->status.st_mode);
}

/*
 * Call it first. It finds the layout and the record ahead of the reading, since those decide where
 * even the first name leads. It leaves the input as it is, and a pipe alone. Returns an error or 0.
 */
int list_survey(struct list_source *source);

/* A pipe has no survey, so its headers and notes must be given to this as they pass. */
void list_take_header_or_note(struct list_source *source, const struct list_line *line);

/* Whether the list's record says where its files are. Under -C the working directory does. */
bool list_is_bound(const struct list_source *source);

struct list_result {
    struct problem problem; /* what ended the reading early, if anything did */
    struct list_summary summary;
};

/* Reads on to the end of the input. */
struct list_result list_read(struct list_source *source, list_line_fn *take, void *context);

/* The entry may be NULL. */
struct name_rules list_rules_for(const struct list_source *source, enum layout layout,
                                 const struct entry *entry);

/* Whether its names start from another directory than the working one. */
static inline bool list_starts_elsewhere(const struct list_source *source)
{
    return list_rules_for(source, source->layout, NULL).directory.size > 0;
}

/*
 * Puts the paths of all entries in `spellings`, once they are needed. Those of a pipe must be added
 * as they pass. Returns an error or 0.
 */
int list_gather_names(struct list_source *source);

/*
 * Whether no file has the listed name, but one has it without its first or last word. That word may
 * be a column of a layout that is not known here, unless the file has an entry of its own.
 */
bool list_name_has_column(struct list_source *source, const char *name, struct name_rules rules);

/* What follows the last slash, or the last backslash of a list from Windows. */
struct span listed_base_name(struct span name);

/* The last part of a listed path, if a file without an entry has just that name; else NULL. */
const char *list_find_base_name(struct list_source *source, const char *name,
                                struct name_rules rules);

/*
 * Calls `take` with each entry's path and listed name, until that returns false. It leaves the
 * input as it is, and passes over faults in the text. Returns an error or 0.
 */
typedef bool list_path_fn(void *context, const char *path, const char *name);
int list_scan_paths(struct list_source *source, list_path_fn *take, void *context);

#endif
