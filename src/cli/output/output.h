/* Whole lines to standard output, and messages to standard error, in the order they were made. */
#ifndef CLI_OUTPUT_OUTPUT_H
#define CLI_OUTPUT_OUTPUT_H

#include "list/escape.h"

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

/* Add one line to the buffer that output_begin returns, then call output_end. */
struct buffer *output_begin(void);
void output_end(void);

/* Writes a buffer of many lines, or of records of a fixed size unless that is 0. */
void output_many(const struct buffer *lines, char line_end, size_t fixed_size);

/* The escaping to use in place of this one: a terminal must not obey a name. */
enum escaping output_escaping(enum escaping usual);

/* One line, with its line end. */
void output_printf(const char *format, ...) PRINTF_LIKE;

/* From now on lines go to standard error, which leaves standard output to output_copy. */
void output_divert(void);

/* For both, a failed write is fatal. */
void output_copy(struct span bytes);
void output_flush(void);

/* Flushes and exits: with 0 only if `ok` and every write, to either stream, has succeeded. */
_Noreturn void output_exit(bool ok);

/* "crcsum: " and a line. Names go through quoted(). */
void message(const char *format, ...) PRINTF_LIKE;
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE;
_Noreturn void out_of_memory(void);

/* Returns the pointer, unless it is NULL. */
void *allocated(void *pointer);

#endif
