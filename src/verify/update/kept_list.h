/* A list that --update keeps, held in memory: read, changed an entry at a time, and written. */
#ifndef VERIFY_UPDATE_KEPT_LIST_H
#define VERIFY_UPDATE_KEPT_LIST_H

#include "list/format.h"
#include "tree/roots.h"
#include "verify/list_scan.h"

enum entry_state {
    ENTRY_KEPT,   /* as it is, and with nothing to say of it */
    ENTRY_UNSEEN, /* under a root, and its file has not been met yet */
    ENTRY_ADDED,
    ENTRY_UPDATED,
    ENTRY_VANISHED,
    ENTRY_EXCLUDED,
    ENTRY_WITHHELD, /* a new file that may be the corrupt copy of an old one */
};

/* It holds only the line, to save memory. kept_list_parse gives the rest. */
struct kept_entry {
    char *line;                    /* `text`, or from malloc */
    char *comments;                /* the lines before it, each with its end, or NULL */
    struct span key;               /* its path below its root */
    const struct crc_model *model; /* its tag's, or NULL */
    struct stamp stamp;
    struct kept_entry *partner, *next_alike; /* see renames.h */
    uint32_t root;                           /* the index, if it has one */
    uint32_t place; /* a root's entries have one, and are ordered by their keys */
    uint8_t state;
    bool has_root, is_respelled, is_reported;
    char text[];
};

struct entry_array {
    struct kept_entry **each;
    size_t count, capacity;
};

/* With copies of the line and the key. NULL without memory. */
struct kept_entry *entry_array_add(struct entry_array *array, const char *line, const char *key);

void kept_entries_sort(struct kept_entry **each, size_t count,
                       int (*compare)(const void *, const void *));

struct kept_list {
    struct roots roots;
    struct format format; /* of new lines, but for the engine */
    const struct crc_model *model;
    bool has_header, has_changed;
    struct entry_array old;   /* those under roots come first, in the order of the walks */
    struct entry_array added; /* in that order too */
    struct buffer head, tail; /* the comments before all entries, and after them */
    uint32_t *places;         /* of each root */
    struct parser parser;
    struct buffer scratch;
};

/* Why a file cannot be updated. */
struct list_problem {
    int error;
    const char *text;
    uint64_t line;
};

/* Set the roots, and the format for a list that has no entries. The source may be NULL. */
struct list_problem kept_list_read(struct kept_list *list, struct list_source *source,
                                   struct input *input);

/* Like strcmp, in the order of a walk. */
int kept_keys_compare(struct span a, struct span b);

/* The name lasts until the next call. False without memory. */
bool kept_list_parse(struct kept_list *list, const struct kept_entry *kept, struct entry *entry);

/*
 * Gives the entry a line with this value, and with the name that its root and key make. For NULL
 * it adds an entry, which is then the last of `added`. Returns an error or 0.
 */
int kept_list_set(struct kept_list *list, struct kept_entry *kept, size_t root, struct span key,
                  const struct crc_engine *engine, const struct value *value);

/* All entries in their order, in an array from malloc. NULL without memory. */
struct kept_entry **kept_list_ordered(const struct kept_list *list);

/* Only a final one leaves out the vanished and the excluded. Returns an error or 0. */
int kept_list_write(const struct kept_list *list, struct kept_entry *const *ordered, bool is_final,
                    int fd);

void kept_list_free(struct kept_list *list);

#endif
