/* Verifies one list. */
#ifndef CLI_MODES_CHECK_LIST_H
#define CLI_MODES_CHECK_LIST_H

#include "cli/explain/explainer.h"
#include "cli/modes/copies.h"
#include "verify/audit.h"
#include "verify/selection.h"

/* What all the lists of a run share. */
struct check {
    struct run *run;
    struct audit *audit; /* NULL without --audit */
    struct selection selection;
    struct copies copies;
    struct explainer explainer;
    struct entry_counts entries;
    bool lists_are_whole;       /* false if entries may have gone unread */
    struct buffer failed_lists; /* under -r: their names, each with a NUL */
};

void check_list(struct check *check, const struct source *source);

#endif
