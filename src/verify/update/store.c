/* A kept list -> a file. */
#include "config.h"

#include "verify/update/kept_list.h"

enum {
    CHUNK_SIZE = 64 * 1024
};

struct writer {
    struct buffer *out;
    char comment_mark, line_end;
    struct seal seal;
};

static void add_line(struct writer *writer, struct span line)
{
    buffer_add(writer->out, line.data, line.size);
    buffer_add_char(writer->out, writer->line_end);
}

/* Returns where the line starts. */
static size_t start_comment(struct writer *writer)
{
    buffer_add_char(writer->out, writer->comment_mark);
    return writer->out->size - 1;
}

static void end_sealed_line(struct writer *writer, size_t start)
{
    seal_add_line(&writer->seal, span_after(buffer_span(writer->out), start));
    buffer_add_char(writer->out, writer->line_end);
}

/* Whether a part of it, between stray line ends, has the form of an entry under the new header. */
static bool may_pass_for_entry(const struct kept_list *list, const char *comment)
{
    struct parser parser = {.model = list->model, .had_header = true};
    struct buffer part = {0};
    struct entry entry;
    bool fits = false;
    for (const char *at = comment; *at && !fits; at += strspn(at, "\r\n")) {
        const char *text = buffer_set(&part, span_at(at, strcspn(at, "\r\n")));
        at += part.size;
        if (is_sure_comment(text, list->format.layout))
            continue;
        for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
            fits |= parse_line(&parser, layout, text, &entry);
    }
    buffer_free(&part);
    parser_free(&parser);
    return fits;
}

/* Such a comment goes behind a semicolon and on one line, where it can be nothing else. */
static void add_comment(struct writer *writer, const struct kept_list *list, const char *comment)
{
    if (!may_pass_for_entry(list, comment)) {
        add_line(writer, span_of(comment));
        return;
    }
    const size_t start = writer->out->size;
    buffer_printf(writer->out, "; %.*s", LIST_LINE_LIMIT - 2, comment);
    for (char *at = buffer_string(writer->out) + start; (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    buffer_add_char(writer->out, writer->line_end);
}

/* Each has a NUL after it, and one more NUL ends them all. */
static void add_comments(struct writer *writer, const struct kept_list *list, const char *comments)
{
    for (; comments && *comments; comments += strlen(comments) + 1)
        add_comment(writer, list, comments);
}

static struct writer writer_for(const struct kept_list *list, struct buffer *out)
{
    return (struct writer){
        .out = out,
        .comment_mark = list->format.layout == LAYOUT_SFV ? ';' : '#',
        .line_end = list->format.line_end,
    };
}

/* One that is too long to be read back is left out. No entry could lie under such a path. */
static void add_note(void *context, struct note note)
{
    struct writer *writer = context;
    const size_t start = start_comment(writer);
    note_add(writer->out, note);
    if (writer->out->size - start > LIST_LINE_LIMIT)
        writer->out->size = start;
    else
        end_sealed_line(writer, start);
}

static void add_header_and_notes(struct writer *writer, const struct kept_list *list)
{
    const size_t start = start_comment(writer);
    header_add(writer->out, list->model, list->format.layout == LAYOUT_DECIMAL);
    end_sealed_line(writer, start);
    record_give_notes(&list->scope->record, add_note, writer);
    for (const struct mount_point *point = list->mount_points; point; point = point->next)
        if (!point->is_forgotten)
            add_note(writer, (struct note){.kind = NOTE_MOUNT, .value = point->name});
}

void kept_list_add_notes(const struct kept_list *list, struct buffer *out)
{
    struct writer writer = writer_for(list, out);
    add_header_and_notes(&writer, list);
}

static void add_entry(struct writer *writer, struct kept_list *list, const struct kept_entry *kept)
{
    const struct span line = span_of(kept_list_line(list, kept));
    if (kept->stamp.kind != STAMP_NONE) {
        const size_t start = start_comment(writer);
        stamp_add(writer->out, &kept->stamp, line);
        end_sealed_line(writer, start);
    }
    seal_add_line(&writer->seal, line);
    add_line(writer, line);
}

static int flush(struct buffer *out, struct replacement *file)
{
    const int error = replacement_write(file, buffer_span(out));
    out->size = 0;
    return error;
}

int kept_list_write(struct kept_list *list, struct kept_entry *const *ordered,
                    struct replacement *file)
{
    struct buffer out = {0};
    struct writer writer = writer_for(list, &out);
    add_header_and_notes(&writer, list);
    add_comments(&writer, list, buffer_string(&list->head));

    int error = 0;
    for (; !error && *ordered; ordered++) {
        add_comments(&writer, list, (*ordered)->comments);
        if ((*ordered)->is_listed)
            add_entry(&writer, list, *ordered);
        if (out.size >= CHUNK_SIZE)
            error = flush(&out, file);
    }
    add_comments(&writer, list, buffer_string(&list->tail));
    start_comment(&writer);
    seal_add_end(&out, &writer.seal);
    buffer_add_char(&out, writer.line_end);
    if (!error)
        error = flush(&out, file);
    buffer_free(&out);
    return error;
}
