/* The entries outside the paths of a run. They matter only to its moves and its guards. */
#ifndef VERIFY_UPDATE_OUTSIDE_H
#define VERIFY_UPDATE_OUTSIDE_H

#include "verify/update/kept_list.h"

/* Sets the finding of such an entry. */
void outside_look_at(struct kept_list *list, struct kept_entry *kept);

/* The same for each one that a new file may be a copy of. */
void outside_look_at_originals(struct kept_list *list);

#endif
