/* What became of one entry or input, and what all of them together mean for the exit status. */
#ifndef VERIFY_VERDICT_H
#define VERIFY_VERDICT_H

#include "list/kept/stamp.h"
#include "verify/verify_config.h"

enum verdict_kind {
    /* These pass. */
    VERDICT_OK,
    VERDICT_IGNORED,   /* missing, and allowed to be; or only a warning, which is its reason */
    VERDICT_MALFORMED, /* a line; verdicts_list_fault says whether its list may have one */

    /* So do these, which an update has made part of its list. */
    VERDICT_ADDED,
    VERDICT_UPDATED,
    VERDICT_REMOVED,
    VERDICT_MOVE_RECORDED, /* an update's MOVED */

    /* These fail. */
    VERDICT_FAILED,
    VERDICT_MODIFIED, /* it does not match, and its time is not its stamp's */
    VERDICT_UNREADABLE,
    VERDICT_MISSING,
    VERDICT_MOVE_FOUND, /* an audit's MOVED, where the list is now out of date */
    VERDICT_NEW,
    VERDICT_ERROR, /* any other trouble; it has a message, and no line of output */
    VERDICT_KIND_COUNT
};

static inline bool verdict_kind_fails(enum verdict_kind kind)
{
    return kind >= VERDICT_FAILED;
}

static inline bool verdict_kind_is_mismatch(enum verdict_kind kind)
{
    return kind == VERDICT_FAILED || kind == VERDICT_MODIFIED;
}

/* What a verdict's line leaves out, and a message adds. */
enum verdict_reason {
    REASON_NONE,
    REASON_SAME_TIME,        /* the file has changed, though its time is its stamp's */
    REASON_SHIFTED_TIME,     /* or that of another time zone */
    REASON_LIKE_VANISHED,    /* it looks like the file of the entry `moved_from` */
    REASON_MAY_HAVE_MOVED,   /* it is missing, and may lie where the update could not read */
    REASON_ACCEPTED_FAILURE, /* --accept takes it by its name, and it would otherwise be FAILED */
    REASON_EMPTIED,          /* --may-change covers it, but it has become empty */
    REASON_WENT_AWAY,        /* a walk met this new file, but it was gone before it could be read */
    REASON_EXCLUDED,         /* it is a path of an update, but the list excludes it */
    REASON_BEHIND_LINK, /* it is a link that the walk does not follow, with entries behind it */
};

struct verdict {
    enum verdict_kind kind;
    const char *path;
    size_t base_size; /* this much of the path is the list's directory, which is not shown */
    const char *list; /* the title of the entry's list, or NULL */
    const char *moved_to, *moved_from; /* or NULL */
    int error;                         /* the cause, or 0 */
    uint64_t size;                     /* of the data */
    struct stamp stamp;                /* the entry's, for a file that does not match */
    bool is_vouched_for; /* the stamp and the list's header prove the value and its algorithm */

    /* If the input was read: the algorithm that matched, else the first that was tried. */
    const struct crc_model *model;
    struct value expected, found;
    enum verdict_reason reason;
    uint64_t part_mebibytes; /* if a composite's part size was sought, and found; otherwise 0 */
    bool settles_model;      /* this match is what tells the algorithm */
};

/* Takes verdicts from the code that has no right to print. */
struct verdict_sink {
    void (*take)(void *context, const struct verdict *verdict);
    void *context;
};

struct verdict_counts {
    uint64_t of[VERDICT_KIND_COUNT];
};

struct verdict_counts verdicts_since(const struct verdict_counts *now,
                                     const struct verdict_counts *before);

uint64_t verdicts_failures(const struct verdict_counts *counts);

/* Why a list fails as a whole, whatever the verdicts on its entries. */
enum list_fault {
    LIST_SOUND,
    LIST_HAS_NO_ENTRY,
    LIST_VERIFIED_NOTHING,
    LIST_MALFORMED,
};

struct entry_counts {
    uint64_t all, selected;
};

/*
 * A list must be clean of malformed lines unless they are all asides, and its layout allows those.
 */
enum list_fault verdicts_list_fault(const struct verdict_counts *counts,
                                    struct entry_counts entries, const struct verify_config *config,
                                    bool must_be_clean);

/* 0 only if nothing failed and, if the run is one that verifies, something was verified. */
int verdicts_exit_status(const struct verdict_counts *counts, bool must_verify);

#endif
