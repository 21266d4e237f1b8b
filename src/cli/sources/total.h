/* How many bytes a run will read, for the progress line. It reads no pipe, and prints nothing. */
#ifndef CLI_SOURCES_TOTAL_H
#define CLI_SOURCES_TOTAL_H

#include "cli/settings.h"
#include "verify/scope.h"

/*
 * Call it before any file is read. The scope is an update's, or NULL, and must last. Returns the
 * context for total_count.
 */
void *total_prepare(const struct settings *settings, const struct scope *scope);

/* For any one thread. 0 if the total cannot be known. */
uint64_t total_count(void *context);

#endif
