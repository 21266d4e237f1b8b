/* Finds a list's kind of line end, and cuts its text into lines. */
#include "list/text.h"

#include "list/layout.h"

enum {
    RECORD_EXTRA = sizeof UTF8_MARK - 1 + 2 /* beside its line: a mark, and the CRs of a CR CR LF */
};

struct text text_start(text_line_fn *take, void *context, bool ends_in_nul)
{
    return (struct text){
        .take = take,
        .context = context,
        .limit = LIST_LINE_LIMIT,
        .end_known = ends_in_nul,
    };
}

enum text_status text_give_line(struct text *text, struct span record, enum line_ending ending)
{
    const char end = text->records.end;
    bool is_damaged = record.size == 0 && end == '\0';
    record = without_mark(record);
    /* A CRLF gains another CR each time that it is written in text mode. */
    while (records_without_cr(record, end).size < record.size)
        record.size--;
    if (record.size > text->limit)
        return TEXT_LINE_TOO_LONG;
    char *line = buffer_set(&text->line, record);
    char *nul = line + strlen(line);
    const bool has_nul = nul < line + record.size;
    for (; nul < line + record.size; nul += strlen(nul))
        *nul = '\r';
    is_damaged |= has_nul || (end == '\r' && strchr(line, '\n'));
    text->count++;
    if (is_damaged || *line > ' ' || line[strspn(line, " \t\r" CTRL_Z)])
        text->take(text->context,
                   (struct text_line){.number = text->count,
                                      .text = line,
                                      .size = record.size,
                                      .has_nul = has_nul,
                                      .is_damaged = is_damaged,
                                      .is_unterminated = ending == LINE_UNTERMINATED});
    return TEXT_OK;
}

static enum text_status split(struct text *text, struct span block, bool is_last)
{
    struct span record;
    enum record_status found;
    text->records.limit = text->limit + RECORD_EXTRA;
    while ((found = records_next(&text->records, &block, &record)) == RECORD_FOUND) {
        const enum text_status status = text_give_line(text, record, LINE_TERMINATED);
        if (status != TEXT_OK)
            return status;
        if (text->take_many)
            text->take_many(text->context, records_all_whole(&text->records, &block));
    }
    if (found == RECORD_TOO_LONG)
        return TEXT_LINE_TOO_LONG;
    if (!is_last || !records_last(&text->records, &record))
        return TEXT_OK;
    while (record.size > 0 && record.data[record.size - 1] == *CTRL_Z)
        record.size--;
    return record.size > 0 ? text_give_line(text, record, LINE_UNTERMINATED) : TEXT_OK;
}

/* The first line end decides. A CR may be the start of a CRLF, so wait for the byte after it. */
static void find_line_end(struct text *text, struct span start, bool is_last)
{
    const size_t at = strcspn(start.data, "\n\r");
    const size_t after = at + strspn(start.data + at, "\r");
    text->end_known = after < start.size || is_last || start.size > LIST_LINE_LIMIT + RECORD_EXTRA;
    text->records.end =
        (char)(at == start.size || start.data[after] == '\n' ? '\n' : start.data[at]);
}

/* The lines before a fault are still given, however the blocks happen to fall. */
enum text_status text_feed(struct text *text, struct span block)
{
    const bool is_last = block.size == 0;
    const enum text_status decoding = decoder_feed(&text->decoder, &block);
    if (!text->end_known) {
        buffer_add(&text->start, block.data, block.size);
        block = span_at(buffer_string(&text->start), text->start.size);
        find_line_end(text, block, is_last || decoding != TEXT_OK);
    }
    const enum text_status splitting =
        text->end_known ? split(text, block, is_last && decoding == TEXT_OK) : TEXT_OK;
    return splitting != TEXT_OK ? splitting : decoding;
}

void text_free(struct text *text)
{
    decoder_free(&text->decoder);
    buffer_free(&text->start);
    buffer_free(&text->line);
    records_free(&text->records);
}
