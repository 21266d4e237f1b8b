/* Turns a record's paths into roots, and finds a path of the shell's among them. */
#include "config.h"

#include "verify/scope.h"

#include <stdlib.h>

struct root *scope_add_root(struct scope *scope, const char *path)
{
    struct root *root = roots_add(&scope->roots, path);
    if (!root->data)
        root->data = xcalloc(1, sizeof(struct root_role));
    return root;
}

static void add_recorded_root(struct scope *scope, struct span way, const char *name)
{
    struct buffer path = {0};
    buffer_add(&path, way.data, way.size);
    path_append(&path, name);
    struct root *root = scope_add_root(scope, buffer_string(&path));
    struct root_role *role = role_of(root);
    if (!role->was_recorded)
        buffer_set(&role->name, span_of(name));
    role->was_recorded = role->is_recorded = true;
    root->is_idle = true; /* until an update takes it into its run */
    exclude_add_start(&scope->starts, name);
    buffer_free(&path);
}

int scope_start(struct scope *scope, struct list_source *source, const char *base,
                const char *directory)
{
    const bool is_bound = list_is_bound(source) && source->base.recorded_directory;
    *scope = (struct scope){.record = source->record};
    source->record = (struct record){0};
    const int error = roots_start(&scope->roots, base);
    if (error)
        return error;
    if (!directory)
        directory = is_bound ? source->base.recorded_directory : scope->roots.working_directory;
    scope->directory = xstrdup(directory);
    exclude_add_start(&scope->starts, directory);
    const struct span way = is_bound ? buffer_span(&source->base.way) : span_of("");
    for (size_t i = 0; i < scope->record.paths.count; i++)
        add_recorded_root(scope, way, scope->record.paths.each[i]);
    return 0;
}

/* A link to a directory elsewhere is part of a recorded path only if the walks follow links. */
const struct root *scope_locate(struct scope *scope, const char *path, struct buffer *name)
{
    struct buffer absolute = {0};
    path_append(&absolute, scope->roots.working_directory);
    path_append(&absolute, path);
    char *real = source_is_directory(&(struct source){.name = path}) ? path_resolve(path) : NULL;
    const char *subpath = "";
    const struct root *root = real ? roots_locate(&scope->roots, real, &subpath) : NULL;
    if (!root && (!real || scope->record.follows_links))
        root = roots_locate(&scope->roots, buffer_string(&absolute), &subpath);
    if (root)
        buffer_set(name, buffer_span(&role_of(root)->name));
    if (root && *subpath)
        path_append(name, subpath);
    free(real);
    buffer_free(&absolute);
    return root;
}

void scope_free(struct scope *scope)
{
    record_free(&scope->record);
    free(scope->directory);
    for (size_t i = 0; i < scope->roots.count; i++) {
        struct root_role *role = role_of(&scope->roots.each[i]);
        buffer_free(&role->name);
        buffer_free(&role->prefix);
        free(role);
    }
    roots_free(&scope->roots);
    table_free(&scope->starts);
}
