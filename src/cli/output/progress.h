/* The progress line. A timer's signal draws it, so it needs no thread and outlasts any stall. */
#ifndef CLI_OUTPUT_PROGRESS_H
#define CLI_OUTPUT_PROGRESS_H

#include "read/input.h"

/*
 * Returns the meter to count bytes on. If the sources are all regular files, they are the total.
 * Text in a pipe may end up on the terminal, so the line is erased before it; data will not.
 */
_Atomic uint64_t *progress_start(const struct source *sources, size_t count, bool output_is_data);

void progress_count_file(void);

/* Whether what is written there cannot meet the line, which then need not flicker. */
bool progress_is_apart_from(int fd);

/* Erases the line, and keeps it away until progress_resume. */
void progress_suspend(void);
void progress_resume(void);

#endif
