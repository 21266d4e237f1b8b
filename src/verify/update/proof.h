/*
 * The last check before a list is replaced. The entry lines that were written must be those that
 * were loaded, but for the changes that the verdicts announce. It trusts no action and no writer.
 */
#ifndef VERIFY_UPDATE_PROOF_H
#define VERIFY_UPDATE_PROOF_H

#include "verify/update/kept_list.h"

/*
 * Lines are compared by their sum, as in a seal, which needs neither their order nor any memory. It
 * also fails on an UPDATED or REMOVED that neither --accept nor --may-change allows.
 */
bool proof_holds(struct kept_list *list, struct seal written, const struct verify_config *policy);

#endif
