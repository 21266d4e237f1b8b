/* What the start of a file shows: that it is an archive or the like, or that it is no text. */
#ifndef LIST_SIGNATURE_H
#define LIST_SIGNATURE_H

#include "base/buffer.h"
#include "crc/crc.h"

/* A file whose contents are packed or encoded. */
struct container {
    const char *magic; /* its first bytes, or NULL for Intel HEX */
    const char *kind;  /* "a zip archive" */
    const char *tools; /* a sentence on what to use instead */
};

/* NULL if it is none of those that are known. */
const struct container *signature_container(struct span start);

/* Whether it is UTF-16, or has a line that is surely a list's. The model may be NULL. */
bool signature_is_list(struct span start, const struct crc_model *model);

/*
 * Whether it has bytes that no text has, and is not that. So a list with a damaged sector, or with
 * control characters in its names, is text.
 */
bool signature_is_binary(struct span start, const struct crc_model *model);

#endif
