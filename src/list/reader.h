/* A list's bytes -> its lines, each an entry, a comment or malformed. It decides the layout. */
#ifndef LIST_READER_H
#define LIST_READER_H

#include "list/parse.h"
#include "list/text.h"

enum line_kind {
    LINE_ENTRY,
    LINE_COMMENT,
    LINE_MALFORMED,
};

struct list_line {
    uint64_t number;
    enum line_kind kind;
    const char *text;   /* NULL if it is not text, such as a run of NULs */
    struct entry entry; /* for LINE_ENTRY */
};

struct listener {
    /* Gets the lines that are not blank, in order. NULL, to learn only the layout. */
    void (*line)(void *context, const struct list_line *line);
    /* Whether the name is a file's, in a list of that layout. */
    bool (*exists)(void *context, const char *name, enum layout layout);
    void *context;
};

enum {
    READER_MOST_HELD = 32
};

struct reader {
    struct listener listener;
    enum layout layout;  /* of the untagged lines; it may be set beforehand */
    const char *foreign; /* parse_foreign's first answer for a malformed line */

    struct text text;
    struct parser parser;
    bool lacked_memory;

    /* While the layout is undecided, lines are held back, and vote. */
    enum layout preferred;
    struct votes {
        size_t fitting, existing;
    } votes[LAYOUT_TAGGED];
    struct held_line {
        uint64_t number;
        char *text;
    } held[READER_MOST_HELD];
    size_t held_count;
    uint64_t first_hash_comment; /* a # line that was passed on as a comment meanwhile */
};

/* The list's name counts only for its extension. The model, for untagged lines, may be NULL. */
void reader_start(struct reader *reader, struct listener listener, const char *list_name,
                  const struct crc_model *model, bool ends_in_nul);

/* As text_feed. */
enum text_status reader_feed(struct reader *reader, struct span block);

void reader_free(struct reader *reader);

#endif
