/* A list's record, laid on the disk: where its paths lead, and what a walk there leaves out. */
#ifndef VERIFY_SCOPE_H
#define VERIFY_SCOPE_H

#include "tree/lister.h"
#include "tree/roots.h"
#include "verify/list_source.h"

/* What a root is to a kept list. It is the root's `data`. */
struct root_role {
    struct buffer name;   /* as the record spells it, or would */
    struct buffer prefix; /* as the entries do; a listed name is this and a subpath */
    bool is_recorded;     /* or is to be, if it exists */
    bool was_recorded;
    bool is_named;     /* on the command line */
    bool is_in_run;    /* otherwise its entries are left alone, unless their files have moved */
    bool is_excluded;  /* by the record, which has a path above it */
    bool is_abandoned; /* it is absent, and the update has left it no entry */
};

static inline struct root_role *role_of(const struct root *root)
{
    return root->data;
}

/* As root_path_to, but as the record spells it. */
static inline char *root_name_of(const struct root *root, struct span subpath, struct buffer *name)
{
    return root_join(buffer_span(&role_of(root)->name), subpath, name);
}

struct scope {
    struct record record;
    char *directory;     /* that the record's paths start from; absolute, and without links */
    struct roots roots;  /* the first are those of the record's paths */
    struct table starts; /* for the record's excludes */
};

/*
 * It takes over the source's record. The list's names start from the base, which is a path from the
 * working directory. The scope's directory is the given one or, if that is NULL, the one that the
 * list or the user has chosen. Returns an error or 0. Free it in any case.
 */
int scope_start(struct scope *scope, struct list_source *source, const char *base,
                const char *directory);

/* Like roots_add, and gives the root its role. */
struct root *scope_add_root(struct scope *scope, const char *path);

/*
 * The recorded root that a path of the shell's lies at or below, or NULL. If there is one, the
 * buffer gets the path as the record spells it.
 */
const struct root *scope_locate(struct scope *scope, const char *path, struct buffer *name);

/* The record's excludes, for a walk of a path that it spells as `name`. Both must last. */
static inline struct excludes scope_excludes(const struct scope *scope, const char *path,
                                             const char *name)
{
    return (struct excludes){
        .globs = scope->record.excludes,
        .starts = &scope->starts,
        .walked = path,
        .seen_as = name,
    };
}

/* For a root's walk. Any thread may call it. */
static inline struct walk_config scope_walk_config(const struct scope *scope,
                                                   const struct root *root)
{
    return (struct walk_config){
        .follow_links = scope->record.follows_links,
        .excludes = scope_excludes(scope, root->path, role_of(root)->name.data),
    };
}

void scope_free(struct scope *scope);

#endif
