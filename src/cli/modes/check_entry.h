/* Verifies the entries of one list. */
#ifndef CLI_MODES_CHECK_ENTRY_H
#define CLI_MODES_CHECK_ENTRY_H

#include "cli/explain/explainer.h"
#include "cli/modes/copies.h"
#include "verify/audit.h"
#include "verify/home.h"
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

    /* For the total. */
    uint64_t start;          /* by the clock */
    struct buffer directory; /* that the names of the only list start from */
    bool has_audited;
};

static inline bool check_has_one_list(const struct check *check)
{
    const struct settings *settings = check->run->settings;
    return settings->source_count == 1 && !settings->recursive;
}

/* It belongs to the main thread, but for the matcher of the source's base. It must not move. */
struct entry_checker {
    struct check *check;
    struct list_source *source;
    const char *title; /* of the list */
    struct candidates candidates;
    struct job_handler handler, kept_handler;
    struct buffer path;
    bool has_hinted_at_name;

    /* The caller sets these. */
    struct location location;
    const struct crc_model *header_model; /* or NULL */

    /* For the closing messages. */
    struct entry_counts entries;
    uint64_t respelled, out_of_bounds;
    struct buffer first_mismatch;      /* its path */
    const struct engine_list *guessed; /* for that one, unless its line names an algorithm */
    bool missed_non_utf8;
};

void entry_checker_init(struct entry_checker *checker, struct check *check,
                        struct list_source *source, const char *title);

/* The verdict comes through the run's pipeline. */
void entry_checker_take(struct entry_checker *checker, const struct list_line *line);

void entry_checker_free(struct entry_checker *checker);

#endif
