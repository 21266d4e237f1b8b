/* Notes -> a record, and back. */
#include "config.h"

#include "list/record.h"

#include <stdlib.h>

static void add_once(struct record *record, struct string_list *list, struct note note)
{
    struct buffer key = {0};
    buffer_printf(&key, "%d %s", note.kind, note.value);
    char *copy = table_add(&record->strings, key.data, key.size, strlen(note.value) + 1);
    if (!*copy && *note.value)
        string_list_add(list, memcpy(copy, note.value, strlen(note.value)));
    buffer_free(&key);
}

static void take_directory(struct record *record, const char *directory)
{
    record->has_two_directories |= record->directory && strcmp(record->directory, directory) != 0;
    free(record->directory);
    record->directory = record->has_two_directories ? NULL : xstrdup(directory);
}

void record_take_note(struct record *record, struct note note)
{
    if (note.kind == NOTE_DIRECTORY)
        take_directory(record, note.value);
    else if (note.kind == NOTE_PATH)
        add_once(record, &record->paths, note);
    else if (note.kind == NOTE_EXCLUDE)
        add_once(record, &record->excludes, note);
    else if (note.kind == NOTE_DEREFERENCE)
        record->follows_links = true;
}

void record_give_notes(const struct record *record, void (*take)(void *context, struct note note),
                       void *context)
{
    if (record->directory)
        take(context, (struct note){.kind = NOTE_DIRECTORY, .value = record->directory});
    for (size_t i = 0; record->directory && i < record->paths.count; i++)
        take(context, (struct note){.kind = NOTE_PATH, .value = record->paths.each[i]});
    for (size_t i = 0; i < record->excludes.count; i++)
        take(context, (struct note){.kind = NOTE_EXCLUDE, .value = record->excludes.each[i]});
    if (record->follows_links)
        take(context, (struct note){.kind = NOTE_DEREFERENCE});
}

void record_free(struct record *record)
{
    free(record->directory);
    free(record->paths.each);
    free(record->excludes.each);
    table_free(&record->strings);
}
