/* An update's walks and reads: finds out what has become of each entry, and what is new. */
#ifndef VERIFY_UPDATE_OBSERVE_H
#define VERIFY_UPDATE_OBSERVE_H

#include "verify/update/observer.h"

/* The list must have its model. Returns how many symbolic links the walks have skipped. */
uint64_t update_observe(struct update *update, const struct observer_config *config);

#endif
