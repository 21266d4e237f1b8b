/* Works out an update's directory, paths and excludes. crcsum(5) has the rules. */
#include "config.h"

#include "verify/update/plan.h"

#include "base/error.h"
#include "base/sizes.h"
#include "verify/home.h"

#include <stdlib.h>

/* What follows the directory in an absolute path that leads through it, by any link. Else NULL. */
static const char *path_below(const char *directory, const char *path)
{
    struct buffer start = {0};
    const char *rest = NULL;
    for (const char *end = path; *path == '/' && *end && !rest;) {
        end += 1 + strcspn(end + 1, "/");
        char *real = path_resolve(buffer_set(&start, span_at(path, (size_t)(end - path))));
        if (real && strcmp(real, directory) == 0)
            rest = end + strspn(end, "/");
        free(real);
    }
    buffer_free(&start);
    return rest;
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
    return request->is_new_list && has_path_below;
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
    } else if (*root->path == '/' ? !plan->is_sfv : is_from_here) {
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
static bool may_add_paths(const struct plan *plan, const struct list_source *source,
                          const struct update_request *request)
{
    const struct roots *roots = &plan->scope.roots;
    return request->is_new_list || source->options.names_start_here ||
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
    const bool is_list = request->is_list(request->context, path);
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
 * An update prints names that start from the list's files. Such a name may be given back after
 * --accept, unless the shell's meaning of it is a file or an entry.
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
        if (!request->has_entry(request->context,
                                path_relative(roots->base, buffer_string(&whole), &way)))
            continue;
        if (i > 0) {
            path_relative(starts[0], starts[i], &way);
            path_append(&way, path_without_dots(path));
            path = arena_copy(&plan->arena, buffer_span(&way));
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
    if (!plan->is_sfv)
        buffer_set(&role->prefix, buffer_span(&role->name));
    else if (strcmp(path_relative(plan->scope.roots.base, *root->real ? root->real : "/",
                                  &role->prefix),
                    ".") == 0)
        role->prefix.size = 0;
    if (root->is_directory)
        path_append(&role->prefix, "");
}

int plan_make(struct plan *plan, struct list_source *source, const struct update_request *request)
{
    *plan = (struct plan){.list_directory = path_resolve(request->list_directory),
                          .is_sfv = request->is_sfv};
    if (!plan->list_directory)
        return errno;
    plan->was_away = home_is_elsewhere(source);
    const bool is_own =
        !source->options.names_start_here && starts_from_own_directory(plan, request);
    struct buffer base = {0};
    buffer_set(&base,
               list_rules_for(source, plan->is_sfv ? LAYOUT_SFV : source->layout, NULL).directory);
    path_append(&base, is_own && !plan->is_sfv ? plan->list_directory : ".");
    const int error = scope_start(&plan->scope, source, buffer_string(&base));
    buffer_free(&base);
    if (error)
        return error;
    if (is_own) {
        free(plan->scope.directory);
        plan->scope.starts.each[0] = plan->scope.directory = xstrdup(plan->list_directory);
    }
    const char *recorded = source->base.recorded_directory;
    plan->is_at_home = !plan->was_away && source->records_directory && recorded &&
                       strcmp(recorded, plan->scope.directory) == 0;

    take_rules(plan, request);
    add_given_roots(plan, request, may_add_paths(plan, source, request));
    struct roots *roots = &plan->scope.roots;
    for (struct root *root = roots->each; root < roots->each + roots->count; root++) {
        struct root_role *role = role_of(root);
        if (role->was_recorded)
            role->is_in_run = !request->has_paths || lies_within_named_root(roots, root);
        root->is_idle = role->was_recorded && !role->is_in_run;
        set_prefix(plan, root);
    }
    return 0;
}

/* So an update that names the same files in another way does not give them a second name. */
void plan_take_spellings(struct plan *plan)
{
    const struct roots *roots = &plan->scope.roots;
    for (struct root *root = roots->each; root < roots->each + roots->count; root++) {
        struct root_role *role = role_of(root);
        const bool is_new = role->is_recorded && !role->was_recorded;
        if (is_new && root->has_entries && !plan->is_sfv)
            buffer_set(&role->name, role->prefix.size > 0
                                        ? path_trimmed(buffer_string(&role->prefix))
                                        : span_of("."));
        buffer_string(&role->name);
        if (is_new)
            string_list_add(&plan->scope.starts, role->name.data);
        /* A path that cannot be read, and has no entries, may be mistyped. */
        role->is_recorded &= role->was_recorded || root->has_entries || !root->error;
    }
}

/* Then it is copied with the directory, and needs no way home of its own. */
static bool lies_plainly_below(const char *directory, const struct root *root)
{
    struct buffer way = {0};
    const bool is_plain = !root->error && !path_may_lead_out(role_of(root)->name.data) &&
                          strcmp(path_relative(directory, *root->real ? root->real : "/", &way),
                                 path_without_dots(role_of(root)->name.data)) == 0 &&
                          (root->is_directory || !path_is_link(root->path));
    buffer_free(&way);
    return is_plain;
}

static void record_ways_home(struct plan *plan)
{
    struct scope *scope = &plan->scope;
    struct home_notes notes = {
        .own_directory = plan->list_directory,
        .recorded_directory = scope->directory,
        .old = &scope->record.homes,
        .arena = &plan->arena,
    };
    if (!path_is_within(span_of(scope->directory), span_of(plan->list_directory)))
        home_add_note(&notes, ".");
    const struct roots *roots = &scope->roots;
    for (const struct root *root = roots->each; root < roots->each + roots->count; root++)
        if (role_of(root)->is_recorded && !role_of(root)->is_abandoned &&
            !lies_plainly_below(scope->directory, root))
            home_add_note(&notes, role_of(root)->name.data);
    if (plan->unrecorded_place)
        home_add_note(&notes, plan->unrecorded_place);
    table_free(&notes.old_by_place);
    free(scope->record.homes.each);
    scope->record.homes = notes.made;
}

void plan_take_far_entry(struct plan *plan, const char *name)
{
    struct buffer place = {0};
    path_relative(plan->scope.directory, plan->scope.roots.base, &place);
    path_append(&place, name);
    plan->unrecorded_place = arena_copy(&plan->arena, buffer_span(&place));
    buffer_free(&place);
}

void plan_record_paths(struct plan *plan)
{
    const struct roots *roots = &plan->scope.roots;
    struct string_list *paths = &plan->scope.record.paths;
    free(paths->each);
    *paths = (struct string_list){0};
    for (const struct root *root = roots->each; root < roots->each + roots->count; root++)
        if (role_of(root)->is_recorded && !role_of(root)->is_abandoned)
            string_list_add(
                paths, path_is_stdin(role_of(root)->name.data) ? "./-" : role_of(root)->name.data);
    if (plan->is_at_home)
        record_ways_home(plan);
}

void plan_record_directory(struct plan *plan)
{
    struct buffer way = {0};
    path_relative(plan->list_directory, plan->scope.directory, &way);
    free(plan->scope.record.directory);
    plan->scope.record.directory = buffer_string(&way);
    if (!plan->is_at_home)
        record_ways_home(plan);
    plan->is_at_home = true;
}

struct walk_config plan_walk_config(const struct plan *plan, const struct root *root)
{
    return (struct walk_config){
        .follow_links = plan->scope.record.follows_links,
        .excludes = scope_excludes(&plan->scope, root->path, role_of(root)->name.data),
    };
}
