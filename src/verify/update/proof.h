/* The last check before a list is replaced. It trusts no pairing, guard or decision. */
#ifndef VERIFY_UPDATE_PROOF_H
#define VERIFY_UPDATE_PROOF_H

#include "verify/update/kept_list.h"

/*
 * Whether each settled entry that was loaded is written as it was, has the verdict UPDATED or
 * REMOVED, or has a successor of its own: an entry that has gained its CRC, and is written.
 */
bool proof_nothing_is_lost(struct kept_list *list, struct kept_entry *const *ordered);

#endif
