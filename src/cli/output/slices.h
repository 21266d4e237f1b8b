/* Turns lines of input into lines of output, a slice on each thread, and prints them in order. */
#ifndef CLI_OUTPUT_SLICES_H
#define CLI_OUTPUT_SLICES_H

#include "list/format.h"
#include "read/pool.h"

enum {
    /* Short lines grow tenfold and more. The main thread formats what does not fit. */
    SLICE_OUTPUT = 128 * 1024
};

struct slice {
    struct span text; /* whole lines, each with its end */
    uint64_t count; /* of the lines before these; if they are not numbered, only within the slice */
    struct buffer out;
};

struct slice_formatter {
    /*
     * Called on any thread. It takes lines off the text, and counts them, until `out` holds
     * SLICE_OUTPUT bytes or it meets one that is for `take_line`.
     */
    void (*format)(void *context, struct slice *slice);
    /* Called on the main thread, with the line's number and without its end. */
    void (*take_line)(void *context, uint64_t number, struct span line);
    void *context;
    bool is_numbered; /* it needs the lines' numbers, which costs a pass over the text */
    char input_end, output_end;
    size_t fixed_size; /* as for output_many */
};

/* For whole lines that follow `count` others. Returns the new count. */
uint64_t slices_print(const struct slice_formatter *formatter, struct worker *worker,
                      struct span text, uint64_t count);

#endif
