/* Works out an update's directory, paths and excludes. crcsum(5) has the rules. */
#include "config.h"

#include "verify/update/plan.h"

#include "base/error.h"
#include "base/sizes.h"

#include <stdlib.h>

static bool is_sfv(const struct plan *plan)
{
    return plan->list->format.layout == LAYOUT_SFV;
}

/* Absolute paths do not depend on the working directory, so a new list need not either. */
static bool starts_from_own_directory(const struct plan *plan, const struct update_request *request)
{
    bool has_path_below = false;
    for (size_t i = 0; i < request->paths.count; i++) {
        if (*request->paths.each[i] != '/')
            return false;
        has_path_below = has_path_below || path_below(plan->list_directory, request->paths.each[i]);
    }
    return plan->is_new_list && has_path_below;
}

/* An absolute glob below the directory is recorded as a relative one, which holds in a copy too. */
static void record_globs(struct scope *scope, enum note_kind kind, const struct string_list *globs)
{
    struct buffer glob = {0};
    for (size_t i = 0; i < globs->count; i++) {
        const char *rest = path_below(scope->directory, globs->each[i]);
        glob.size = 0;
        buffer_printf(&glob, "%s%s", rest ? "./" : "", rest ? rest : globs->each[i]);
        record_take_note(&scope->record,
                         (struct note){.kind = kind, .value = buffer_string(&glob)});
    }
    buffer_free(&glob);
}

static void take_rules(struct plan *plan, const struct update_request *request)
{
    struct record *record = &plan->scope.record;
    plan->old_exclude_count = record->excludes.count;
    plan->old_may_change_count = record->may_change.count;
    plan->is_link_rule_new = request->walk->follow_links && !record->follows_links;
    record->follows_links |= request->walk->follow_links;
    record_globs(&plan->scope, NOTE_EXCLUDE, &request->walk->excludes.globs);
    record_globs(&plan->scope, NOTE_MAY_CHANGE, &request->policy->may_change);
}

/* A path of the command line, until it is a root. */
struct given_path {
    const char *path;
    struct buffer name; /* as the record spells it, if it lies within a recorded path */
    bool is_excluded;
};

static void locate(struct scope *scope, struct given_path *given)
{
    const struct root *above = scope_locate(scope, given->path, &given->name);
    if (!above)
        return;
    const struct excludes excludes =
        scope_excludes(scope, role_of(above)->name.data, role_of(above)->name.data);
    const char *subpath = buffer_string(&given->name) + role_of(above)->name.size;
    given->is_excluded =
        exclude_covers(&excludes, given->name.data, strlen(subpath) - (*subpath == '/'));
}

static void name_new_root(const struct plan *plan, struct root *root)
{
    struct root_role *role = role_of(root);
    const struct scope *scope = &plan->scope;
    const char *rest = path_below(plan->list_directory, root->path);
    const bool is_from_here = strcmp(scope->directory, scope->roots.working_directory) == 0;
    if (rest) {
        if (strcmp(path_relative(scope->directory, plan->list_directory, &role->name), ".") == 0 &&
            *rest)
            role->name.size = 0;
        path_append(&role->name, rest);
    } else if (*root->path == '/' ? !is_sfv(plan) : is_from_here) {
        buffer_set(&role->name, span_of(root->path));
    } else {
        path_relative(scope->directory, *root->real ? root->real : "/", &role->name);
    }
    role->name.size = path_trimmed(buffer_string(&role->name)).size;
}

/*
 * From elsewhere, a path outside the record is more likely a mistake: the originals of a backup,
 * say.
 */
static bool may_add_paths(const struct plan *plan, const struct list_source *source)
{
    const struct roots *roots = &plan->scope.roots;
    return plan->is_new_list || source->options.names_start_here ||
           strcmp(roots->working_directory, plan->scope.directory) == 0 ||
           strcmp(roots->working_directory, roots->base) == 0;
}

static void add_given_root(struct plan *plan, const struct update_request *request,
                           const struct given_path *given, bool may_add)
{
    const char *path = given->path;
    if (!*path || path_is_stdin(path)) {
        request->refuse(request->context, path, *path ? ERROR_NOT_REGULAR : ENOENT);
        return;
    }
    const bool is_list = replacement_owns(request->file, path);
    const bool is_outside = given->name.size == 0;
    struct root *root = scope_add_root(&plan->scope, path);
    struct root_role *role = role_of(root);
    if (role->name.size == 0 && is_outside)
        name_new_root(plan, root);
    else if (role->name.size == 0)
        buffer_set(&role->name, buffer_span(&given->name));
    if (is_outside && !may_add && !is_list && !role->was_recorded) {
        request->refuse(request->context, path,
                        path_is_absent(root->error) ? root->error : ERROR_OUTSIDE_RECORD);
        return;
    }
    role->is_recorded |= is_outside && !is_list;
    role->is_excluded = given->is_excluded && !role->was_recorded;
    role->is_named = role->is_in_run = true;
}

/*
 * Whether an entry or its folder has that name, which is its subpath until it has a root. A
 * recorded path does not count: naming it lifts its guard, so it must be meant as the shell means
 * it.
 */
static bool is_listed_name(struct plan *plan, struct span name)
{
    const struct entry_array *entries = &plan->list->entries;
    const bool is_filled = plan->names.count > 0;
    for (size_t i = 0; !is_filled && i < entries->count; i++) {
        struct span listed = entries->each[i]->name.subpath;
        while (span_take_word(&listed, "./"))
            continue;
        do {
            table_add(&plan->names, listed.data, listed.size, 0);
            listed = path_parent(listed);
        } while (listed.size > 0 && !table_find(&plan->names, listed.data, listed.size) &&
                 !record_has_path(&plan->scope.record, listed));
    }
    return table_find(&plan->names, name.data, name.size);
}

/*
 * An update prints names that start from the list's files. Such a name may be given back after
 * --accept, unless the shell's meaning of it exists or is listed.
 */
static const char *meant_path(struct plan *plan, const struct update_request *request,
                              const char *path)
{
    const struct roots *roots = &plan->scope.roots;
    const char *const starts[] = {roots->working_directory, roots->base, plan->scope.directory};
    struct stat status;
    if (!request->policy->accepts || strcmp(starts[0], starts[1]) == 0 || *path == '/' ||
        path_stat(AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return path;
    struct buffer whole = {0};
    struct buffer way = {0};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        buffer_set(&whole, span_of(starts[i]));
        path_append(&whole, path_without_dots(path));
        if (!is_listed_name(plan,
                            path_trimmed(path_relative(roots->base, buffer_string(&whole), &way))))
            continue;
        if (i > 0) {
            path_relative(starts[0], starts[i], &way);
            path_append(&way, path_without_dots(path));
            path = arena_copy(&plan->list->arena, buffer_span(&way));
        }
        break;
    }
    buffer_free(&whole);
    buffer_free(&way);
    return path;
}

/* Each is looked for among the recorded paths alone, so none is added before all are placed. */
static void add_given_roots(struct plan *plan, const struct update_request *request, bool may_add)
{
    const struct string_list *paths = &request->paths;
    struct given_path *given = xcalloc(paths->count + 1, sizeof *given);
    for (size_t i = 0; i < paths->count; i++) {
        given[i].path = meant_path(plan, request, paths->each[i]);
        if (plan->scope.roots.count > 0)
            locate(&plan->scope, &given[i]);
    }
    for (size_t i = 0; i < paths->count; i++) {
        add_given_root(plan, request, &given[i], may_add);
        buffer_free(&given[i].name);
    }
    free(given);
}

static bool lies_within_named_root(struct roots *roots, const struct root *root)
{
    while (root && !role_of(root)->is_named)
        root = roots_above(roots, root);
    return root;
}

/* An SFV's names start from its own directory, and not from the record's. */
static void set_prefix(const struct plan *plan, struct root *root)
{
    struct root_role *role = role_of(root);
    if (!is_sfv(plan))
        buffer_set(&role->prefix, buffer_span(&role->name));
    else if (strcmp(path_relative(plan->scope.roots.base, *root->real ? root->real : "/",
                                  &role->prefix),
                    ".") == 0)
        role->prefix.size = 0;
    if (root->is_directory)
        path_append(&role->prefix, "");
}

/* So an update that names the same files in another way does not give them a second name. */
static void take_spellings(struct plan *plan)
{
    const struct roots *roots = &plan->scope.roots;
    for (struct root *root = roots->each; root < roots->each + roots->count; root++) {
        struct root_role *role = role_of(root);
        const bool is_new = role->is_recorded && !role->was_recorded;
        if (is_new && root->has_entries && !is_sfv(plan))
            buffer_set(&role->name, role->prefix.size > 0
                                        ? path_trimmed(buffer_string(&role->prefix))
                                        : span_of("."));
        buffer_string(&role->name);
        if (is_new)
            exclude_add_start(&plan->scope.starts, role->name.data);
        /* A path that cannot be read, and has no entries, may be mistyped. */
        role->is_recorded &= role->was_recorded || root->has_entries || !root->error;
    }
}

static int start_scope(struct plan *plan, struct list_source *source,
                       const struct update_request *request)
{
    const bool is_own =
        !source->options.names_start_here && starts_from_own_directory(plan, request);
    struct buffer base = {0};
    buffer_set(&base,
               list_rules_for(source, is_sfv(plan) ? LAYOUT_SFV : source->layout, NULL).directory);
    path_append(&base, is_own && !is_sfv(plan) ? plan->list_directory : ".");
    const int error = scope_start(&plan->scope, source, buffer_string(&base),
                                  is_own ? plan->list_directory : NULL);
    buffer_free(&base);
    return error;
}

int plan_make(struct plan *plan, struct kept_list *list, struct list_source *source,
              const struct location *location, const struct update_request *request)
{
    *plan = (struct plan){
        .list = list,
        .list_directory = path_resolve(request->file->directory.data),
        .is_new_list = list->entries.count == 0 && !source->record.directory,
    };
    const int error = plan->list_directory ? start_scope(plan, source, request) : errno;
    if (error)
        return error;
    const char *recorded = source->base.recorded_directory;
    plan->is_at_home = !location->is_away && source->records_directory && recorded &&
                       strcmp(recorded, plan->scope.directory) == 0;

    take_rules(plan, request);
    add_given_roots(plan, request, may_add_paths(plan, source));
    table_free(&plan->names);
    struct roots *roots = &plan->scope.roots;
    for (struct root *root = roots->each; root < roots->each + roots->count; root++) {
        struct root_role *role = role_of(root);
        if (role->was_recorded)
            role->is_in_run = !request->has_paths || lies_within_named_root(roots, root);
        root->is_idle = role->was_recorded && !role->is_in_run;
        set_prefix(plan, root);
    }
    kept_list_assign_roots(list, source);
    take_spellings(plan);
    return 0;
}

void plan_add_link(struct plan *plan, const struct kept_name *link)
{
    struct buffer name = {0};
    root_name_of(&plan->scope.roots.each[link->root], link->subpath, &name);
    string_list_add(&plan->links, arena_copy(&plan->list->arena, buffer_span(&name)));
    buffer_free(&name);
}

/* Then it is copied with the directory, and needs no way home of its own. */
static bool lies_plainly_below(const char *directory, const struct root *root)
{
    struct buffer way = {0};
    char *real = path_resolve_absent(root->path);
    const bool is_plain = !path_may_lead_out(role_of(root)->name.data) &&
                          strcmp(path_relative(directory, real, &way),
                                 path_without_dots(role_of(root)->name.data)) == 0;
    free(real);
    buffer_free(&way);
    return is_plain;
}

static bool stays_recorded(const struct root *root)
{
    return role_of(root)->is_recorded && !role_of(root)->is_abandoned;
}

static void add_recorded_exits(const struct plan *plan, struct home_notes *notes)
{
    const struct scope *scope = &plan->scope;
    if (!path_is_within(span_of(scope->directory), span_of(plan->list_directory)))
        home_notes_add(notes, ".");
    for (size_t i = 0; i < scope->roots.count; i++) {
        const struct root *root = &scope->roots.each[i];
        if (stays_recorded(root) && !lies_plainly_below(scope->directory, root))
            home_notes_add(notes, role_of(root)->name.data);
    }
}

/* The links are those of earlier runs and of this one. A given path may lie behind one, too. */
static void add_other_exits(struct plan *plan, struct home_notes *notes)
{
    const struct scope *scope = &plan->scope;
    struct buffer exit = {0};
    for (size_t i = 0; i < scope->record.homes.count; i++)
        if (*buffer_set(&exit, home_note_link(&scope->record, scope->record.homes.each[i])))
            home_notes_add_if_outside(notes, exit.data);
    for (size_t i = 0; i < plan->links.count; i++)
        home_notes_add_if_outside(notes, plan->links.each[i]);
    for (size_t i = 0; i < scope->roots.count; i++) {
        const struct root *root = &scope->roots.each[i];
        if (role_of(root)->is_in_run && !role_of(root)->is_recorded && !root->error)
            home_notes_add_if_outside(notes, role_of(root)->name.data);
    }
    buffer_free(&exit);
}

/* An entry that lies under no path leaves by its directory, or by itself if it is a link. */
static void add_exits_of_rootless(struct plan *plan, struct home_notes *notes)
{
    const struct kept_list *list = plan->list;
    struct buffer path = {0};
    struct buffer exit = {0};
    for (size_t i = 0; list->has_rootless && i < list->entries.count; i++) {
        const struct kept_name *name = &list->entries.each[i]->name;
        if (name->root != NO_ROOT)
            continue;
        const bool is_link = path_is_link(kept_list_path(list, name, &path));
        path_relative(plan->scope.directory, plan->scope.roots.base, &exit);
        path_append(&exit, buffer_set(&path, is_link ? name->subpath : path_parent(name->subpath)));
        exit.size = path_trimmed(buffer_string(&exit)).size;
        home_notes_add_if_outside(notes, buffer_string(&exit));
    }
    buffer_free(&path);
    buffer_free(&exit);
}

static void record_homes(struct plan *plan)
{
    struct string_list *homes = &plan->scope.record.homes;
    struct home_notes notes = {
        .own_directory = plan->list_directory,
        .recorded_directory = plan->scope.directory,
        .arena = &plan->list->arena,
    };
    home_notes_start(&notes, plan->is_at_home ? homes : &(struct string_list){0});
    add_recorded_exits(plan, &notes);
    add_other_exits(plan, &notes);
    add_exits_of_rootless(plan, &notes);
    table_free(&notes.areas);
    table_free(&notes.old_by_exit);
    free(homes->each);
    *homes = notes.made;
}

void plan_record(struct plan *plan, bool settles_here)
{
    struct scope *scope = &plan->scope;
    scope->record.paths.count = 0;
    for (size_t i = 0; i < scope->roots.count; i++) {
        const char *name = role_of(&scope->roots.each[i])->name.data;
        if (stays_recorded(&scope->roots.each[i]))
            string_list_add(&scope->record.paths, path_is_stdin(name) ? "./-" : name);
    }
    if (settles_here) {
        struct buffer way = {0};
        path_relative(plan->list_directory, scope->directory, &way);
        free(scope->record.directory);
        scope->record.directory = buffer_string(&way);
    }
    if (settles_here || plan->is_at_home)
        record_homes(plan);
}
