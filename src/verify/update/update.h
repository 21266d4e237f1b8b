/*
 * An update in progress. Once observe.c has found out what has become of the files, this module
 * has each of them decided, once, and gives the verdicts after the save.
 */
#ifndef VERIFY_UPDATE_UPDATE_H
#define VERIFY_UPDATE_UPDATE_H

#include "verify/update/guards.h"
#include "verify/update/plan.h"

/* It belongs to the main thread. Set the members above the gap, and zero the rest. */
struct update {
    struct kept_list *list;
    struct plan *plan;
    const char *title;
    const struct verify_config *policy;
    struct verdict_sink sink;

    struct guards guards;
    bool missed_something;

    /* From update_decide. */
    bool changes_entries, has_failures;
    uint64_t unchanged, unread; /* the files that still match, and those that were not opened */
};

/* These are told at once, since no decision depends on them. */
void update_give_error(struct update *update, const char *path, int error);
void update_give_unreadable(struct update *update, const struct kept_name *name, int error);
void update_give_warning(struct update *update, const char *path, enum verdict_reason reason);

/* Pairs the files read so far, and applies the guards. Returns whether a guard fails the run. */
bool update_pair(struct update *update);

void update_decide(struct update *update);

enum update_outcome {
    UPDATE_SAVED,
    UPDATE_NOT_SAVED,   /* then only the failures are told */
    UPDATE_INTERRUPTED, /* then only FAILED is, since what is missing or modified may have moved */
};

void update_tell(struct update *update, const struct row *rows, enum update_outcome outcome);

#endif
