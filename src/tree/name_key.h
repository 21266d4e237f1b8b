/* The form that a name's spellings share, so that they can be compared. */
#ifndef TREE_NAME_KEY_H
#define TREE_NAME_KEY_H

#include "base/recode.h"

/* All zeros is a new one. It is for one thread at a time. */
struct speller {
    bool has_converter;
    iconv_t converter;
    struct buffer utf8;
};

/*
 * Replaces the key with the name in decomposed UTF-8, having read it as Windows-1252 if it was not
 * UTF-8. Without utf8proc nothing is decomposed, and only ASCII has a case. Returns 0 or an errno
 * value.
 */
int spelling_key(struct speller *speller, struct span name, bool fold_case, struct buffer *key);

void speller_free(struct speller *speller);

#endif
