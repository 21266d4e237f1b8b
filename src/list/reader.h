/* A list's bytes -> its entries. It decides the layout, and holds lines back only until then. */
#ifndef LIST_READER_H
#define LIST_READER_H

#include "list/parse.h"
#include "list/text.h"

/* To learn only the layout, leave the first two NULL. */
struct listener {
    void (*entry)(void *context, uint64_t line, const struct entry *entry);
    void (*malformed)(void *context, uint64_t line);
    /* Whether the name is a file's, in a list of that layout. */
    bool (*exists)(void *context, const char *name, enum layout layout);
    void *context;
};

enum {
    READER_MOST_HELD = 32
};

struct reader {
    struct listener listener;
    /* LAYOUT_TAGGED until it is decided. It may be set beforehand. */
    enum layout layout;
    const char *foreign; /* parse_foreign's first answer for a malformed line */

    enum layout preferred;
    struct text text;
    struct parser parser;
    struct support {
        size_t fitting, existing;
    } support[LAYOUT_TAGGED];
    struct held_line {
        uint64_t number;
        char *text;
    } held[READER_MOST_HELD];
    size_t held_count;
    uint64_t first_dismissed; /* a # line that was let go as a comment before the decision */
    bool lacked_memory;
};

/* The list's name counts only for its extension. The model, for untagged lines, may be NULL. */
void reader_start(struct reader *reader, struct listener listener, const char *list_name,
                  const struct crc_model *model, bool ends_in_nul);

/* As text_feed. */
enum text_status reader_feed(struct reader *reader, struct span block);

void reader_free(struct reader *reader);

#endif
