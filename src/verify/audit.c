/* --audit: finds the files that the lists lack. */
#include "config.h"

#include "verify/audit.h"

#include "base/arena.h"
#include "verify/moves.h"
#include "verify/scope.h"

#include <stdlib.h>

struct unmatched_list {
    struct unmatched_file *first, **end;
};

/* A missing entry of the list that is being read. */
struct pending_entry {
    struct unmatched_file *missing;
    struct expected_crc expected;
};

/* A list whose record has excludes or -L. */
struct ruling_list {
    struct ruling_list *next;
    struct scope scope;
};

struct audit {
    struct pipeline *pipeline;
    struct verdict_sink sink;
    const struct string_list *roots;
    struct roots located_roots;
    bool covers_an_entry;
    struct ruling_list *ruling_lists;

    /*
     * An entry is known by its directory's inode and its own name, so every path to it is one,
     * while a new hard link is new.
     */
    struct table known;   /* the value says whether it is listed, or was only walked */
    struct table ignored; /* by file_id */
    struct buffer key;
    struct buffer last_directory;
    struct file_id last_directory_id;

    struct unmatched_list missing, new_files;
    struct buffer pending;
    struct moves moves;
};

struct audit *audit_create(const struct string_list *roots, struct pipeline *pipeline,
                           struct verdict_sink sink)
{
    struct audit *audit = xmalloc(sizeof *audit);
    *audit = (struct audit){
        .pipeline = pipeline,
        .sink = sink,
        .roots = roots,
        .missing.end = &audit->missing.first,
        .new_files.end = &audit->new_files.first,
        .moves = {.sink = sink},
    };
    const int error = roots_start(&audit->located_roots, "."); /* then they cover nothing */
    for (size_t i = 0; !error && i < roots->count; i++)
        roots_add(&audit->located_roots, roots->each[i]);
    return audit;
}

void audit_ignore(struct audit *audit, const struct stat *status)
{
    const struct file_id id = file_id_of(status);
    if (S_ISREG(status->st_mode))
        table_add(&audit->ignored, &id, sizeof id, 0);
}

static bool is_ignored(const struct audit *audit, const char *path)
{
    struct file_id id;
    return path_find_id(path, &id) && table_find(&audit->ignored, &id, sizeof id);
}

enum known_from {
    FROM_LIST,
    FROM_WALK,
};

/* Returns whether the file was known already. */
static bool add_known(struct audit *audit, struct file_id directory, const char *path,
                      enum known_from from)
{
    const bool is_listed = from == FROM_LIST;
    audit->key.size = 0;
    buffer_add(&audit->key, &directory, sizeof directory);
    buffer_add_string(&audit->key, path + path_directory_size(path));
    const size_t count = audit->known.count;
    bool *was_listed = table_add(&audit->known, audit->key.data, audit->key.size, sizeof(bool));
    audit->covers_an_entry |= *was_listed && !is_listed;
    *was_listed |= is_listed;
    return audit->known.count == count;
}

/* For the entries that no walk will meet: those that are missing, or are not regular files. */
static void look_for_root_above(struct audit *audit, const char *path)
{
    const bool must_look = !audit->covers_an_entry && audit->located_roots.count > 0;
    char *parent = must_look ? path_resolve_directory(path) : NULL;
    const char *subpath;
    audit->covers_an_entry |= parent && roots_locate(&audit->located_roots, parent, &subpath);
    free(parent);
}

void audit_add_listed(struct audit *audit, const char *path)
{
    struct buffer *directory = &audit->last_directory;
    const size_t size = path_directory_size(path);
    if (directory->size != size + 1 || memcmp(directory->data, path, size) != 0) {
        buffer_set(directory, span_at(path, size));
        buffer_add_char(directory, '.');
        struct stat status;
        if (path_stat(AT_FDCWD, buffer_string(directory), &status, 0) != 0) {
            directory->size = 0;
            return;
        }
        audit->last_directory_id = file_id_of(&status);
        look_for_root_above(audit, path);
    }
    add_known(audit, audit->last_directory_id, path, FROM_LIST);
}

static struct unmatched_file *add_unmatched(struct unmatched_list *list, const char *name)
{
    const size_t size = strlen(name) + 1;
    struct unmatched_file *file = xcalloc(1, sizeof *file + size);
    memcpy(file->name, name, size);
    *list->end = file;
    list->end = &file->next;
    return file;
}

void audit_add_missing(struct audit *audit, const char *path, size_t base_size,
                       const struct expected_crc *expected)
{
    look_for_root_above(audit, path);
    const struct pending_entry entry = {.missing = add_unmatched(&audit->missing, path),
                                        .expected = *expected};
    entry.missing->base_size = base_size;
    buffer_add(&audit->pending, &entry, sizeof entry);
}

void audit_end_list(struct audit *audit, struct candidates *candidates)
{
    for (size_t at = 0; at < audit->pending.size; at += sizeof(struct pending_entry)) {
        const struct pending_entry *entry = (const void *)(audit->pending.data + at);
        /* The kernel has given these engines before, for the entry's own job. */
        const struct engine_list *engines = candidates_engines(candidates, &entry->expected);
        moves_seek(&audit->moves, entry->missing, engines, &entry->expected.value);
    }
    buffer_free(&audit->pending);
}

static void visit(void *context, const struct source *file, struct file_id directory)
{
    struct audit *audit = context;
    if (add_known(audit, directory, file->name, FROM_WALK) || is_ignored(audit, file->name))
        return;
    struct unmatched_file *new_file =
        add_unmatched(&audit->new_files, path_without_dots(file->name));
    moves_offer(&audit->moves, audit->pipeline, new_file, file);
}

static void give(const struct audit *audit, struct verdict verdict)
{
    audit->sink.take(audit->sink.context, &verdict);
}

static void give_error(void *context, const char *path, int error)
{
    give(context, (struct verdict){.kind = VERDICT_ERROR, .path = path, .error = error});
}

int audit_obey_record(struct audit *audit, struct list_source *source)
{
    if (source->record.excludes.count == 0 && !source->record.follows_links)
        return 0;
    struct ruling_list *list = xmalloc(sizeof *list);
    list->next = audit->ruling_lists;
    audit->ruling_lists = list;
    return scope_start(&list->scope, source, ".", NULL);
}

static bool holds_recorded_path(const struct scope *scope, const char *real)
{
    for (size_t i = 0; i < scope->roots.count; i++)
        if (path_is_within(span_of(scope->roots.each[i].real), span_of(real)))
            return true;
    return false;
}

/*
 * Finds the part of a walk that a list rules over, and how its record spells that. False if there
 * is none. The real path is that of the walk's root, which `walked` holds.
 */
static bool find_ruled_part(struct scope *scope, const char *real, struct buffer *walked,
                            struct buffer *name)
{
    if (scope_locate(scope, walked->data, name))
        return true;
    if (path_is_within(span_of(real), span_of(scope->directory))) {
        path_relative(scope->directory, real, name);
        return true;
    }
    if (path_is_within(span_of(scope->directory), span_of(real))) {
        path_append(walked, path_relative(real, scope->directory, name));
        buffer_set(name, span_of("."));
        return true;
    }
    buffer_set(name, span_of(real));
    return holds_recorded_path(scope, real);
}

static void obey_list(struct walk_config *config, struct scope *scope, const char *root,
                      struct arena *arena)
{
    char *real = path_resolve(root);
    struct buffer walked = {0};
    struct buffer name = {0};
    buffer_set(&walked, span_of(root));
    if (real && find_ruled_part(scope, real, &walked, &name)) {
        struct excludes *excludes = arena_take(arena, sizeof *excludes);
        *excludes = scope_excludes(scope, arena_copy(arena, buffer_span(&walked)),
                                   arena_copy(arena, buffer_span(&name)));
        excludes->next = config->excludes.next;
        config->excludes.next = excludes;
        config->follow_links |= scope->record.follows_links;
    }
    buffer_free(&walked);
    buffer_free(&name);
    free(real);
}

uint64_t audit_walk(struct audit *audit, const struct walk_config *given)
{
    const struct walk_visitor visitor = {.file = visit, .error = give_error, .context = audit};
    uint64_t skipped_links = 0;
    for (size_t i = 0; i < audit->roots->count; i++) {
        struct walk_config config = *given;
        struct arena arena = {0};
        for (struct ruling_list *list = audit->ruling_lists; list; list = list->next)
            obey_list(&config, &list->scope, audit->roots->each[i], &arena);
        skipped_links += walk(&config, pipeline_main_worker(audit->pipeline)->pool,
                              audit->roots->each[i], visitor);
        arena_free(&arena);
    }
    return skipped_links;
}

bool audit_covers_an_entry(const struct audit *audit)
{
    return audit->covers_an_entry;
}

/* A move shows both paths from the working directory. */
static struct verdict verdict_on_missing(const struct unmatched_file *entry)
{
    if (!entry->partner)
        return (struct verdict){
            .kind = VERDICT_MISSING,
            .path = entry->name,
            .base_size = entry->base_size,
        };
    return (struct verdict){
        .kind = VERDICT_MOVE_FOUND,
        .path = entry->base_size > 0 ? path_without_dots(entry->name) : entry->name,
        .moved_to = entry->partner->name,
    };
}

static void free_unmatched(struct unmatched_list *list)
{
    for (struct unmatched_file *file; (file = list->first); free(file))
        list->first = file->next;
}

void audit_finish(struct audit *audit)
{
    pipeline_drain(audit->pipeline);
    for (const struct unmatched_file *entry = audit->missing.first; entry; entry = entry->next)
        give(audit, verdict_on_missing(entry));
    for (const struct unmatched_file *file = audit->new_files.first; file; file = file->next)
        if (!file->partner)
            give(audit, (struct verdict){.kind = VERDICT_NEW, .path = file->name});

    for (struct ruling_list *list; (list = audit->ruling_lists); free(list)) {
        audit->ruling_lists = list->next;
        scope_free(&list->scope);
    }
    roots_free(&audit->located_roots);
    moves_free(&audit->moves);
    free_unmatched(&audit->missing);
    free_unmatched(&audit->new_files);
    table_free(&audit->known);
    table_free(&audit->ignored);
    buffer_free(&audit->key);
    buffer_free(&audit->last_directory);
    free(audit);
}
