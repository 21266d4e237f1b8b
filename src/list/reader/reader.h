/* Reads a list: blocks of bytes in, classified lines and a summary out. */
#ifndef LIST_READER_READER_H
#define LIST_READER_READER_H

#include "list/kept/record.h"
#include "list/kept/seal.h"
#include "list/reader/vote.h"
#include "list/signature.h"

struct list_line {
    uint64_t number;
    enum line_kind kind;
    const char *text;
    enum layout layout;        /* of the list's untagged lines, as far as is known */
    struct entry entry;        /* for LINE_ENTRY */
    struct stamp stamp;        /* the entry's, if it has one */
    struct list_header header; /* for LINE_HEADER */
    struct note note;          /* for LINE_NOTE */
    bool has_nul;
    bool is_cut_off; /* the list is cut short within this line, or just before its line end */
};

/*
 * Gets the lines in order, but for blank ones, stamps and the end line. It returns false to get no
 * more.
 */
typedef bool list_line_fn(void *context, const struct list_line *line);

/* Stamps that were written for none of the entries, or not for the one that follows. */
struct stray_stamps {
    uint64_t count, first_line;
};

/* What is known of a list as a whole, once it has been read. */
struct list_summary {
    enum layout layout; /* of the untagged lines; undecided if there are none */
    enum radix radix;
    char line_end;
    bool is_binary; /* by its start; then no line is given, nor is one of a container */
    const struct container *container;
    bool is_stamped; /* it has a header, a stamp or a directory note */
    bool is_plain;   /* see struct list_context; only a skim sets it */
    enum seal_state seal;
    const char *foreign; /* parse_foreign's first answer for a malformed line */
    struct stray_stamps stray_stamps;
    /* A line that was given as a comment, before the list proved to be an SFV; or 0. */
    uint64_t overlooked_entry;
};

/* It points into itself, so it must not move. */
struct reader {
    list_line_fn *take;
    void *context;
    bool is_stopped; /* by `take`, or since it is no list */

    struct text text;
    struct classifier classifier;
    struct pending_stamp stamp; /* the latest */
    bool had_stamp;
    uint64_t unclaimed_line; /* that stamp's, until an entry fits it; otherwise 0 */
    struct seal seal;
    struct list_summary summary;
    struct buffer note_value;
    struct buffer start; /* held back until it is known to be text */
    bool is_text, is_at_end;

    /* While the layout is undecided, lines are held back for the vote. */
    struct vote vote;
    struct held_line {
        struct text_line line;
        char *copy; /* of its text */
    } held[VOTE_MOST_WAITING];
    size_t held_count;
    uint64_t first_hash_comment; /* one that an SFV would take for an entry */
};

/* The layout is LAYOUT_UNDECIDED, unless it is known. */
void reader_start(struct reader *reader, struct list_context list, enum layout layout,
                  list_line_fn *take, void *context);

/* Makes it find only the layout and radix, and give only the headers and notes. That is ten times
 * as fast. */
void reader_skim(struct reader *reader);

/* An empty block is the end. Nothing may follow that, or an error. */
enum text_status reader_feed(struct reader *reader, struct span block);

/* Frees the reader. */
struct list_summary reader_finish(struct reader *reader);

#endif
