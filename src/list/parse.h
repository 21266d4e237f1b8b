/* Parses one line of a list into an entry. It never looks at the files. */
#ifndef LIST_PARSE_H
#define LIST_PARSE_H

#include "list/layout.h"
#include "list/value.h"

#define BLANKS " \t"

/* What a line says of its file. */
struct expected_crc {
    struct value value;
    const struct crc_model *model; /* NULL: one of those that are usual for such a value */
};

struct entry {
    const char *name; /* lasts until the parser's next call */
    struct expected_crc expected;
    bool may_be_prose;    /* as "Backup 2024" may; it is an entry only if its file exists */
    bool is_distinctive;  /* its value is hex, of full width, and has a letter */
    bool is_long_decimal; /* in a decimal list; it is no prose, unless the layout is in doubt */
    bool is_tagged;
    bool lacks_name;              /* the line has none, so the name is implied */
    struct span name_with_column; /* within the line, if a last column was cut off; else empty */
};

/* Of digest-first values that could be either. The first that can be only one decides. */
enum radix {
    RADIX_UNDECIDED, /* then they are hex */
    RADIX_HEX,
    RADIX_DECIMAL,
};

/* Set the first two members, and zero the rest. */
struct parser {
    const struct crc_model *model; /* of untagged lines, or NULL */
    bool little_endian;
    bool had_header; /* then crcsum wrote the list */
    struct buffer name;
    unsigned last_width; /* of the latest digest-first value that had all its digits */
    enum radix radix;
    char last_tag[32]; /* cached, since finding a model takes as long as a small file */
    const struct crc_model *last_tagged;
};

/* False if the line does not fit the layout. */
bool parse_line(struct parser *parser, enum layout layout, const char *line, struct entry *entry);

/* For a line that is a value and nothing else. */
bool parse_lone_value(const struct parser *parser, const char *line, struct expected_crc *expected);

/* Whether a line that is no entry has the shape of one, or has bytes that no text has. */
bool parse_has_shape_of_entry(const char *line);

/* Whether it is a whole tagged line of a digest that is no CRC. */
bool parse_is_other_digest(struct parser *parser, const char *line, bool may_be_cut);

/* What makes the line another program's, such as "SHA-256 digests"; otherwise NULL. */
const char *parse_foreign(struct parser *parser, const char *line);

void parser_free(struct parser *parser);

#endif
