/* A name's normal form: the one that all its spellings share, so that they can be compared. */
#ifndef TREE_NORMAL_NAME_H
#define TREE_NORMAL_NAME_H

#include "base/recode.h"

/* All zeros is a new one. It is for one thread at a time. */
struct normaliser {
    bool has_converter;
    iconv_t converter;
    struct buffer utf8;
};

/*
 * Replaces the form with the name in decomposed UTF-8, having read it as Windows-1252 if it was not
 * UTF-8. Without utf8proc nothing is decomposed, and only ASCII has a case. Returns 0 or an errno
 * value.
 */
int normalise_name(struct normaliser *normaliser, struct span name, bool fold_case,
                   struct buffer *form);

void normaliser_free(struct normaliser *normaliser);

#endif
