/* An update's walks and reads: finds out what has become of each entry, and what is new. */
#ifndef VERIFY_UPDATE_OBSERVE_H
#define VERIFY_UPDATE_OBSERVE_H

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

/* The list must have its model. Returns how many symbolic links the walks have skipped. */
uint64_t update_observe(struct update *update, const struct observer_config *config);

#endif
