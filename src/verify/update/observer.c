/* Submits an entry's file as a job, and turns the result into a finding. */
#include "config.h"

#include "verify/update/observer.h"

#include "base/error.h"
#include "verify/candidates.h"

struct job_data {
    struct kept_entry *kept; /* only the main thread follows it */
    struct stamp stamp;
    bool is_named;
    const struct verify_config *policy;
};

void observer_take_failure(const struct observer *observer, struct kept_entry *kept,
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
        observer_take_failure(observer, kept, FOUND_UNREADABLE, result->error);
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

void observer_read(struct observer *observer, struct kept_entry *kept, struct source source)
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

void observer_init(struct observer *observer, struct update *update,
                   const struct observer_config *config)
{
    *observer = (struct observer){
        .update = update,
        .list = update->list,
        .config = config,
        .always = {.report = take_result,
                   .context = observer,
                   .data_size = sizeof(struct job_data)},
    };
    observer->if_changed = observer->always;
    observer->if_changed.needs_reading = needs_reading;
}
