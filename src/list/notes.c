/* Writes and reads notes. crcsum(5) has their format. */
#include "config.h"

#include "list/notes.h"

#include "list/escape.h"

static const char *const keys[NOTE_KIND_COUNT] = {
    [NOTE_ADD_ONLY] = "add-only",    [NOTE_DEREFERENCE] = "dereference",
    [NOTE_DIRECTORY] = "directory=", [NOTE_PATH] = "path=",
    [NOTE_EXCLUDE] = "exclude=",     [NOTE_MOUNT] = "mount=",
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
    while (value.size > 0 && strchr(" \t", value.data[value.size - 1]))
        value.size--;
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
