/* What a run is asked to verify, and how strictly. */
#ifndef VERIFY_VERIFY_CONFIG_H
#define VERIFY_VERIFY_CONFIG_H

#include "list/parse.h"

/* --slice=K/N. All zeros is the whole list. */
struct list_slice {
    uint32_t number, count;
};

struct verify_config {
    bool ignore_missing;
    bool strict; /* a malformed line fails any list */
    bool trailer_is_little_endian;
    bool dry_run;
    bool accepts; /* an update may replace and drop CRCs */
    const char *list_to_update;
    struct string_list may_change;  /* the globs on the command line */
    struct string_list audit_roots; /* none: no audit */
    struct string_list only_paths;  /* none: every entry */
    struct list_slice slice;
    const char *expected_text; /* as it was given, or NULL */

    /* For every input, in the mode that has one. A trailer fills it in. */
    struct expected_crc expected;
};

#endif
