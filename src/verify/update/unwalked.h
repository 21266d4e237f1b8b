/* The entries that an update's walks have not met. They may be gone, or lie behind a link, say. */
#ifndef VERIFY_UPDATE_UNWALKED_H
#define VERIFY_UPDATE_UNWALKED_H

#include "verify/update/observer.h"

void unwalked_look_for_all(struct observer *observer);

#endif
