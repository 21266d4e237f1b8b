/* --update: compares the files under the roots with a kept list, and changes it in memory. */
#ifndef VERIFY_UPDATE_UPDATE_H
#define VERIFY_UPDATE_UPDATE_H

#include "read/pipeline.h"
#include "tree/walk.h"
#include "verify/candidates.h"
#include "verify/update/kept_list.h"

enum {
    OWN_FILE_COUNT = 3
};

/* It belongs to the main thread. Set the members above the gap, and zero the rest. */
struct update {
    struct kept_list *list;
    const char *title;
    struct pipeline *pipeline;
    struct engine_cache *engines;
    const struct walk_config *walk;
    struct verdict_sink sink;              /* gets failures at once */
    void (*after_file)(void *context);     /* with the sink's context; it may save the list */
    const char *own_files[OWN_FILE_COUNT]; /* the list's paths and its temporary one */

    struct job_handler handler;
    size_t root, cursor; /* the root being walked, and the first old entry not yet passed */
    struct buffer path;
    uint64_t unchanged;
};

static inline void update_give(const struct update *update, struct verdict verdict)
{
    verdict.list = update->title;
    update->sink.take(update->sink.context, &verdict);
}

static inline void update_give_error(const struct update *update, const char *path, int error)
{
    update_give(update, (struct verdict){VERDICT_ERROR, path, .error = error});
}

/*
 * For a list that names no algorithm: reads its files until one tells. NULL if not one could be
 * read, or if the engine cache fails.
 */
const struct crc_model *update_detect_model(struct update *update,
                                            const struct verify_config *config);

/* The list must have its model. Unless it is cancelled, no entry is unseen afterwards. */
void update_compare(struct update *update);

/* After renames_find: a root whose entries have all vanished, or NULL. */
const struct root *update_emptied_root(const struct update *update);

enum save_kind {
    SAVE_WHILE_WALKING, /* the verdicts on new files wait, if those may turn out to have moved */
    SAVE_CANCELLED,
    SAVE_FINAL,
};

/* After a save: gives the verdicts that have not been given yet. */
void update_give_verdicts(struct update *update, struct kept_entry *const *ordered,
                          enum save_kind kind);

#endif
