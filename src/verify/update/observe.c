/*
 * The walks and the reads of an update. What becomes of a new file depends on the entries that have
 * vanished, so it is read only when those are known: last, or at once if there are no entries.
 */
#include "config.h"

#include "verify/update/observe.h"

#include "base/error.h"
#include "verify/candidates.h"
#include "verify/update/guards.h"

struct observer {
    struct update *update;
    struct kept_list *list;
    const struct observer_config *config;
    struct job_handler if_changed, always; /* when they read a file */
    size_t root;                           /* the one being walked */
    size_t cursor;                         /* the first old entry that the walks have not passed */
    struct buffer path;

    /* For the entries that the walks have not met. */
    struct buffer last_link;
    struct table new_files; /* by root and normal form; it is filled when it is first needed */
    struct normaliser normaliser;
    struct buffer key;
};

struct job_data {
    struct kept_entry *kept; /* only the main thread follows it */
    struct stamp stamp;
    bool is_named;
    const struct verify_config *policy;
};

static bool is_cancelled(const struct observer *observer)
{
    return *observer->config->is_cancelled;
}

static bool follows_links(const struct observer *observer)
{
    return observer->config->plan->scope.record.follows_links;
}

/* From the working directory. */
static char *path_of(struct observer *observer, const struct kept_entry *kept)
{
    return root_path_to(&observer->list->roots->each[kept->root], kept->subpath, &observer->path);
}

static void take_failure(const struct observer *observer, struct kept_entry *kept,
                         enum finding finding, int error)
{
    update_take(observer->update, kept, &(struct observation){.finding = finding, .error = error});
}

static bool needs_reading(const struct job *job, const struct stat *status)
{
    const struct job_data *data = job->data;
    const struct stamp file = stamp_of((uint64_t)status->st_size, status->st_mtim);
    return decide_must_read(&data->stamp, &file, data->is_named, data->policy);
}

static void take_unopened(const struct observer *observer, struct kept_entry *kept,
                          const struct result *result)
{
    const struct observation observation = {
        .finding = result->stated_size == kept->stamp.size ? FOUND_UNOPENED : FOUND_RESIZED,
        .file = stamp_of(result->stated_size, result->mtime),
    };
    update_take(observer->update, kept, &observation);
}

/* Returns an error or 0. */
static int take_read(const struct observer *observer, struct kept_entry *kept,
                     const struct job *job, const struct result *result)
{
    const struct value expected = kept_list_value_form(observer->list, kept);
    const struct value found = value_found(&expected, job->engines, &result->sums, 0);
    struct observation observation = {
        .finding = FOUND_MISMATCH,
        .file = stamp_of(result->sums.size, result->mtime),
        .crc = found.crc,
    };
    if (!kept->is_listed)
        observation.finding = FOUND_NEW;
    else if (found.crc == expected.crc && found.size == expected.size)
        observation.finding = FOUND_MATCH;

    /* The CRC of a part would be MODIFIED ever after. */
    const bool is_final = !kept->is_listed || observer->update->policy->accepts;
    if (result->has_grown && (is_final || kept_list_may_change(observer->list, kept)))
        return ERROR_GREW;

    const bool may_need_line = observation.finding != FOUND_MATCH || kept->is_respelled;
    const int error = may_need_line ? kept_list_check_name(observer->list, kept) : 0;
    if (!error)
        update_take(observer->update, kept, &observation);
    return error;
}

/* Its folder may have been renamed, so any vanished entry may lie where no walk has looked. */
static void take_disappearance(const struct observer *observer, struct kept_entry *kept,
                               const char *path)
{
    observer->update->missed_something = true;
    if (kept->is_listed)
        return; /* it is looked for again */
    update_take_finding(observer->update, kept, FOUND_OUT_OF_SIGHT);
    update_give_warning(observer->update, path, REASON_WENT_AWAY);
}

static void take_result(void *context, const struct job *job, const struct result *result)
{
    const struct observer *observer = context;
    struct kept_entry *kept = ((const struct job_data *)job->data)->kept;
    if (result->error == ERROR_STOPPED)
        return;
    if (path_is_absent(result->error)) {
        take_disappearance(observer, kept, job->source.name);
    } else if (result->error) {
        take_failure(observer, kept, FOUND_UNREADABLE, result->error);
    } else if (!result->was_read) {
        take_unopened(observer, kept, result);
    } else {
        const int error = take_read(observer, kept, job, result);
        if (error) {
            update_take_finding(observer->update, kept, FOUND_OUT_OF_SIGHT);
            update_give_error(observer->update, job->source.name, error);
        }
    }
    if (result->was_read || observer->update->has_unsaved_entries)
        observer->config->after_file(observer->config->context);
}

static void submit(struct observer *observer, struct kept_entry *kept, struct source source)
{
    const struct job_data data = {
        .kept = kept,
        .stamp = kept->stamp,
        .is_named = kept_list_names(observer->list, kept),
        .policy = observer->update->policy,
    };
    const struct job job = {
        .source = source,
        .engines = kept_list_engines(observer->list, kept),
        .handler = kept->finding == FOUND_NOTHING_YET ? &observer->if_changed : &observer->always,
        .data = &data,
    };
    if (job.engines) {
        pipeline_submit(observer->config->pipeline, &job);
        return;
    }
    update_take_finding(observer->update, kept, FOUND_OUT_OF_SIGHT);
    update_give_error(observer->update, source.name, ENOTSUP);
}

/* Step 1: the walks, beside the entries, which have the same order. */

/* The old entry at the cursor, once that has passed all that come before the subpath. */
static struct kept_entry *advance_to(struct observer *observer, struct span subpath)
{
    const struct entry_array *old = &observer->list->old;
    for (; observer->cursor < old->count; observer->cursor++) {
        struct kept_entry *kept = old->each[observer->cursor];
        if (kept->root > observer->root)
            return NULL;
        if (kept->root == observer->root && path_compare(kept->subpath, subpath) >= 0)
            return kept;
    }
    return NULL;
}

static struct span subpath_of(const struct observer *observer, const char *path)
{
    const size_t size = strlen(observer->list->roots->each[observer->root].path);
    return span_of(strlen(path) > size ? path + size : "");
}

/* A root that lies within this one has a walk of its own. */
static bool is_another_roots(struct observer *observer, struct span subpath)
{
    struct roots *roots = observer->list->roots;
    const struct root *root = &roots->each[observer->root];
    if (roots->count == 1 || subpath.size == 0)
        return false;
    observer->path.size = 0;
    buffer_printf(&observer->path, "%s/%s", root->real, subpath.data);
    const char *rest;
    const struct root *inner = roots_locate(roots, observer->path.data, &rest);
    return inner && inner != root;
}

static void note_new_file(struct observer *observer, const struct source *file, struct span subpath)
{
    struct kept_list *list = observer->list;
    struct kept_entry *kept = kept_list_add(list, &list->added, "", subpath.data);
    kept->root = (uint32_t)observer->root;
    kept->place = list->places[observer->root];
    kept->model = list->format.layout == LAYOUT_TAGGED ? list->model : NULL;
    kept->finding = FOUND_NEW_UNREAD;
    if (observer->update->has_sought_all_entries)
        submit(observer, kept, *file);
}

static void visit_file(void *context, const struct source *file, struct file_id directory)
{
    (void)directory;
    struct observer *observer = context;
    const struct span subpath = subpath_of(observer, file->name);
    if (replacement_owns(observer->config->list_file, file->name) ||
        is_another_roots(observer, subpath))
        return;
    bool is_listed = false;
    for (struct kept_entry *kept;
         (kept = advance_to(observer, subpath)) && spans_equal(kept->subpath, subpath);
         observer->cursor++) {
        if (kept->finding == FOUND_DUPLICATE)
            continue;
        const bool is_another_entrys = is_listed && kept->is_respelled;
        if (is_another_entrys)
            update_take_finding(observer->update, kept, FOUND_GONE);
        else
            submit(observer, kept, *file);
        is_listed = true;
    }
    if (!is_listed)
        note_new_file(observer, file, subpath);
}

static void visit_mount_point(void *context, const char *path)
{
    struct observer *observer = context;
    const struct span subpath = subpath_of(observer, path);
    if (!is_another_roots(observer, subpath))
        guards_add_mount_point(observer->list, observer->root, subpath);
}

static void fail_walk(void *context, const char *path, int error)
{
    struct observer *observer = context;
    const struct span subpath = subpath_of(observer, path);
    update_give_error(observer->update, path, error);
    for (struct kept_entry *kept;
         (kept = advance_to(observer, subpath)) && path_is_within(kept->subpath, subpath);
         observer->cursor++)
        update_take_finding(observer->update, kept, FOUND_OUT_OF_SIGHT);
}

/* Returns how many links it has skipped. */
static uint64_t walk_root(struct observer *observer, const struct root *root)
{
    const struct walk_visitor visitor = {
        .file = visit_file,
        .mount_point = visit_mount_point,
        .error = fail_walk,
        .context = observer,
    };
    struct walk_config config = plan_walk_config(observer->config->plan, root);
    config.is_cancelled = observer->config->is_cancelled;
    const struct source file = {.name = root->path, .origin = ORIGIN_WALKED_LINK};
    if (root->error && !root_may_be_gone(root, observer->update->policy->accepts))
        fail_walk(observer, root->path, root->error);
    else if (root->is_excluded)
        update_give_warning(observer->update, root->path, REASON_EXCLUDED);
    else if (root->is_directory)
        return walk(&config, pipeline_main_worker(observer->config->pipeline)->pool, root->path,
                    visitor);
    else if (!root->error)
        visit_file(observer, &file, (struct file_id){0});
    return 0;
}

static uint64_t walk_roots(struct observer *observer)
{
    const struct roots *roots = observer->list->roots;
    uint64_t skipped_links = 0;
    for (; observer->root < roots->count && !is_cancelled(observer); observer->root++)
        if (roots->each[observer->root].is_in_run)
            skipped_links += walk_root(observer, &roots->each[observer->root]);
    pipeline_drain(observer->config->pipeline);
    return skipped_links;
}

/* Step 2: the entries that the walks have not met. They may lie behind a link, say. */

/*
 * Whether a link lies between the root and the file. It warns once of each, and restores the path.
 */
static bool lies_behind_link(struct observer *observer, char *path, size_t subpath_size)
{
    struct buffer *last = &observer->last_link;
    bool is_behind = last->size > 0 && path_is_within(span_of(path), buffer_span(last));
    char *const subpath = path + strlen(path) - subpath_size;
    for (char *slash = subpath; !is_behind && (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        is_behind = path_is_link(path);
        if (is_behind)
            update_give_warning(observer->update, buffer_set(last, span_of(path)),
                                REASON_BEHIND_LINK);
        *slash = '/';
    }
    return is_behind || (subpath_size > 0 && path_is_link(path));
}

static struct span key_of(struct observer *observer, const struct kept_entry *kept)
{
    if (normalise_name(&observer->normaliser, kept->subpath, true, &observer->key) != 0)
        buffer_set(&observer->key, kept->subpath);
    buffer_add(&observer->key, &kept->root, sizeof kept->root);
    return buffer_span(&observer->key);
}

/* The new file whose name is the entry's in another spelling, or NULL. */
static struct kept_entry *find_respelled(struct observer *observer, const struct kept_entry *kept)
{
    const struct entry_array *added = &observer->list->added;
    const bool is_filled = observer->new_files.count > 0;
    for (size_t i = 0; !is_filled && i < added->count; i++) {
        const struct span key = key_of(observer, added->each[i]);
        struct kept_entry **file =
            table_add(&observer->new_files, key.data, key.size, sizeof(struct kept_entry *));
        *file = added->each[i];
    }
    const struct span key = key_of(observer, kept);
    struct kept_entry *const *file = table_find(&observer->new_files, key.data, key.size);
    return file ? *file : NULL;
}

/* 7-Zip lists a directory as "00000000  name/". */
static bool names_a_directory(const struct observer *observer, const struct kept_entry *kept)
{
    const char *name = kept_list_parse(observer->list, kept, kept->old_line).name;
    return !name[path_directory_size(name)];
}

/*
 * Where case is ignored, the walk has met the file in another spelling. With a stamp, that is a
 * move like any other. Without one, the list is another tool's, and the entry takes the file's
 * spelling.
 */
static void take_unwalked_file(struct observer *observer, struct kept_entry *kept, char *path)
{
    const bool is_behind_link =
        !follows_links(observer) && lies_behind_link(observer, path, kept->subpath.size);
    struct kept_entry *file = is_behind_link ? NULL : find_respelled(observer, kept);
    if (file && kept->stamp.kind != STAMP_NONE) {
        update_take_finding(observer->update, kept, FOUND_GONE);
        return;
    }
    if (file) {
        update_take_finding(observer->update, file, FOUND_OUT_OF_SIGHT);
        kept->subpath = file->subpath;
        kept->is_respelled = true;
    }
    submit(observer, kept, (struct source){.name = path, .origin = ORIGIN_WALKED_LINK});
}

static void look_for(struct observer *observer, struct kept_entry *kept)
{
    char *path = path_of(observer, kept);
    struct stat status = {0};
    const int error = path_stat(AT_FDCWD, path, &status, 0) != 0 ? errno : 0;
    const struct root *root = &observer->list->roots->each[kept->root];
    const struct excludes excludes = plan_walk_config(observer->config->plan, root).excludes;
    if (root->is_excluded || exclude_covers(&excludes, path, kept->subpath.size) ||
        (!error && replacement_owns(observer->config->list_file, path)))
        update_take_finding(observer->update, kept, FOUND_EXCLUDED);
    else if (path_is_absent(error))
        update_take_finding(observer->update, kept, FOUND_GONE);
    else if (error)
        take_failure(observer, kept, FOUND_UNREADABLE, error);
    else if (S_ISDIR(status.st_mode))
        update_take_finding(observer->update, kept,
                            names_a_directory(observer, kept) ? FOUND_OUT_OF_SIGHT : FOUND_GONE);
    else if (!S_ISREG(status.st_mode))
        take_failure(observer, kept, FOUND_NOT_REGULAR, ERROR_NOT_REGULAR);
    else
        take_unwalked_file(observer, kept, path);
}

static void look_for_the_rest(struct observer *observer)
{
    const struct entry_array *old = &observer->list->old;
    for (size_t i = 0; i < old->count && !is_cancelled(observer); i++)
        if (old->each[i]->finding == FOUND_NOTHING_YET)
            look_for(observer, old->each[i]);
    pipeline_drain(observer->config->pipeline);
    if (observer->new_files.count > 0)
        kept_list_sort(observer->list); /* an entry that is respelled may have changed its place */
    observer->update->has_sought_all_entries |= !is_cancelled(observer);
}

/* Step 3: the files that contents may have moved to. */

static void read_file(struct observer *observer, struct kept_entry *kept, const char *path)
{
    const bool may_be_link = follows_links(observer) || kept->subpath.size == 0 || kept->is_listed;
    const enum origin origin = may_be_link ? ORIGIN_WALKED_LINK : ORIGIN_WALKED;
    submit(observer, kept, (struct source){.name = path, .origin = origin});
}

/* Of the entries whose contents may have moved. False if some of them are unknown. */
static bool collect_vanished_sizes(const struct entry_array *old, struct table *sizes)
{
    for (size_t i = 0; i < old->count; i++) {
        const struct stamp *stamp = &old->each[i]->stamp;
        if (!kept_entry_has_vanished(old->each[i]) && old->each[i]->finding != FOUND_OUTSIDE)
            continue;
        if (!stamp_is_good(stamp))
            return false;
        table_add(sizes, &stamp->size, sizeof stamp->size, 0);
    }
    return true;
}

static bool has_one_of_sizes(const char *path, const struct table *sizes)
{
    struct stat status;
    if (path_stat(AT_FDCWD, path, &status, 0) != 0)
        return true; /* the reading will report it */
    const uint64_t size = (uint64_t)status.st_size;
    return table_find(sizes, &size, sizeof size);
}

/* Of the entries with that finding, it reads those whose files have the size of a vanished one. */
static void read_possible_moves(struct observer *observer, const struct entry_array *entries,
                                enum finding finding)
{
    struct table sizes = {0};
    const bool knows_sizes = collect_vanished_sizes(&observer->list->old, &sizes);
    for (size_t i = 0; i < entries->count && !is_cancelled(observer); i++) {
        if (entries->each[i]->finding != finding)
            continue;
        const char *path = path_of(observer, entries->each[i]);
        if (!knows_sizes || has_one_of_sizes(path, &sizes))
            read_file(observer, entries->each[i], path);
    }
    pipeline_drain(observer->config->pipeline);
    table_free(&sizes);
}

static void read_new_files(struct observer *observer)
{
    const struct kept_list *list = observer->list;
    if (list->changed.count > 0)
        read_possible_moves(observer, &list->old, FOUND_RESIZED);
    /* An emptied place may be the wrong disk, whose files are not worth reading without a move. */
    if (list->added.count > 0 && update_pair(observer->update)) {
        read_possible_moves(observer, &list->added, FOUND_NEW_UNREAD);
        if (!is_cancelled(observer))
            update_pair(observer->update);
    }
    for (size_t i = 0; i < list->added.count && !is_cancelled(observer); i++) {
        struct kept_entry *kept = list->added.each[i];
        if (kept->finding == FOUND_NEW_UNREAD && !kept->is_guarded)
            read_file(observer, kept, path_of(observer, kept));
    }
    pipeline_drain(observer->config->pipeline);
}

uint64_t update_observe(struct update *update, const struct observer_config *config)
{
    struct observer observer = {
        .update = update,
        .list = update->list,
        .config = config,
    };
    observer.always = (struct job_handler){
        .report = take_result,
        .context = &observer,
        .data_size = sizeof(struct job_data),
    };
    observer.if_changed = observer.always;
    observer.if_changed.needs_reading = needs_reading;

    update->has_sought_all_entries = update->list->old.count == 0;
    guards_locate(update->list);
    const uint64_t skipped_links = walk_roots(&observer);
    look_for_the_rest(&observer);
    read_new_files(&observer);
    buffer_free(&observer.path);
    buffer_free(&observer.last_link);
    table_free(&observer.new_files);
    normaliser_free(&observer.normaliser);
    buffer_free(&observer.key);
    return skipped_links;
}
