/* The progress line. A timer's signal draws it, so it needs no thread and outlasts any stall. */
#ifndef CLI_OUTPUT_PROGRESS_H
#define CLI_OUTPUT_PROGRESS_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/*
 * Once the line is shown, a thread of its own calls `count`, which returns the total bytes or 0.
 * Lines that go into a pipe may reach the terminal, so the progress line is erased before each.
 * That is not needed if standard output carries the data of --tee.
 */
void progress_start(uint64_t (*count)(void *context), void *context, bool output_is_data);

/* The run can do without the total. If this is the thread that counts it, this never returns. */
void progress_stop_if_counting(void);

/* For any thread. */
void progress_count_bytes(uint64_t bytes);

void progress_count_file(void);

bool progress_has_appeared(void);

/* "1.2 GB in 3.4 s", in the units of the line. */
void progress_add_summary(struct buffer *out, uint64_t bytes, uint64_t nanoseconds);

/* Whether what is written there cannot meet the line, which then need not flicker. */
bool progress_is_apart_from(int fd);

/* Erases the line, and keeps it away until progress_resume. */
void progress_suspend(void);
void progress_resume(void);

#endif
