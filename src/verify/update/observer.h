/* An update's walks and reads: finds out what has become of each entry, and what is new. */
#ifndef VERIFY_UPDATE_OBSERVER_H
#define VERIFY_UPDATE_OBSERVER_H

#include "read/pipeline.h"
#include "verify/update/cache.h"
#include "verify/update/update.h"

/* Set the members above the gap, and zero the rest. */
struct observer {
    struct update *update;
    struct kept_list *list;
    struct replacement *file; /* the list's */
    struct pipeline *pipeline;
    const atomic_bool *is_cancelled;

    struct cache cache;
    uint64_t last_save; /* of the cache */
};

/* observe.c. The list must have its model. Returns how many links the walks have skipped. */
uint64_t observe(struct observer *observer);

/* unwalked.c: the entries that the walks have not met may be gone, or lie behind a link, say. */
void observer_look_for_unwalked(struct observer *observer);

/* observer.c: reads an entry's file, or else a new one. The result comes through the pipeline. */
void observer_read(struct observer *observer, struct kept_entry *entry, struct found_file *file,
                   struct source source);

#endif
