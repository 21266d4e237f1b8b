/*
 * What an update does with one entry or new file: the table of crcsum(5), as code. It is pure, and
 * its default is to keep: replacing or dropping a CRC takes a reason that the table names.
 */
#ifndef VERIFY_UPDATE_DECIDE_H
#define VERIFY_UPDATE_DECIDE_H

#include "list/kept/stamp.h"
#include "verify/verdict.h"

enum finding {
    /* Of an entry. */
    FOUND_NOTHING_YET,
    FOUND_OUT_OF_SIGHT, /* in a directory that is unreadable, say */
    FOUND_DUPLICATE,    /* another entry says the same of the same file */
    FOUND_UNOPENED,     /* decide_must_read said no, and it has its stamp's size */
    FOUND_RESIZED,      /* the same, with another size */
    FOUND_MATCH,
    FOUND_MISMATCH,
    FOUND_NOT_REGULAR,
    FOUND_EXCLUDED,
    FOUND_GONE,

    /* Of an entry outside the paths of this run. */
    FOUND_OUTSIDE, /* it has not been looked for */
    FOUND_OUTSIDE_PRESENT,
    FOUND_OUTSIDE_CHANGED, /* by its size or time */
    FOUND_OUTSIDE_GONE,

    /* Of a new file. */
    FOUND_NEW_UNREAD,
    FOUND_NEW, /* or the unchanged file of a provisional entry */

    /* Of either. */
    FOUND_UNREADABLE,
};

/* Between an entry whose contents have left it, and a file that is new or differs. */
enum pairing {
    PAIRED_WITH_NONE,
    PAIRED_AS_MOVED,
    PAIRED_AS_CORRUPT, /* the file looks like the entry's, but has another CRC */
};

/* What is known of the run as a whole. */
struct coverage {
    bool is_finished;
    bool missed_something; /* a file or directory could not be read, or a disk is not there */
    bool may_have_moves;   /* contents have left an entry, or may yet turn out to have */
};

struct observation {
    enum finding finding;
    struct stamp file; /* its size and time, if it was found */
    uint64_t crc;      /* if it was read */
    int error;         /* if it could not be */
    enum pairing pairing;
    bool holds_corrupt_file; /* an entry's file looks like that of another entry, corrupted */
    bool may_change;         /* by --may-change */
    bool is_named;           /* the file itself is one of the update's paths */
    bool is_guarded, partner_is_guarded; /* it lies where a disk may be absent: see guards.h */
    struct coverage coverage;
};

enum action {
    ACTION_WAIT,        /* keep it, and ask again when more is known */
    ACTION_TAKE_AS_NEW, /* keep it, with its file's time, and ask again as FOUND_NEW */
    ACTION_KEEP,        /* a new file stays unlisted */
    ACTION_ADD,
    ACTION_ADD_PROVISIONALLY, /* and ask again */
    ACTION_RESTAMP,
    ACTION_REPLACE, /* also in a chain of moves, where other contents take the entry's name */
    ACTION_MOVE,    /* the entry gives way to that of its new file */
    ACTION_DROP,
};

struct decision {
    enum action action;
    enum verdict_kind verdict; /* VERDICT_OK is counted as unchanged, and VERDICT_IGNORED is none */
    enum verdict_reason reason;
};

/* Whether the file of an entry must be read, or its size and time tell enough. For any thread. */
bool decide_must_read(const struct stamp *stamp, const struct stamp *file, bool is_named,
                      const struct verify_config *policy);

/* The stamp is the entry's; a new file has none. */
struct decision decide(const struct stamp *stamp, const struct observation *observation,
                       const struct verify_config *policy);

/* FAILED or MODIFIED, for a file that does not have its entry's CRC. --check says the same. */
struct decision decide_blame(const struct stamp *stamp, const struct stamp *file);

static inline bool action_changes_list(enum action action)
{
    return action != ACTION_WAIT && action != ACTION_TAKE_AS_NEW && action != ACTION_KEEP;
}

/* Otherwise `decide` is to be asked again. */
static inline bool action_is_final(enum action action)
{
    return action != ACTION_WAIT && action != ACTION_TAKE_AS_NEW &&
           action != ACTION_ADD_PROVISIONALLY;
}

#endif
