/* A kept list's record of where its files are, and which they are. */
#ifndef LIST_RECORD_H
#define LIST_RECORD_H

#include "base/table.h"
#include "list/notes.h"

/* All zeros is an empty record. It owns its strings. */
struct record {
    char *directory;          /* relative to the list's own; NULL if it has none, or several */
    struct string_list paths; /* from that directory */
    struct string_list excludes;
    bool follows_links;
    bool has_two_directories; /* as after joining two lists */
    struct table strings;     /* holds each path and exclude once */
};

/* It passes over a note that it has already, and one that is no part of a record. */
void record_take_note(struct record *record, struct note note);

/* Gives the notes that make up the record. */
void record_give_notes(const struct record *record, void (*take)(void *context, struct note note),
                       void *context);

void record_free(struct record *record);

#endif
