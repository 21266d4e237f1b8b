/* Cuts a list's bytes into lines, whatever their encoding and their kind of line end. */
#ifndef LIST_TEXT_H
#define LIST_TEXT_H

#include "list/decoder.h"
#include "list/records.h"

#include <stdint.h>

struct text_line {
    uint64_t number;
    const char *text;
    size_t size;
    bool has_nul;         /* each is now a CR */
    bool is_damaged;      /* it has NULs, or another kind of line end */
    bool is_unterminated; /* it is the last, and may have been cut */
};

/* Gets each line that is not blank. */
typedef void text_line_fn(void *context, struct text_line line);

struct text {
    text_line_fn *take;
    void *context;
    uint64_t count; /* of the lines so far */

    /* These may be changed after the start. */
    size_t limit; /* on a line */
    /* For speed: gets many lines as they are, ends and all, and must add them to the count. */
    void (*take_many)(void *context, struct span lines);

    struct decoder decoder;
    bool end_known;
    struct buffer start; /* all that has come, until the first line end is known */
    struct records records;
    struct buffer line;
};

/* Unless lines are known to end in NUL, the first line end that is seen decides. */
struct text text_start(text_line_fn *take, void *context, bool ends_in_nul);

/* An empty block is the end. Nothing may follow that, or an error. */
enum text_status text_feed(struct text *text, struct span block);

enum line_ending {
    LINE_TERMINATED,
    LINE_UNTERMINATED,
};

/* For a line that `take_many` cannot deal with: passes it to `take`, and counts it. */
enum text_status text_give_line(struct text *text, struct span record, enum line_ending ending);

void text_free(struct text *text);

#endif
