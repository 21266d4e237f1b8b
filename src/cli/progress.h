/* The progress line. A timer's signal draws it, so it needs no thread and outlasts any stall. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stddef.h>
#include <stdint.h>

/* Returns the meter to count bytes on. If the names are all regular files, they are the total. */
_Atomic uint64_t *progress_start(const char *const *names, size_t count);

void progress_count_file(void);

/* Erases the line, and keeps it away until progress_resume. */
void progress_suspend(void);
void progress_resume(void);

#endif
