/* Text -> notes -> a record, and back. crcsum(5) has the format. */
#include "config.h"

#include "list/kept/record.h"

#include "list/escape.h"

#include <stdlib.h>

static const char *const keys[NOTE_KIND_COUNT] = {
    [NOTE_ADD_ONLY] = "add-only",
    [NOTE_DEREFERENCE] = "dereference",
    [NOTE_DIRECTORY] = "directory=",
    [NOTE_PATH] = "path=",
    [NOTE_HOME] = "home=",
    [NOTE_EXCLUDE] = "exclude=",
    [NOTE_MAY_CHANGE] = "may-change=",
    [NOTE_MOUNT] = "mount=",
};

static bool has_value(enum note_kind kind)
{
    return kind >= NOTE_DIRECTORY;
}

/*
 * The closing slash protects blanks at the end, and keeps hex digits there from passing
 * as a CRC.
 */
void note_add(struct buffer *out, struct note note)
{
    buffer_printf(out, NOTE_START "%s", keys[note.kind]);
    if (has_value(note.kind)) {
        escape_add(out, span_of(note.value), ESCAPE_LINE_ENDS);
        buffer_add_char(out, '/');
    }
}

/* A value that was typed into an editor may lack its slash. */
static struct span without_ending(struct span value)
{
    value = span_without_end_blanks(value);
    value.size -= value.size > 0 && value.data[value.size - 1] == '/';
    return value;
}

bool note_read(const char *text, struct note *note, struct buffer *value)
{
    if (strncmp(text, NOTE_START, strlen(NOTE_START)) != 0)
        return false;
    text += strlen(NOTE_START);
    for (enum note_kind kind = 0; kind < NOTE_KIND_COUNT; kind++) {
        if (strncmp(text, keys[kind], strlen(keys[kind])) != 0)
            continue;
        char *rest = buffer_set(value, without_ending(span_of(text + strlen(keys[kind]))));
        *note = (struct note){.kind = kind, .value = rest};
        return has_value(kind) ? *rest && escape_undo(rest) : !*rest;
    }
    return false;
}

static struct buffer key_of(enum note_kind kind, struct span value)
{
    struct buffer key = {0};
    buffer_add_char(&key, (char)kind);
    buffer_add(&key, value.data, value.size);
    return key;
}

static void add_once(struct record *record, struct string_list *list, struct note note)
{
    struct buffer key = key_of(note.kind, span_of(note.value));
    char *copy = table_add(&record->strings, key.data, key.size, strlen(note.value) + 1);
    if (!*copy && *note.value)
        string_list_add(list, memcpy(copy, note.value, strlen(note.value)));
    buffer_free(&key);
}

bool record_has_path(const struct record *record, struct span path)
{
    struct buffer key = key_of(NOTE_PATH, path);
    const bool has_it = table_find(&record->strings, key.data, key.size);
    buffer_free(&key);
    return has_it;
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
    else if (note.kind == NOTE_HOME)
        add_once(record, &record->homes, note);
    else if (note.kind == NOTE_EXCLUDE)
        add_once(record, &record->excludes, note);
    else if (note.kind == NOTE_MAY_CHANGE)
        add_once(record, &record->may_change, note);
    else if (note.kind == NOTE_MOUNT)
        add_once(record, &record->mounts, note);
    else if (note.kind == NOTE_DEREFERENCE)
        record->follows_links = true;
}

static void give_each(const struct string_list *values, enum note_kind kind, note_fn *take,
                      void *context)
{
    for (size_t i = 0; i < values->count; i++)
        take(context, (struct note){.kind = kind, .value = values->each[i]});
}

void record_give_notes(const struct record *record, note_fn *take, void *context)
{
    if (record->directory) {
        take(context, (struct note){.kind = NOTE_DIRECTORY, .value = record->directory});
        give_each(&record->paths, NOTE_PATH, take, context);
        give_each(&record->homes, NOTE_HOME, take, context);
    }
    give_each(&record->excludes, NOTE_EXCLUDE, take, context);
    give_each(&record->may_change, NOTE_MAY_CHANGE, take, context);
    if (record->follows_links)
        take(context, (struct note){.kind = NOTE_DEREFERENCE});
    give_each(&record->mounts, NOTE_MOUNT, take, context);
}

void record_free(struct record *record)
{
    free(record->directory);
    free(record->paths.each);
    free(record->homes.each);
    free(record->excludes.each);
    free(record->may_change.each);
    free(record->mounts.each);
    table_free(&record->strings);
}
