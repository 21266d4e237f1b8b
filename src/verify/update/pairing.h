/*
 * Tells where the contents of vanished entries have arrived, whole or corrupted: in a new file, or
 * in a listed one that differs. It sets each one's `pairing` and `partner`, and nothing else.
 */
#ifndef VERIFY_UPDATE_PAIRING_H
#define VERIFY_UPDATE_PAIRING_H

#include "verify/update/kept_list.h"

/*
 * A file has moved if a vanished entry has its size and CRC. An empty one needs that entry's
 * name and time too.
 *
 * It has moved and is corrupt if no entry has its size and CRC, and a vanished one has its size and
 * time, unless that may well be chance. The entries that it may belong to are marked too, so that
 * they stay. A file that --accept takes by its name holds no entry back.
 *
 * It starts afresh each time. Returns whether any entry has vanished.
 */
bool pair_files(struct kept_list *list, bool accepts);

/*
 * A listed name that is used again links two moves into a chain. A chain is followed only whole:
 * each such name must have given up its contents and received others, and no end may be guarded.
 * In a chain of two or more moves, the first name may hold a new file.
 */
void pairing_cancel_broken_chains(const struct kept_list *list);

#endif
