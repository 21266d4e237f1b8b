/* What an update says beside its verdicts. A check gives the same advice for a kept list. */
#ifndef CLI_OUTPUT_UPDATE_REPORT_H
#define CLI_OUTPUT_UPDATE_REPORT_H

#include "cli/settings.h"
#include "verify/update/plan.h"
#include "verify/update/update.h"

/* For a list whose recorded directory cannot be found. */
void report_lost_directory(const char *title, const struct list_source *source);

/* For a list whose seal does not fit. */
void report_refused_seal(const struct settings *settings, enum seal_state seal);

void report_absolute_names(const char *list_name, const struct roots *roots);

/* Names the excludes and the -L that the record has gained. */
void report_new_rules(const char *list_name, const struct plan *plan);

/* Names each path and mount point that a guard has protected. Returns how many. */
uint64_t report_emptied_places(const struct settings *settings, const struct kept_list *list);

struct accept_advice {
    const char *list_name;
    const char *directory;    /* that the verdicts' names start from; NULL for the working one */
    struct string_list paths; /* those to accept; none for all that the list records */
    uint64_t edits;           /* and deletions */
    uint64_t failures;        /* which --accept takes only if they are named */
};

void report_how_to_accept(const struct settings *settings, struct accept_advice advice);

void report_update(const struct update *update, const struct verdict_counts *counts);

#endif
