/* A kept list -> a file. */
#include "config.h"

#include "verify/update/kept_list.h"

#include "os/descriptor.h"

enum {
    CHUNK_SIZE = 64 * 1024
};

static void add_comments(struct buffer *out, struct span comments, char line_end)
{
    for (size_t i = 0; i < comments.size; i++)
        buffer_add_char(out, (char)(comments.data[i] == '\n' ? line_end : comments.data[i]));
}

static bool is_written(const struct kept_entry *kept, bool is_final)
{
    return kept->state != ENTRY_WITHHELD &&
           (!is_final || (kept->state != ENTRY_VANISHED && kept->state != ENTRY_EXCLUDED));
}

static int flush(struct buffer *out, int fd)
{
    const int error = out->failed ? ENOMEM : descriptor_write(fd, out->data, out->size);
    out->size = 0;
    return error;
}

int kept_list_write(const struct kept_list *list, struct kept_entry *const *ordered, bool is_final,
                    int fd)
{
    const char mark = list->format.layout == LAYOUT_SFV ? ';' : '#';
    const char end = list->format.line_end;
    struct buffer out = {0};
    buffer_add_char(&out, mark);
    header_add(&out, list->model);
    buffer_add_char(&out, end);
    add_comments(&out, (struct span){list->head.data, list->head.size}, end);

    int error = 0;
    for (const struct kept_entry *kept; !error && (kept = *ordered); ordered++) {
        add_comments(&out, span_of(kept->comments ? kept->comments : ""), end);
        if (!is_written(kept, is_final))
            continue;
        const struct span line = span_of(kept->line);
        if (kept->stamp.is_set) {
            buffer_add_char(&out, mark);
            stamp_add(&out, &kept->stamp, line);
            buffer_add_char(&out, end);
        }
        buffer_add(&out, line.data, line.size);
        buffer_add_char(&out, end);
        error = out.size >= CHUNK_SIZE ? flush(&out, fd) : 0;
    }
    add_comments(&out, (struct span){list->tail.data, list->tail.size}, end);
    error = error ? error : flush(&out, fd);
    buffer_free(&out);
    return error;
}
