/* Reads one file for an update, and gives the update what that has shown. */
#ifndef VERIFY_UPDATE_OBSERVER_H
#define VERIFY_UPDATE_OBSERVER_H

#include "os/replacement.h"
#include "read/pipeline.h"
#include "tree/walk.h"
#include "verify/update/plan.h"
#include "verify/update/update.h"

struct observer_config {
    struct pipeline *pipeline;
    const struct plan *plan;
    const atomic_bool *is_cancelled;
    const struct replacement *list_file; /* its files are never entries */
    /* Called if there may be work to save. */
    void (*after_file)(void *context);
    void *context;
};

/* It must not move. */
struct observer {
    struct update *update;
    struct kept_list *list;
    const struct observer_config *config;
    struct job_handler if_changed, always; /* when they read a file */
    struct buffer path;
};

void observer_init(struct observer *observer, struct update *update,
                   const struct observer_config *config);

/* For a file that cannot be read. */
void observer_take_failure(const struct observer *observer, struct kept_entry *kept,
                           enum finding finding, int error);

/* The finding comes through the pipeline. */
void observer_read(struct observer *observer, struct kept_entry *kept, struct source source);

static inline bool observer_is_cancelled(const struct observer *observer)
{
    return *observer->config->is_cancelled;
}

static inline bool observer_follows_links(const struct observer *observer)
{
    return observer->config->plan->scope.record.follows_links;
}

/* From the working directory. */
static inline char *observer_path_of(struct observer *observer, const struct kept_entry *kept)
{
    return root_path_to(&observer->list->roots->each[kept->root], kept->subpath, &observer->path);
}

#endif
