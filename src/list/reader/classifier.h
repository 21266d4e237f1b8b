/* Says what one line of a list is, once the list's layout is known or guessed. */
#ifndef LIST_READER_CLASSIFIER_H
#define LIST_READER_CLASSIFIER_H

#include "list/kept/stamp.h"
#include "list/parse.h"
#include "list/text.h"

enum line_kind {
    LINE_ENTRY,
    LINE_COMMENT,
    LINE_HEADER, /* these two are comments that --update writes */
    LINE_NOTE,
    LINE_ASIDE, /* malformed, but it cannot be a damaged entry: a heading, say */
    LINE_MALFORMED,
};

static inline bool line_is_malformed(enum line_kind kind)
{
    return kind == LINE_ASIDE || kind == LINE_MALFORMED;
}

/* What the command line says of a list. */
struct list_options {
    const struct crc_model *model; /* of untagged lines, or NULL; it overrides a header's */
    bool ends_in_nul;
    bool little_endian;
    bool names_start_here; /* as -C says, whatever directory the list records */
};

/* What is known of a list from outside its text. */
struct list_context {
    const char *name; /* it must last */
    struct list_options options;
    bool was_walked;  /* then standard input is no entry's file */
    bool is_plain;    /* a survey has found no header, note or end line, so it has no seal */
    enum radix radix; /* as a survey has found it */
    /* Whether the name is a file's, in a list of that layout. */
    bool (*exists)(void *context, const char *name, enum layout layout);
    void *exists_context;
};

struct classifier {
    struct list_context list;
    enum layout layout; /* of the untagged lines */
    struct parser parser;
    struct span own_file; /* NAME, if the list is called NAME.crc32 or the like */
    bool may_have_lone_value;
    struct buffer scratch;
    bool had_entry, had_named_entry;
    bool had_malformed; /* then the list fails, and no line need be told from an aside */
    bool is_in_signature;
};

void classifier_start(struct classifier *classifier, struct list_context list, enum layout layout);
void classifier_free(struct classifier *classifier);

/* The lines after a header are read with its algorithm. */
void classifier_take_header(struct classifier *classifier, const struct list_header *header);

/* For a line that is neither a header nor a stamp. Only the last lines can be a lone value. */
enum line_kind classify(struct classifier *classifier, struct text_line line, bool is_at_end,
                        struct entry *entry);

/* Whether the text is an entry of that layout. */
bool classifier_fits(struct classifier *classifier, enum layout layout, const char *text,
                     struct entry *entry);

bool classifier_has_file(const struct classifier *classifier, const struct entry *entry,
                         enum layout layout);

/* Whether the text is a value without a name, in a list that is named after one file. */
bool classifier_is_lone_value(struct classifier *classifier, const char *text, struct entry *entry);

/* In an SFV a name may start with '#', but never with ';'. */

static inline bool is_hash_line(const char *text)
{
    return *text == '#';
}

static inline bool is_semicolon_line(const char *text)
{
    return text[strspn(text, BLANKS)] == ';';
}

static inline bool is_comment_line(const char *text)
{
    return is_hash_line(text) || is_semicolon_line(text);
}

/* Whether the line is a comment in a list of that layout, whatever else it holds. */
static inline bool is_sure_comment(const char *text, enum layout layout)
{
    return is_semicolon_line(text) || (is_hash_line(text) && layout != LAYOUT_SFV);
}

#endif
