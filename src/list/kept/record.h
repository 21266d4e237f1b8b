/* The notes in which a kept list records where its files are, and which they are. */
#ifndef LIST_KEPT_RECORD_H
#define LIST_KEPT_RECORD_H

#include "base/buffer.h"
#include "base/table.h"

#define NOTE_START " crcsum "

enum note_kind {
    NOTE_ADD_ONLY, /* of format 3; it says what now holds for every list */
    NOTE_DEREFERENCE,

    /* These have a value. */
    NOTE_DIRECTORY,
    NOTE_PATH,
    NOTE_HOME,
    NOTE_EXCLUDE,
    NOTE_MAY_CHANGE,
    NOTE_MOUNT,
    NOTE_KIND_COUNT
};

struct note {
    enum note_kind kind;
    const char *value;
};

/* The text of a note starts after its '#' or ';', and has no line end. */

void note_add(struct buffer *out, struct note note);

/* False if this is another comment. The value is put in the buffer. */
bool note_read(const char *text, struct note *note, struct buffer *value);

/* All zeros is an empty record. It owns its strings. */
struct record {
    char *directory;          /* relative to the list's own; NULL if it has none, or several */
    struct string_list paths; /* from that directory */
    struct string_list homes; /* see verify/home.h */
    struct string_list excludes, may_change, mounts;
    bool follows_links;
    bool has_two_directories; /* as after joining two lists */
    struct table strings;     /* holds each string of those lists once */
};

/* It passes over a note that it has already, and one that is no part of a record. */
void record_take_note(struct record *record, struct note note);

/* Whether it has taken a note of that path. */
bool record_has_path(const struct record *record, struct span path);

/* Gives the notes that make up the record. */
typedef void note_fn(void *context, struct note note);
void record_give_notes(const struct record *record, note_fn *take, void *context);

void record_free(struct record *record);

#endif
