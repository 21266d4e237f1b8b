/* Saves the list of an update, on the way and at the end. */
#ifndef CLI_MODES_SAVER_H
#define CLI_MODES_SAVER_H

#include "cli/modes/run.h"
#include "verify/update/update.h"

/* Set the members above the gap, and zero the rest. */
struct saver {
    struct run *run;
    struct update *update;
    struct plan *plan;
    struct replacement *file;
    atomic_bool *is_cancelled; /* it is set if a save fails */

    struct buffer saved_notes; /* those of the list as it was read, or last saved */
    uint64_t last_save;
    bool has_failed;
};

/* Before the record's paths or directory are changed. */
void saver_start(struct saver *saver);

/*
 * Decides what has waited, and writes the list if that has changed it. Only then are changes told.
 */
void saver_save(struct saver *saver, enum update_progress progress);

/* The context is the saver. */
void saver_save_if_due(void *context);

/*
 * Writes the list if its format or notes are out of date. Returns whether they are now current. The
 * entries are as they were, so a disk that is read-only, say, is no error.
 */
bool saver_save_notes(struct saver *saver);

void saver_free(struct saver *saver);

#endif
