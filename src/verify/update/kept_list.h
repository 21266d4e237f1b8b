/* A list that --update keeps, held in memory. load.c reads one, and store.c writes it. */
#ifndef VERIFY_UPDATE_KEPT_LIST_H
#define VERIFY_UPDATE_KEPT_LIST_H

#include "base/arena.h"
#include "list/format.h"
#include "os/replacement.h"
#include "read/engine_cache.h"
#include "verify/scope.h"
#include "verify/update/decide.h"

#define NO_ROOT UINT32_MAX

enum entry_state {
    ENTRY_OPEN,   /* it has no final decision yet */
    ENTRY_UNTOLD, /* its verdict is to be given after the next save */
    ENTRY_CLOSED,
};

/* An entry, or a file that may get one. There is one for each file, so the enums are bytes. */
struct kept_entry {
    /* Where it stands. */
    struct span subpath; /* its path below its root; without a root, its name */
    char *comments;      /* those before it, in the form of kept_list's `head`, or NULL */
    uint32_t root;       /* the index, or NO_ROOT */
    uint32_t place;      /* a root's entries share one, and are ordered by their subpaths */

    /* What the list says of it. For a new file, what it would say. */
    const struct crc_model *model; /* its tag's, or NULL */
    uint64_t crc;
    struct stamp stamp;

    /* What is known of it. */
    struct kept_entry *partner;     /* see pairing.h */
    struct kept_entry *counterpart; /* links an entry that differs with its item of `changed` */
    uint8_t finding;                /* an enum finding */
    uint8_t pairing;                /* an enum pairing */
    bool is_guarded : 1;            /* see guards.h */

    /* What has been decided. */
    uint8_t state;           /* an enum entry_state */
    uint8_t verdict, reason; /* while it is ENTRY_UNTOLD */
    bool is_listed : 1;
    bool has_new_crc : 1;

    bool was_settled : 1;     /* it was loaded, and is neither provisional nor a duplicate */
    bool is_respelled : 1;    /* its line spells the name otherwise than the disk does */
    bool may_have_column : 1; /* see list_name_has_column */
    char old_line[];          /* as it was read; empty for a new file */
};

static inline bool kept_entry_is_gone(const struct kept_entry *kept)
{
    return kept->finding == FOUND_GONE || kept->finding == FOUND_OUTSIDE_GONE;
}

static inline bool kept_entry_differs(const struct kept_entry *kept)
{
    return kept->finding == FOUND_MISMATCH || kept->finding == FOUND_RESIZED;
}

/* Whether the contents that it lists have left its file. They may have moved. */
static inline bool kept_entry_has_vanished(const struct kept_entry *kept)
{
    const bool differs = kept_entry_differs(kept) || kept->finding == FOUND_OUTSIDE_CHANGED;
    return kept_entry_is_gone(kept) || (differs && kept->was_settled);
}

struct entry_array {
    struct kept_entry **each;
    size_t count, capacity;
};

void entry_array_add(struct entry_array *array, struct kept_entry *kept);

void kept_entries_sort(struct kept_entry **each, size_t count,
                       int (*compare)(const void *, const void *));

/* A directory on which a file system is mounted, or once was. */
struct mount_point {
    struct mount_point *next;
    uint32_t root;
    char *subpath;     /* from malloc, if it is under a root; otherwise NULL */
    bool is_mounted;   /* as a walk has seen */
    bool is_emptied;   /* see guards.h */
    bool is_forgotten; /* its note is to go */
    char name[];       /* as the list spells it */
};

struct kept_list {
    struct engine_cache *engines; /* it has those of all entries that are to be formatted */
    struct scope *scope;          /* the plan's */
    struct roots *roots;          /* the scope's */
    struct format format;         /* of new lines, but for the engine */
    const struct crc_model *model;
    unsigned width;   /* of its untagged values; 0 if it has none */
    uint64_t version; /* of its format; 0 if it has no header */
    enum seal_state seal;
    bool has_outsiders;   /* entries outside the paths of this run */
    const char *far_name; /* of the first entry under no root that may lead out, or NULL */
    struct stray_stamps stray_stamps;

    struct arena arena;              /* of the entries, and all that they own */
    struct entry_array old;          /* those under roots come first, in the order of the walks */
    struct entry_array added;        /* the new files, in that order too */
    struct entry_array changed;      /* what the files that differ now hold, as if those were new */
    uint32_t *places;                /* of each root */
    struct inner_root **inner_roots; /* likewise; see guards.c */
    struct mount_point *mount_points;
    struct buffer head, tail; /* the comments before and after all entries, each with a NUL */

    struct parser parser;
    struct buffer name, line;
};

/* First. It changes the format, unless the list has no entries. */
struct problem kept_list_read(struct kept_list *list, struct list_source *source,
                              bool ignores_missing);

/* Adds to one of the list's arrays, with copies of the line and the subpath. */
struct kept_entry *kept_list_add(struct kept_list *list, struct entry_array *array,
                                 const char *old_line, const char *subpath);

/* Then, when the roots are set: finds each entry's. */
void kept_list_assign_roots(struct kept_list *list, struct list_source *source);

/* Restores the order of `old`, after a subpath has changed. */
void kept_list_sort(struct kept_list *list);

/* Whether the entry's file is itself one of the paths on the command line. */
static inline bool kept_list_names(const struct kept_list *list, const struct kept_entry *kept)
{
    return kept->subpath.size == 0 && kept->root != NO_ROOT &&
           role_of(&list->roots->each[kept->root])->is_named;
}

/* Whether a glob of --may-change covers the entry's file. */
bool kept_list_may_change(struct kept_list *list, const struct kept_entry *kept);

/* The entries of `ordered` that are listed. Returns an error or 0. */
int kept_list_write(struct kept_list *list, struct kept_entry *const *ordered,
                    struct replacement *file);

/* Adds the header, the record and the mount points, as they would be written. */
void kept_list_add_notes(const struct kept_list *list, struct buffer *out);

/* These last until the next call of any of them. */

/* The name that the list gives to a path below a root. */
const char *kept_list_name(struct kept_list *list, size_t root, struct span subpath);

/* The entry's line as it is now. */
const char *kept_list_line(struct kept_list *list, const struct kept_entry *kept);

/* The name in that line. */
const char *kept_list_name_in_line(struct kept_list *list, const struct kept_entry *kept);

/* Puts the path of the entry's file in the buffer. `name` is its name, for lack of a root. */
const char *kept_list_path(const struct kept_list *list, const struct kept_entry *kept,
                           const char *name, struct buffer *path);

/* The line is one of the entry's, old or new. */
struct entry kept_list_parse(struct kept_list *list, const struct kept_entry *kept,
                             const char *line);

/* The value in the entry's old line. For a new file, only how its value is to be written. */
struct value kept_list_value_form(struct kept_list *list, const struct kept_entry *kept);

/* 0 if a line can hold the name of the entry's file, else an error. */
int kept_list_check_name(struct kept_list *list, const struct kept_entry *kept);

/* NULL if the chosen kernel cannot compute the entry's CRC. */
const struct engine_list *kept_list_engines(const struct kept_list *list,
                                            const struct kept_entry *kept);

/* The mount point of that name, which is added if there is none. */
struct mount_point *kept_list_mount_point(struct kept_list *list, const char *name);

/* Old entries and new files in their order, and then NULL. From malloc. */
struct kept_entry **kept_list_ordered(const struct kept_list *list);

/* The same for only the new files that have been read, and after them those of `changed`. */
struct kept_entry **kept_list_found_new(const struct kept_list *list);

void kept_list_free(struct kept_list *list);

#endif
