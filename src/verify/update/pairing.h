/*
 * Tells which of an update's new files are those of vanished entries, moved whole or corrupted. It
 * sets each one's `pairing` and `partner`, and changes nothing else.
 */
#ifndef VERIFY_UPDATE_PAIRING_H
#define VERIFY_UPDATE_PAIRING_H

#include "verify/update/kept_list.h"

/*
 * A new file has moved if a vanished entry has its size and CRC. An empty one needs that entry's
 * name and time too.
 *
 * It has moved and is corrupt if no entry has its size and CRC, and a vanished one has its size and
 * time, unless that may well be chance. The entries that it may belong to are marked too, so that
 * they stay. A file that --accept takes by its name holds no entry back.
 *
 * No entry or file may be paired beforehand.
 */
void pair_files(struct kept_list *list, bool accepts);

#endif
