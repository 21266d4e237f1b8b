/*
 * An update in progress. observe.c finds out what has become of the files, and hands each finding
 * to this module, which has it decided, applies the decision, and gives the verdict when it is due.
 */
#ifndef VERIFY_UPDATE_UPDATE_H
#define VERIFY_UPDATE_UPDATE_H

#include "verify/update/kept_list.h"

/* It belongs to the main thread. Set the members above the gap, and zero the rest. */
struct update {
    struct kept_list *list;
    const char *title;
    const struct verify_config *policy;
    struct verdict_sink sink;

    bool has_sought_all_entries;
    bool missed_something;
    bool has_unsaved_entries;   /* the decisions differ from what was read or last saved */
    uint64_t unchanged, unread; /* the files that still match, and those that were not opened */
};

void update_give_error(struct update *update, const char *path, int error);

void update_give_warning(struct update *update, const char *path, enum verdict_reason reason);

/* Decides what it can. What depends on other files waits for a save. */
void update_take(struct update *update, struct kept_entry *kept,
                 const struct observation *observation);

static inline void update_take_finding(struct update *update, struct kept_entry *kept,
                                       enum finding finding)
{
    update_take(update, kept, &(struct observation){.finding = finding});
}

/* Pairs the new files read so far, and applies the guards. Returns whether a place is emptied. */
bool update_pair(struct update *update);

/* Then nothing is left to decide or to tell. This is how most nights end. */
static inline bool update_finds_no_change(const struct update *update)
{
    return update->unchanged + update->unread == update->list->old.count &&
           update->list->added.count == 0;
}

enum update_progress {
    UPDATE_UNFINISHED,
    UPDATE_FINISHED,
};

/* Before each save: decides again about all that has waited. */
void update_decide(struct update *update, enum update_progress progress);

enum save_outcome {
    LIST_SAVED,
    LIST_NOT_SAVED, /* then only the failures are told */
};

/* After each save: gives the verdicts that are due, in the order of the list. */
void update_conclude_save(struct update *update, struct kept_entry *const *ordered,
                          enum save_outcome outcome);

#endif
