/* What a run is asked to verify, and how strictly. */
#ifndef VERIFY_VERIFY_CONFIG_H
#define VERIFY_VERIFY_CONFIG_H

#include "list/parse.h"

struct verify_config {
    bool ignore_missing;
    bool strict;                    /* a malformed line fails any list */
    struct string_list audit_roots; /* none: no audit */
    const char *list_to_update;
    struct expected_crc
        expected; /* for every input, in the mode that has one; a trailer fills it in */
    const char *expected_text; /* as it was given, or NULL */
    bool trailer_is_little_endian;
};

#endif
