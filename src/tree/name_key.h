/* A name's key: the form that all its spellings share, so that they can be compared. */
#ifndef TREE_NAME_KEY_H
#define TREE_NAME_KEY_H

#include "base/recode.h"

/* All zeros is a new one. It is for one thread at a time. */
struct key_maker {
    bool has_converter;
    iconv_t converter;
    struct buffer utf8;
};

/*
 * Replaces the key with the name in decomposed UTF-8, having read it as Windows-1252 if it was not
 * UTF-8. Without utf8proc nothing is decomposed, and only ASCII has a case. Returns 0 or an errno
 * value.
 */
int name_key(struct key_maker *maker, struct span name, bool fold_case, struct buffer *key);

void key_maker_free(struct key_maker *maker);

#endif
