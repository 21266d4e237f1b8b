/* A kept list -> a file. */
#include "config.h"

#include "verify/update/store.h"

#include "base/error.h"
#include "verify/update/proof.h"

enum {
    CHUNK_SIZE = 64 * 1024
};

struct writer {
    struct kept_list *list;
    struct replacement *file;
    struct buffer out, line;
    struct seal seal;
    struct seal entries; /* the sum of the entry lines that have gone into the file */
    int error;
};

/* Whether a part of it, between stray line ends, has the form of an entry under the new header. */
static bool may_pass_for_entry(const struct writer *writer, const char *comment)
{
    struct parser parser = {.model = writer->list->model, .had_header = true};
    struct buffer part = {0};
    struct entry entry;
    bool fits = false;
    for (const char *at = comment; *at && !fits; at += strspn(at, "\r\n")) {
        const char *text = buffer_set(&part, span_at(at, strcspn(at, "\r\n")));
        at += part.size;
        if (is_sure_comment(text, writer->list->format.layout))
            continue;
        for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
            fits |= parse_line(&parser, layout, text, &entry);
    }
    buffer_free(&part);
    parser_free(&parser);
    return fits;
}

/* The entries are picked from the very bytes that were written, so that the proof sees those. */
static void flush(struct writer *writer)
{
    if (!writer->error)
        writer->error = replacement_write(writer->file, buffer_span(&writer->out));
    char *const end = writer->out.data + writer->out.size;
    for (char *line = writer->out.data, *line_end; line < end; line = line_end + 1) {
        line_end = memchr(line, writer->list->format.line_end, (size_t)(end - line));
        *line_end = '\0';
        if (!is_comment_line(line) || (!is_sure_comment(line, writer->list->format.layout) &&
                                       may_pass_for_entry(writer, line)))
            seal_add_line(&writer->entries, span_at(line, (size_t)(line_end - line)));
    }
    writer->out.size = 0;
}

/* Returns where the line starts. */
static size_t start_comment(struct writer *writer)
{
    buffer_add_char(&writer->out, writer->list->format.layout == LAYOUT_SFV ? ';' : '#');
    return writer->out.size - 1;
}

static void end_sealed_line(struct writer *writer, size_t start)
{
    seal_add_line(&writer->seal, span_after(buffer_span(&writer->out), start));
    buffer_add_char(&writer->out, writer->list->format.line_end);
}

static void add_header(struct writer *writer)
{
    const size_t start = start_comment(writer);
    header_add(&writer->out, writer->list->model, writer->list->format.layout == LAYOUT_DECIMAL);
    end_sealed_line(writer, start);
}

static void add_entry(struct writer *writer, const struct stamp *stamp, struct span line)
{
    if (stamp_is_good(stamp)) {
        const size_t start = start_comment(writer);
        stamp_add(&writer->out, stamp, line);
        end_sealed_line(writer, start);
    }
    buffer_add(&writer->out, line.data, line.size);
    end_sealed_line(writer, writer->out.size - line.size);
    if (writer->out.size >= CHUNK_SIZE)
        flush(writer);
}

static int finish(struct writer *writer)
{
    start_comment(writer);
    seal_add_end(&writer->out, &writer->seal);
    buffer_add_char(&writer->out, writer->list->format.line_end);
    flush(writer);
    buffer_free(&writer->out);
    buffer_free(&writer->line);
    return writer->error;
}

/* One that may pass for an entry goes behind a semicolon and on one line, where it cannot. */
static void add_comment(struct writer *writer, const char *comment)
{
    struct buffer *out = &writer->out;
    if (may_pass_for_entry(writer, comment)) {
        const size_t start = out->size;
        buffer_printf(out, "; %.*s", LIST_LINE_LIMIT - 2, comment);
        for (char *at = buffer_string(out) + start; (at = strpbrk(at, "\r\n"));)
            *at = ' ';
    } else {
        buffer_add_string(out, comment);
    }
    buffer_add_char(out, writer->list->format.line_end);
}

/* Each has a NUL after it, and one more NUL ends them all. */
static void add_comments(struct writer *writer, const char *comments)
{
    for (; comments && *comments; comments += strlen(comments) + 1)
        add_comment(writer, comments);
}

/* One that is too long to be read back is left out. No entry could lie under such a path. */
static void add_note(void *context, struct note note)
{
    struct writer *writer = context;
    const size_t start = start_comment(writer);
    note_add(&writer->out, note);
    if (writer->out.size - start > LIST_LINE_LIMIT)
        writer->out.size = start;
    else
        end_sealed_line(writer, start);
}

bool store_has_same_notes(struct kept_list *list)
{
    struct writer writer = {.list = list};
    add_header(&writer);
    record_give_notes(&list->scope->record, add_note, &writer);
    buffer_free(&writer.out);
    return writer.seal.sum == list->header_and_notes.sum;
}

static void add_file(struct writer *writer, const struct found_file *file)
{
    add_entry(writer, &file->stamp,
              span_of(kept_list_line(writer->list, file, file->crc, &writer->line)));
}

/* A stamp vouches for the file that was found, so a respelled line then takes that file's name. */
static void add_row(struct writer *writer, struct row row)
{
    const enum action action = row.entry ? row.entry->decision.action : row.file->decision.action;
    const bool is_restamped = row.entry && action == ACTION_RESTAMP;
    if (action == ACTION_ADD || action == ACTION_REPLACE ||
        (is_restamped && row.entry->is_respelled))
        add_file(writer, row.file);
    else if (is_restamped)
        add_entry(writer, &row.file->stamp, span_of(row.entry->line));
    else if (action == ACTION_KEEP && row.entry)
        add_entry(writer, &row.entry->stamp, span_of(row.entry->line));
}

int store_list(struct kept_list *list, const struct row *rows, const struct verify_config *policy,
               struct replacement *file)
{
    struct writer writer = {.list = list, .file = file, .error = replacement_begin(file)};
    add_header(&writer);
    record_give_notes(&list->scope->record, add_note, &writer);
    add_comments(&writer, buffer_string(&list->head));
    for (; !writer.error && (rows->entry || rows->file); rows++) {
        add_comments(&writer, rows->entry ? rows->entry->comments : NULL);
        add_row(&writer, *rows);
    }
    add_comments(&writer, buffer_string(&list->tail));
    const int error = finish(&writer);
    if (error)
        return error;
    return proof_holds(list, writer.entries, policy) ? replacement_commit(file) : ERROR_WOULD_LOSE;
}

int store_cache(struct kept_list *list, const struct entry_array *cached, struct replacement *file)
{
    struct writer writer = {.list = list, .file = file, .error = replacement_begin(file)};
    add_header(&writer);
    add_note(&writer, (struct note){.kind = NOTE_DIRECTORY, .value = list->roots->base});
    for (size_t i = 0; i < cached->count; i++)
        if (cached->each[i]->decision.action == ACTION_KEEP)
            add_entry(&writer, &cached->each[i]->stamp, span_of(cached->each[i]->line));
    for (size_t i = 0; i < list->file_count; i++)
        if (list->files[i]->state == FILE_READ)
            add_file(&writer, list->files[i]);
    return replacement_keep_as_cache(file, finish(&writer));
}
