#include "list/text.h"

#include "base/sizes.h"
#include "list/layout.h"

#include <errno.h>

#define CTRL_Z "\x1a"

enum {
    MARK_SIZE = sizeof UTF8_MARK - 1,
    RECORD_LIMIT = MARK_SIZE + LIST_LINE_LIMIT + 1, /* with the CR of a CRLF */
};

struct text text_start(text_line_fn *take, void *context, bool ends_in_nul)
{
    return (struct text){take, context, .end_known = ends_in_nul, .records = {'\0', RECORD_LIMIT}};
}

/* Lists that were joined by cat have a mark at the start of each. */
static enum text_status give_line(struct text *text, struct span record)
{
    const char end = text->records.end;
    const bool zeroed =
        record.size == 0 ? end == '\0' : memchr(record.data, '\0', record.size) != NULL;
    if (record.size >= MARK_SIZE && memcmp(record.data, UTF8_MARK, MARK_SIZE) == 0)
        record = (struct span){record.data + MARK_SIZE, record.size - MARK_SIZE};
    record = records_without_cr(record, end);
    if (record.size > LIST_LINE_LIMIT)
        return TEXT_LINE_TOO_LONG;

    const char *line = buffer_set(&text->line, record);
    if (!line)
        return TEXT_NO_MEMORY;
    text->count++;
    /* An LF in a CR list is malformed, or a comment could hide the lines after it. */
    if (zeroed || (end == '\r' && strchr(line, '\n')))
        text->take(text->context, text->count, NULL);
    else if (line[strspn(line, " \t\r" CTRL_Z)])
        text->take(text->context, text->count, line);
    return TEXT_OK;
}

static enum text_status split(struct text *text, struct span block, bool is_last)
{
    struct span record;
    enum record_status found;
    while ((found = records_next(&text->records, &block, &record)) == RECORD_FOUND) {
        const enum text_status status = give_line(text, record);
        if (status != TEXT_OK)
            return status;
    }
    if (found != RECORD_NEEDS_MORE)
        return found == RECORD_TOO_LONG ? TEXT_LINE_TOO_LONG : TEXT_NO_MEMORY;
    if (!is_last || !records_last(&text->records, &record))
        return TEXT_OK;
    while (record.size > 0 && record.data[record.size - 1] == *CTRL_Z)
        record.size--;
    return record.size > 0 ? give_line(text, record) : TEXT_OK;
}

/* The first line end decides. A CR may be the start of a CRLF, so wait for the byte after it. */
static void find_line_end(struct text *text, const char *start, bool is_last)
{
    const size_t size = text->decoded.size;
    const size_t at = strcspn(start, "\n\r");
    const size_t after = at + strspn(start + at, "\r");
    text->end_known = after < size || is_last || size > RECORD_LIMIT;
    text->records.end = (char)(at == size || start[after] == '\n' ? '\n' : start[at]);
}

static enum text_status find_encoding(struct text *text)
{
    static const struct {
        const char *mark, *name;
    } encodings[] = {{"\xff\xfe", "UTF-16LE"}, {"\xfe\xff", "UTF-16BE"}};
    text->encoding_known = true;
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        if (text->undecoded.size < 2 || memcmp(text->undecoded.data, encodings[i].mark, 2) != 0)
            continue;
        text->is_utf16 = recode_open(&text->converter, encodings[i].name) == 0;
        return text->is_utf16 ? TEXT_OK : TEXT_NO_CONVERTER;
    }
    return TEXT_OK;
}

static enum text_status decode(struct text *text, bool is_last)
{
    struct span rest = {text->undecoded.data, text->undecoded.size};
    int error = 0;
    if (text->is_utf16) {
        error = recode(text->converter, &rest, &text->decoded);
    } else {
        buffer_add(&text->decoded, rest.data, rest.size);
        rest.size = 0;
    }
    /* copy /a appends its Ctrl-Z as one byte, whatever the encoding. */
    const bool may_be_cut = !is_last || (rest.size == 1 && *rest.data == *CTRL_Z);
    buffer_consume(&text->undecoded, text->undecoded.size - rest.size);
    return error == 0 || (error == EINVAL && may_be_cut) ? TEXT_OK : TEXT_BAD_UTF16;
}

enum text_status text_feed(struct text *text, struct span block)
{
    const bool is_last = block.size == 0;
    buffer_add(&text->undecoded, block.data, block.size);
    if (!buffer_string(&text->undecoded))
        return TEXT_NO_MEMORY;
    if (!text->encoding_known && text->undecoded.size < 2 && !is_last)
        return TEXT_OK;
    if (!text->encoding_known && find_encoding(text) != TEXT_OK)
        return TEXT_NO_CONVERTER;

    /* The lines before a fault are still given, however the blocks happen to fall. */
    const enum text_status decoding = decode(text, is_last);
    const char *decoded = buffer_string(&text->decoded);
    if (!decoded)
        return TEXT_NO_MEMORY;
    if (!text->end_known)
        find_line_end(text, decoded, is_last || decoding != TEXT_OK);
    if (!text->end_known)
        return TEXT_OK;
    const enum text_status splitting =
        split(text, (struct span){decoded, text->decoded.size}, is_last && decoding == TEXT_OK);
    text->decoded.size = 0;
    return splitting != TEXT_OK ? splitting : decoding;
}

const char *text_status_text(enum text_status status)
{
    static const char *const texts[] = {
        [TEXT_LINE_TOO_LONG] = "the line is longer than the limit of 65,536 bytes",
        [TEXT_BAD_UTF16] = "the text is not valid UTF-16",
        [TEXT_NO_CONVERTER] = "the text is UTF-16, which iconv cannot convert here",
        [TEXT_NO_MEMORY] = "memory exhausted",
    };
    return texts[status];
}

void text_free(struct text *text)
{
    if (text->is_utf16)
        iconv_close(text->converter);
    buffer_free(&text->undecoded);
    buffer_free(&text->decoded);
    buffer_free(&text->line);
    records_free(&text->records);
}
