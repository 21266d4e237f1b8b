/* Tells which of an update's new files are old ones that have moved, whole or corrupted. */
#ifndef VERIFY_UPDATE_RENAMES_H
#define VERIFY_UPDATE_RENAMES_H

#include "verify/update/kept_list.h"

/* Both return false without memory. */

/*
 * After the walks. A vanished entry and an added one with its value become partners. An added one
 * that has a vanished one's base name, size and time, but not its value, is withheld instead, with
 * that entry as its partner, and the entry is kept.
 */
bool renames_find(struct kept_list *list);

/* Before that: withholds each added entry that might yet turn out so, and no others. */
bool renames_withhold_suspects(struct kept_list *list);

#endif
