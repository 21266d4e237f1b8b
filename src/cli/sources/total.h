/* How many bytes a run will read, for the progress line. It reads no pipe, and prints nothing. */
#ifndef CLI_SOURCES_TOTAL_H
#define CLI_SOURCES_TOTAL_H

#include "cli/settings.h"

/* Call it before anything is read. Returns the context for total_count. */
void *total_prepare(const struct settings *settings);

/* For any one thread. 0 if the total cannot be known. */
uint64_t total_count(void *context);

#endif
