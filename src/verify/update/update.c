#include "config.h"

#include "verify/update/update.h"

#include "base/error.h"
#include "tree/exclude.h"

struct job_data {
    struct kept_entry *kept; /* NULL for a new file; only the main thread follows it */
    struct stamp stamp;
    size_t root;
};

/* From the working directory. NULL without memory. */
static char *path_of(struct update *update, const struct kept_entry *kept)
{
    buffer_set(&update->path, span_of(update->list->roots.each[kept->root].path));
    if (kept->key.size > 0)
        path_append(&update->path, "");
    buffer_add(&update->path, kept->key.data, kept->key.size);
    return buffer_string(&update->path);
}

struct detection {
    struct candidates candidates;
    struct expected_crc expected;
    const struct crc_model *model;
    bool is_settled;
};

static void judge_for_detection(void *context, const struct job *job, const struct result *result)
{
    struct detection *detection = context;
    const struct verdict verdict =
        candidates_judge(&detection->candidates, &detection->expected, job, result);
    detection->is_settled = verdict.settles_model;
    if (verdict.model)
        detection->model = crc_model_find(verdict.model->name);
}

static bool always(const struct job *job, const struct stat *status)
{
    (void)job, (void)status;
    return true;
}

const struct crc_model *update_detect_model(struct update *update,
                                            const struct verify_config *config)
{
    struct kept_list *list = update->list;
    struct detection detection = {{config, update->engines}};
    const struct job_handler handler = {judge_for_detection, &detection, .needs_reading = always};
    for (size_t i = 0; i < list->old.count && !detection.is_settled; i++) {
        const struct kept_entry *kept = list->old.each[i];
        struct entry entry;
        if (kept->model || !kept_list_parse(list, kept, &entry))
            continue;
        if (kept->has_root) {
            path_of(update, kept);
        } else {
            buffer_set(&update->path, span_of(list->roots.base));
            path_append(&update->path, entry.name);
        }
        detection.expected = entry.expected;
        const struct engine_list *engines =
            candidates_engines(&detection.candidates, &entry.expected);
        if (!engines || !buffer_string(&update->path))
            return NULL;
        pipeline_submit(update->pipeline,
                        &(struct job){{update->path.data, ORIGIN_WALKED_LINK}, engines, &handler});
        pipeline_drain(update->pipeline);
    }
    return detection.model;
}

static bool needs_reading(const struct job *job, const struct stat *status)
{
    const struct stamp *stamp = &((const struct job_data *)job->data)->stamp;
    const struct stamp now = stamp_of(0, status->st_mtim);
    return !stamp->is_set || !stamp_has_time(stamp, &now);
}

static int add_file(struct update *update, const struct job *job, const struct result *result)
{
    struct kept_list *list = update->list;
    const size_t root = ((const struct job_data *)job->data)->root;
    const bool is_decimal = list->format.layout == LAYOUT_DECIMAL;
    struct value form = {.notation = list->format.base64 ? NOTATION_BASE64 : NOTATION_HEX,
                         .has_size = list->format.with_size || is_decimal};
    form.notation = is_decimal ? NOTATION_DECIMAL : form.notation;
    const struct value value = value_found(&form, job->engines, &result->sums, 0);
    const struct span key = span_of(job->source.name + strlen(list->roots.each[root].path));
    const int error = kept_list_set(list, NULL, root, key, job->engines->each[0], &value);
    if (!error)
        list->added.each[list->added.count - 1]->stamp = stamp_of(result->sums.size, result->mtime);
    return error;
}

/* Only a stamp with another time can vouch that a change was an edit. */
static int judge_entry(struct update *update, struct kept_entry *kept, const struct job *job,
                       const struct result *result)
{
    struct entry entry;
    if (!kept_list_parse(update->list, kept, &entry))
        return ENOMEM;
    const struct value expected = entry.expected.value;
    const struct value found = value_found(&expected, job->engines, &result->sums, 0);
    const bool matches = found.crc == expected.crc && found.size == expected.size;
    const bool is_edit = !matches && kept->stamp.is_set;
    const int error = is_edit || kept->is_respelled
                          ? kept_list_set(update->list, kept, kept->root, kept->key,
                                          job->engines->each[0], is_edit ? &found : &expected)
                          : 0;
    if (error)
        return error;
    kept->state = is_edit ? ENTRY_UPDATED : ENTRY_KEPT;
    kept->stamp = stamp_of(result->sums.size, result->mtime);
    update->list->has_changed = true;
    update->unchanged += matches;
    if (!matches && !is_edit)
        update_give(update, (struct verdict){VERDICT_FAILED, job->source.name,
                                             .model = &job->engines->each[0]->model,
                                             .expected = expected, .found = found});
    return 0;
}

static void report(void *context, const struct job *job, const struct result *result)
{
    struct update *update = context;
    struct kept_entry *kept = ((const struct job_data *)job->data)->kept;
    int error = result->error;
    if (error == ERROR_STOPPED || path_is_absent(error))
        return; /* an entry stays unseen */
    if (kept)
        kept->state = ENTRY_KEPT;
    if (!error && result->was_read)
        error = kept ? judge_entry(update, kept, job, result) : add_file(update, job, result);
    else if (!error && kept && result->stated_size != kept->stamp.size)
        update_give(update, (struct verdict){
                                VERDICT_FAILED, job->source.name, .expected.size = kept->stamp.size,
                                .found.size = result->stated_size, .kept_its_time = true});
    else if (!error)
        update->unchanged++;
    if (error)
        update_give(update, (struct verdict){result->error ? VERDICT_UNREADABLE : VERDICT_ERROR,
                                             job->source.name, .error = error});
    update->after_file(update->sink.context);
}

static void submit(struct update *update, struct kept_entry *kept, const struct source *source)
{
    const struct crc_model *model = kept && kept->model ? kept->model : update->list->model;
    const struct engine_list *engines = engine_cache_get(update->engines, &model, 1);
    const struct job_data data = {kept, kept ? kept->stamp : (struct stamp){0}, update->root};
    if (engines)
        pipeline_submit(update->pipeline, &(struct job){*source, engines, &update->handler, &data});
    else
        update_give_error(update, source->name, update->engines->refused ? ENOTSUP : ENOMEM);
}

static bool is_own_file(const struct update *update, const char *path)
{
    const char *name = path + path_directory_size(path);
    for (size_t i = 0; i < OWN_FILE_COUNT; i++) {
        const char *own = update->own_files[i];
        struct stat theirs;
        struct stat ours;
        if (strcmp(name, own + path_directory_size(own)) != 0)
            continue;
        /* Our temporary file may have been renamed since its directory was read. */
        if (path_stat(AT_FDCWD, path, &theirs, AT_SYMLINK_NOFOLLOW) != 0 ||
            (lstat(own, &ours) == 0 && file_id_equal(file_id_of(&ours), file_id_of(&theirs))))
            return true;
    }
    return false;
}

/* The old entry at the cursor, once that has passed all that come before the key. */
static struct kept_entry *advance_to(struct update *update, struct span key)
{
    const struct entry_array *old = &update->list->old;
    for (; update->cursor < old->count; update->cursor++) {
        struct kept_entry *kept = old->each[update->cursor];
        if (!kept->has_root || kept->root > update->root)
            return NULL;
        if (kept->root == update->root && kept_keys_compare(kept->key, key) >= 0)
            return kept;
    }
    return NULL;
}

static struct span key_of(const struct update *update, const char *path)
{
    const size_t size = strlen(update->list->roots.each[update->root].path);
    return span_of(strlen(path) > size ? path + size : "");
}

/* A root that lies within this one has a walk of its own. */
static bool is_another_roots(struct update *update, struct span key)
{
    struct roots *roots = &update->list->roots;
    const struct root *root = &roots->each[update->root];
    if (roots->count == 1 || key.size == 0)
        return false;
    update->path.size = 0;
    buffer_printf(&update->path, "%s/%s", root->real, key.data);
    const char *rest;
    const struct root *inner =
        update->path.failed ? NULL : roots_locate(roots, update->path.data, &rest);
    return inner && inner != root;
}

static void visit(void *context, const struct source *file, struct file_id directory)
{
    (void)directory;
    struct update *update = context;
    const struct span key = key_of(update, file->name);
    if (is_own_file(update, file->name) || is_another_roots(update, key))
        return;
    bool is_listed = false;
    for (struct kept_entry *kept;
         (kept = advance_to(update, key)) && kept_keys_compare(kept->key, key) == 0;
         update->cursor++) {
        if (is_listed && kept->is_respelled)
            kept->state = ENTRY_VANISHED; /* this file is another entry's */
        else
            submit(update, kept, file);
        is_listed = true;
    }
    if (!is_listed)
        submit(update, NULL, file);
}

/* Whatever is listed below a directory that cannot be read is kept. */
static void fail_walk(void *context, const char *path, int error)
{
    struct update *update = context;
    const struct span key = key_of(update, path);
    update_give_error(update, path, error);
    for (struct kept_entry *kept; (kept = advance_to(update, key)); update->cursor++) {
        const bool is_below =
            kept->key.size >= key.size && memcmp(kept->key.data, key.data, key.size) == 0 &&
            (key.size == 0 || kept->key.size == key.size || kept->key.data[key.size] == '/');
        if (!is_below)
            break;
        kept->state = ENTRY_KEPT;
    }
}

static bool is_excluded(const struct update *update, char *path, size_t key_size)
{
    bool excluded = key_size > 0 && exclude_matches(&update->walk->excludes, path);
    for (char *slash = path + strlen(path) - key_size; !excluded && (slash = strchr(slash, '/'));
         slash++) {
        *slash = '\0';
        excluded = exclude_matches(&update->walk->excludes, path);
        *slash = '/';
    }
    return excluded;
}

/* That the walk has not met a file does not prove it gone: it may lie behind a link, say. */
static void look_for(struct update *update, struct kept_entry *kept)
{
    char *path = path_of(update, kept);
    struct stat status = {0};
    const int error = path && path_stat(AT_FDCWD, path, &status, 0) != 0 ? errno : 0;
    kept->state = ENTRY_KEPT;
    if (!path) {
        update_give_error(update, update->title, ENOMEM);
    } else if (is_excluded(update, path, kept->key.size) || (!error && is_own_file(update, path))) {
        kept->state = ENTRY_EXCLUDED;
    } else if (path_is_absent(error)) {
        kept->state = ENTRY_VANISHED;
    } else if (error) {
        update_give(update, (struct verdict){VERDICT_UNREADABLE, path, .error = error});
    } else if (S_ISDIR(status.st_mode)) {
        struct entry entry;
        if (kept_list_parse(update->list, kept, &entry) &&
            entry.name[path_directory_size(entry.name)])
            kept->state = ENTRY_VANISHED; /* but 7-Zip's "dir/" stays */
    } else {
        submit(update, kept, &(struct source){path, ORIGIN_WALKED_LINK});
    }
}

static bool is_cancelled(const struct update *update)
{
    return update->walk->is_cancelled && *update->walk->is_cancelled;
}

void update_compare(struct update *update)
{
    struct kept_list *list = update->list;
    update->handler =
        (struct job_handler){report, update, sizeof(struct job_data), NULL, needs_reading};
    struct pool *pool = pipeline_main_worker(update->pipeline)->pool;
    for (; update->root < list->roots.count && !is_cancelled(update); update->root++) {
        const struct root *root = &list->roots.each[update->root];
        if (root->is_directory)
            walk(update->walk, pool, root->path, (struct walk_visitor){visit, fail_walk, update});
        else if (!root->error)
            visit(update, &(struct source){root->path, ORIGIN_WALKED_LINK}, (struct file_id){0});
        else if (!root->has_entries || !path_is_absent(root->error))
            fail_walk(update, root->path, root->error);
    }
    pipeline_drain(update->pipeline);
    for (size_t i = 0; i < list->old.count && !is_cancelled(update); i++) {
        struct kept_entry *kept = list->old.each[i];
        if (kept->state == ENTRY_UNSEEN)
            look_for(update, kept);
        list->has_changed |= kept->state == ENTRY_VANISHED || kept->state == ENTRY_EXCLUDED;
    }
    pipeline_drain(update->pipeline);
    buffer_free(&update->path);
}
