/*
 * Tells which of an update's new files are those of vanished entries, moved whole or corrupted. It
 * sets each one's `pairing` and `partner`, and changes nothing else.
 */
#ifndef VERIFY_UPDATE_PAIRING_H
#define VERIFY_UPDATE_PAIRING_H

#include "verify/update/kept_list.h"

/* Starts afresh. Partners have one value; empty files must have one name and time too. */
void pair_moves(struct kept_list *list);

/*
 * Then. A new file is corrupt if no entry has its value, and a vanished one has its size and time,
 * unless that may well be chance. The entries that it may belong to are marked too, so that they
 * stay. If all of those had been paired with sound twins, one such move is undone. A file that
 * --accept takes by its name holds no entry back.
 */
void pair_corrupt_copies(struct kept_list *list, bool accepts);

#endif
