/* Submits a file as a job, and turns the result into a finding. */
#include "config.h"

#include "verify/update/observer.h"

#include "base/clock.h"
#include "base/error.h"
#include "list/kept/file_time.h"
#include "verify/candidates.h"
#include "verify/update/store.h"

enum {
    SECONDS_BETWEEN_SAVES = 60
};

struct job_data {
    /* Only the main thread follows these. */
    struct observer *observer;
    struct kept_entry *entry, *cached;
    struct found_file *file;

    /* The file is not read if it fits one of these. */
    struct stamp listed_stamp, cached_stamp;
};

static bool needs_reading(const struct job *job, const char *path, const struct input *input)
{
    (void)path;
    const struct job_data *data = job->data;
    const struct stamp file = stamp_of((uint64_t)input->status.st_size, input->status.st_mtim);
    return !stamp_fits_file(&data->listed_stamp, &file) &&
           !stamp_fits_file(&data->cached_stamp, &file);
}

static void leave_out(struct kept_entry *entry, struct found_file *file)
{
    if (entry)
        kept_entry_find(entry, FOUND_OUT_OF_SIGHT);
    if (file)
        file->state = FILE_LEFT_OUT;
}

static void take_crc(const struct observer *observer, const struct job *job,
                     const struct result *result)
{
    const struct job_data *data = job->data;
    struct kept_entry *entry = data->entry;
    if (entry)
        entry->file = kept_list_add_file(observer->list, entry->name, entry);
    struct found_file *file = entry ? entry->file : data->file;
    const struct value listed = kept_list_value(observer->list, entry);
    const bool was_read = result->was_read;
    file->stamp = stamp_of(was_read ? result->sums.size : result->stated_size, result->mtime);
    file->crc =
        was_read ? value_found(&listed, job->engines, &result->sums, 0).crc : data->cached->crc;
    const bool matches =
        entry && file->crc == listed.crc && (!listed.has_size || file->stamp.size == listed.size);

    /* The CRC of a part would be MODIFIED ever after. */
    int error = result->has_grown ? ERROR_GREW : 0;
    if (!error && (!matches || entry->is_respelled))
        error = kept_list_check_name(observer->list, file);
    if (error) {
        leave_out(entry, file);
        update_give_error(observer->update, job->source.name, error);
        return;
    }
    file->state = FILE_READ;
    if (entry)
        kept_entry_find(entry, matches ? FOUND_MATCH : FOUND_MISMATCH);
    if (data->cached)
        data->cached->decision.action = ACTION_DROP;
}

/* Its folder may have been renamed, so any vanished entry may lie where no walk has looked. */
static void take_disappearance(const struct observer *observer, const struct job *job)
{
    const struct job_data *data = job->data;
    observer->update->missed_something = true;
    if (data->entry)
        return; /* it is looked for again */
    leave_out(NULL, data->file);
    update_give_warning(observer->update, job->source.name, REASON_WENT_AWAY);
}

/* A cache that cannot be saved now matters only if the run is interrupted, which then says so. */
static void save_cache_if_due(struct observer *observer)
{
    const uint64_t seconds = (clock_nanoseconds() - observer->last_save) / NANOSECONDS_PER_SECOND;
    if (seconds < SECONDS_BETWEEN_SAVES || observer->update->policy->dry_run)
        return;
    store_cache(observer->list, &observer->cache.lines.entries, observer->file);
    observer->last_save = clock_nanoseconds();
}

static void take_result(void *context, const struct job *job, const struct result *result)
{
    (void)context;
    const struct job_data *data = job->data;
    struct observer *observer = data->observer;
    const struct stamp stated = stamp_of(result->stated_size, result->mtime);
    if (result->error == ERROR_STOPPED)
        return;
    if (path_is_absent(result->error)) {
        take_disappearance(observer, job);
    } else if (result->error) {
        leave_out(data->entry, data->file);
        update_give_unreadable(observer->update,
                               data->entry ? &data->entry->name : &data->file->name, result->error);
    } else if (!result->was_read && stamp_fits_file(&data->listed_stamp, &stated)) {
        kept_entry_find(data->entry, FOUND_UNCHANGED);
    } else {
        take_crc(observer, job, result);
    }
    if (result->was_read)
        save_cache_if_due(observer);
}

static const struct job_handler read_always = {.report = take_result,
                                               .data_size = sizeof(struct job_data)};
static const struct job_handler read_if_changed = {
    .report = take_result,
    .data_size = sizeof(struct job_data),
    .needs_reading = needs_reading,
};

void observer_read(struct observer *observer, struct kept_entry *entry, struct found_file *file,
                   struct source source)
{
    const struct engine_list *engines = kept_list_engines(observer->list, entry);
    if (!engines) {
        leave_out(entry, file);
        update_give_error(observer->update, source.name, ENOTSUP);
        return;
    }
    /* A file that --accept names is taken as it is now, whatever its time says. */
    const struct kept_name *name = entry ? &entry->name : &file->name;
    const bool trusts_stamps =
        !(observer->update->policy->accepts && kept_list_is_named(observer->list, name));
    struct job_data data = {.observer = observer,
                            .entry = entry,
                            .file = file,
                            .cached = cache_find(&observer->cache, source.name)};
    if (trusts_stamps && entry)
        data.listed_stamp = entry->stamp;
    if (trusts_stamps && data.cached && kept_list_engines(observer->list, data.cached) == engines)
        data.cached_stamp = data.cached->stamp;
    const struct job job = {
        .source = source,
        .engines = engines,
        .handler = entry || data.cached ? &read_if_changed : &read_always,
        .data = &data,
    };
    pipeline_submit(observer->pipeline, &job);
}
