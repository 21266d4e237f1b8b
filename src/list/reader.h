/* Reads a list: decides its layout, and says of each line whether it is an entry or a comment. */
#ifndef LIST_READER_H
#define LIST_READER_H

#include "list/parse.h"
#include "list/stamp.h"
#include "list/text.h"

enum line_kind {
    LINE_ENTRY,
    LINE_COMMENT,
    LINE_OWN_COMMENT, /* a header or a stamp */
    LINE_MALFORMED,
    LINE_HIDDEN_ENTRY, /* malformed, but it holds an entry, which would go unverified */
};

static inline bool line_is_malformed(enum line_kind kind)
{
    return kind == LINE_MALFORMED || kind == LINE_HIDDEN_ENTRY;
}

struct list_line {
    uint64_t number;
    enum line_kind kind;
    const char *text;
    struct entry entry; /* for LINE_ENTRY */
    struct stamp stamp; /* the entry's, if it has one */
};

struct listener {
    /* Gets the lines that are not blank, in order. NULL, to learn only the layout. */
    void (*line)(void *context, const struct list_line *line);
    void *context;
    /* Whether the name is a file's, in a list of that layout. */
    bool (*exists)(void *context, const char *name, enum layout layout);
    void *exists_context;
};

enum {
    READER_MOST_HELD = 32
};

/* Stamps that were written for none of the entries, or not for the one that follows. */
struct stray_stamps {
    uint64_t count, first_line;
};

/* What the command line says of a list. */
struct list_options {
    const struct crc_model *model; /* of untagged lines, or NULL */
    bool ends_in_nul;
    bool little_endian;
};

struct reader {
    struct listener listener;
    enum layout layout;      /* of the untagged lines; it may be set beforehand */
    enum text_status status; /* of the latest block */
    bool is_binary;          /* by its first block */
    const char *foreign;     /* parse_foreign's first answer for a malformed line */

    uint64_t format; /* by the latest header; 0 before any */
    const struct crc_model *header_model;
    bool is_stamped;
    struct stray_stamps stray_stamps;

    const struct crc_model *chosen_model; /* it overrides a header's */
    struct pending_stamp last_stamp;
    uint64_t unclaimed_stamp_line; /* last_stamp's line, until an entry fits it; otherwise 0 */
    struct text text;
    struct parser parser;
    struct span own_file; /* NAME, if the list is called NAME.crc32 or the like */
    struct buffer scratch;
    bool had_block, had_entry, had_named_entry, is_at_end;
    bool lacked_memory;

    /* While the layout is undecided, lines are held back, and vote. */
    enum layout preferred;
    struct votes {
        size_t fitting, existing;
    } votes[LAYOUT_TAGGED];
    struct held_line {
        struct text_line line;
        char *copy; /* of its text */
    } held[READER_MOST_HELD];
    size_t held_count;
    uint64_t first_hash_comment; /* one that an SFV would take for an entry */
};

/* The list's name must last. */
void reader_start(struct reader *reader, struct listener listener, const char *list_name,
                  struct list_options options);

/* An empty block is the end. Nothing may follow that, or an error. */
enum text_status reader_feed(struct reader *reader, struct span block);

void reader_free(struct reader *reader);

#endif
