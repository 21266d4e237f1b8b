/*
 * What an update does with one entry or new file: the table of crcsum(5), as code. It is pure, and
 * its default is to keep: replacing or dropping a CRC takes a reason that the table names.
 */
#ifndef VERIFY_UPDATE_DECIDE_H
#define VERIFY_UPDATE_DECIDE_H

#include "list/kept/stamp.h"
#include "verify/verdict.h"

/* What has become of an entry's file. */
enum finding {
    FOUND_NOTHING_YET,
    FOUND_OUT_OF_SIGHT, /* it could not be read, and that has been reported */
    FOUND_UNCHANGED,    /* by its size and time; it was not read */
    FOUND_CHANGED,      /* likewise, and only outside the paths of this run */
    FOUND_MATCH,
    FOUND_MISMATCH,
    FOUND_NOT_REGULAR,
    FOUND_EXCLUDED,
    FOUND_GONE,
};

/* Between an entry whose contents have left it, and a file that is new or differs. */
enum pairing {
    PAIRED_WITH_NONE,
    PAIRED_AS_MOVED,
    PAIRED_AS_CORRUPT, /* the file looks like the entry's, but has another CRC */
};

struct observation {
    enum pairing pairing;
    bool is_named;                       /* the file itself is one of the update's paths */
    bool is_guarded, partner_is_guarded; /* it lies where a disk may be absent: see guards.h */

    /* The rest is for an entry. */
    enum finding finding;
    struct stamp file;       /* its size and time, if it was read */
    bool is_outside;         /* the paths of this run */
    bool holds_corrupt_file; /* its file looks like that of another entry, corrupted */
    bool may_change;         /* by --may-change */
    bool missed_something;   /* the run could not read something, or a disk is not there */
};

enum action {
    ACTION_KEEP, /* an entry stays as it is, and a new file stays unlisted */
    ACTION_ADD,
    ACTION_RESTAMP,
    ACTION_REPLACE, /* the entry's name is listed with what it now holds */
    ACTION_DROP,
};

struct decision {
    enum action action;
    enum verdict_kind verdict; /* VERDICT_OK and VERDICT_IGNORED are not printed */
    enum verdict_reason reason;
};

struct decision decide_entry(const struct stamp *stamp, const struct observation *observation,
                             const struct verify_config *policy);

/* For a file that has been read. */
struct decision decide_new_file(const struct observation *observation,
                                const struct verify_config *policy);

/* FAILED or MODIFIED, for a file that does not have its entry's CRC. --check says the same. */
struct decision decide_blame(const struct stamp *stamp, const struct stamp *file);

#endif
