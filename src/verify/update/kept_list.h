/*
 * A list that --update keeps, held in memory: its entries as they were loaded, and the files that
 * the update has met. Each group of members names the code that sets it.
 */
#ifndef VERIFY_UPDATE_KEPT_LIST_H
#define VERIFY_UPDATE_KEPT_LIST_H

#include "base/arena.h"
#include "list/format.h"
#include "read/engine_cache.h"
#include "verify/scope.h"
#include "verify/update/decide.h"

#define NO_ROOT UINT32_MAX

struct kept_name {
    struct span subpath; /* the path below the root; without a root, the name as it is listed */
    uint32_t root;       /* the index, or NO_ROOT */
    uint32_t rank;       /* the list is in this order; a root's names share one rank */
};

/* There is one of these for each line, so the enums are bytes. */
struct kept_entry {
    /* load.c. The CRC, the stamp and the line never change. */
    struct kept_name name;
    const struct crc_model *model; /* its tag's, or NULL */
    uint64_t crc;
    struct stamp stamp;
    char *comments; /* those before it, in the form of kept_list's `head`, or NULL */

    struct found_file *file;    /* observer.c: what has its name, if that was read */
    struct found_file *partner; /* pairing.c: where its contents are now, or NULL */
    struct decision decision;   /* update.c */
    uint16_t gone_size;         /* unwalked.c: so much of the subpath is a folder that is gone */
    uint8_t finding;            /* kept_entry_find */
    uint8_t pairing;            /* pairing.c */
    bool is_guarded : 1;        /* guards.c */

    /* load.c. unwalked.c too may respell a name. */
    bool is_outside : 1;      /* the paths of this run */
    bool is_respelled : 1;    /* its line spells the name otherwise than the disk does */
    bool may_have_column : 1; /* see list_name_has_column */
    char line[];
};

enum file_state {
    FILE_UNREAD,
    FILE_READ,
    FILE_LEFT_OUT, /* it could not be read, or has proved to be an entry's in another spelling */
};

struct found_file {
    struct kept_name name;
    struct kept_entry *entry; /* that has its name; NULL if it is new */

    /* observer.c */
    uint64_t crc;
    struct stamp stamp;
    uint8_t state;

    bool is_guarded;            /* guards.c */
    uint8_t pairing;            /* pairing.c */
    struct decision decision;   /* update.c, if the file is new to the list */
    struct kept_entry *partner; /* pairing.c: whose contents it holds, or NULL */
};

struct entry_array {
    struct kept_entry **each;
    size_t count, capacity;
};

struct kept_list {
    struct engine_cache *engines;
    struct scope *scope;  /* the plan's */
    struct roots *roots;  /* the scope's */
    struct format format; /* of new lines, but for the engine */

    /* What was loaded. */
    const struct crc_model *model;
    unsigned width;   /* of its untagged values; 0 if it has none */
    uint64_t version; /* of its format; 0 if it has no header */
    enum seal_state seal;
    struct seal header_and_notes; /* their sum, to tell whether they must be rewritten */
    struct stray_stamps stray_stamps;
    bool has_outsiders, has_rootless, had_duplicates;
    struct entry_array entries;     /* those under roots come first, in the order of the walks */
    struct entry_array provisional; /* which an interrupted update of 2.1 or earlier has left */
    struct buffer head, tail;       /* the comments before and after all entries, each with a NUL */
    uint32_t *ranks;                /* of each root */

    struct found_file **files;
    size_t file_count, file_capacity;

    struct arena arena;   /* of the entries and files, and all that they own */
    struct parser parser; /* for kept_list_parse */
    struct buffer name;   /* for kept_list.c alone */
};

/* An entry gets one finding, and keeps it. */
void kept_entry_find(struct kept_entry *entry, enum finding finding);

/* An entry outside the paths of this run gets its finding here, if a move or a guard needs it. */
void kept_list_look_outside(const struct kept_list *list, struct kept_entry *entry);

static inline bool kept_entry_differs(const struct kept_entry *entry)
{
    return entry->finding == FOUND_MISMATCH || entry->finding == FOUND_CHANGED;
}

/* Whether the contents that it lists have left its file. They may have moved. */
static inline bool kept_entry_has_vanished(const struct kept_entry *entry)
{
    return entry->finding == FOUND_GONE || kept_entry_differs(entry);
}

/* Whether its CRC is by the list's algorithm, and so can be compared with a new file's. */
static inline bool kept_list_can_compare(const struct kept_list *list,
                                         const struct kept_entry *entry)
{
    return !entry->model || entry->model == list->model;
}

/* Whether the name is itself one of the paths on the command line. */
static inline bool kept_list_is_named(const struct kept_list *list, const struct kept_name *name)
{
    return name->subpath.size == 0 && name->root != NO_ROOT &&
           role_of(&list->roots->each[name->root])->is_named;
}

/* load.c. It changes the format, unless the list has no entries. */
struct problem kept_list_read(struct kept_list *list, struct list_source *source,
                              bool ignores_missing);

/* Then, when the roots are set: finds each entry's, and merges those that say the same. */
void kept_list_assign_roots(struct kept_list *list, struct list_source *source);

/* The entry may be NULL. The name's subpath must last. */
struct found_file *kept_list_add_file(struct kept_list *list, struct kept_name name,
                                      struct kept_entry *entry);

/* Whether a glob of --may-change covers the name. */
bool kept_list_may_change(struct kept_list *list, const struct kept_name *name);

/* These put their text in the buffer, and return it. */

/* The name as the list would spell it. */
const char *kept_list_spell(const struct kept_list *list, const struct kept_name *name,
                            struct buffer *out);

/* Its path from the working directory. */
char *kept_list_path(const struct kept_list *list, const struct kept_name *name,
                     struct buffer *out);

/* The line that lists the file with that CRC. */
const char *kept_list_line(struct kept_list *list, const struct found_file *file, uint64_t crc,
                           struct buffer *out);

/* 0 if a line can hold the file's name, else an error. */
int kept_list_check_name(struct kept_list *list, const struct found_file *file);

/* The name in the result lasts until the next call. */
struct entry kept_list_parse(struct kept_list *list, const struct kept_entry *entry);

/* For these two, an entry of NULL stands for a new file. */

/* The entry's value. For a new file, only how its value is to be written. */
struct value kept_list_value(struct kept_list *list, const struct kept_entry *entry);

/* NULL if the chosen kernel cannot compute the CRC. */
const struct engine_list *kept_list_engines(const struct kept_list *list,
                                            const struct kept_entry *entry);

/* An entry with any file of its name, or a new file alone. */
struct row {
    const struct kept_entry *entry;
    const struct found_file *file;
};

/* All of them in the order of the list, and then an empty one. From malloc. */
struct row *kept_list_rows(struct kept_list *list);

/* Puts the new files in the order of the list, and the others after them. */
void kept_list_sort_files(struct kept_list *list);

void kept_list_free(struct kept_list *list);

#endif
