/* Writes the kept format. Each `int` is an error or 0. */
#ifndef VERIFY_UPDATE_STORE_H
#define VERIFY_UPDATE_STORE_H

#include "os/replacement.h"
#include "verify/update/kept_list.h"

/* Replaces the list with what the decisions make of it. ERROR_WOULD_LOSE unless the proof holds. */
int store_list(struct kept_list *list, const struct row *rows, const struct verify_config *policy,
               struct replacement *file);

/* Replaces the cache with the lines of it that stay, and the files that have been read. */
int store_cache(struct kept_list *list, const struct entry_array *cached, struct replacement *file);

/* Whether the header and the notes that would be written are those that were loaded. */
bool store_has_same_notes(struct kept_list *list);

#endif
