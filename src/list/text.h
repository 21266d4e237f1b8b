/* A list's bytes -> its lines: the encoding, the kind of line end, and the limit on a line. */
#ifndef LIST_TEXT_H
#define LIST_TEXT_H

#include "base/recode.h"
#include "list/records.h"

#include <stdint.h>

enum text_status {
    TEXT_OK,
    TEXT_LINE_TOO_LONG,
    TEXT_BAD_UTF16,
    TEXT_NO_CONVERTER,
    TEXT_NO_MEMORY,
};

/* Gets each line that is not blank; NULL for one that is no text, such as a run of NULs. */
typedef void text_line_fn(void *context, uint64_t number, const char *line);

struct text {
    text_line_fn *take;
    void *context;
    uint64_t count; /* of the lines so far */

    bool encoding_known, is_utf16, end_known;
    iconv_t converter;
    struct buffer undecoded; /* too little to tell the encoding, or part of a character */
    struct buffer decoded;   /* with all that came before the first line end */
    struct records records;
    struct buffer line;
};

/* Unless lines are known to end in NUL, the first line end that is seen decides. */
struct text text_start(text_line_fn *take, void *context, bool ends_in_nul);

/* An empty block is the end. Nothing may follow that, or an error. */
enum text_status text_feed(struct text *text, struct span block);

/* NULL for TEXT_OK. */
const char *text_status_text(enum text_status status);

void text_free(struct text *text);

#endif
