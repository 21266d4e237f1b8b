/* Whole lines to standard output, and messages to standard error, in the order they were made. */
#ifndef CLI_OUTPUT_OUTPUT_H
#define CLI_OUTPUT_OUTPUT_H

#include "cli/settings.h"

/* With the settings' tee, lines go to standard error, and standard output is output_copy's. */
void output_start(const struct settings *settings);

bool output_shows(enum verbosity level);

/* Whether verdicts go to a terminal that may show colours. For any thread. */
bool output_has_colour(void);

/* Add one line to the buffer that output_begin returns, then call output_end. */
struct buffer *output_begin(void);
void output_end(void);

/* Writes a buffer of many lines, or of records of a fixed size unless that is 0. */
void output_many(const struct buffer *lines, char line_end, size_t fixed_size);

/* The escaping to use in place of this one: a terminal must not obey a name. */
enum escaping output_escaping(enum escaping usual);

/* One line, with its line end. */
void output_printf(const char *format, ...) PRINTF_LIKE(1, 2);

/* For both, a failed write is fatal. */
void output_copy(struct span bytes);
void output_flush(void);

/* Flushes and exits: with the status if every write, to either stream, has succeeded, else 1. */
_Noreturn void output_exit(int status);

/* "crcsum: " and a line, if the verbosity is at least the level. Names go through quoted(). */
void message_at(enum verbosity level, const char *format, ...) PRINTF_LIKE(2, 3);
#define message(...) message_at(VERBOSITY_STATUS, __VA_ARGS__)
#define warning(...) message_at(VERBOSITY_QUIET, __VA_ARGS__)
#define remark(...) message_at(VERBOSITY_NORMAL, __VA_ARGS__)

/* Call it first. From then on, a lack of memory on any thread ends the run with a message. */
void output_catch_lack_of_memory(void);

#endif
