/* Converts text that starts with a UTF-16 byte order mark to UTF-8. Other bytes pass unchanged. */
#ifndef LIST_DECODER_H
#define LIST_DECODER_H

#include "base/recode.h"

#define UTF8_MARK "\xef\xbb\xbf"
#define CTRL_Z "\x1a"

enum text_status {
    TEXT_OK,
    TEXT_LINE_TOO_LONG,
    TEXT_BAD_UTF16,
    TEXT_NO_CONVERTER,
};

/* NULL for TEXT_OK. */
const char *text_status_text(enum text_status status);

/* All zeros is a new one. */
struct decoder {
    bool encoding_known, is_utf16;
    iconv_t converter;
    struct buffer undecoded; /* too little to tell the encoding, or part of a character */
    struct buffer decoded;
};

/*
 * Replaces the block with its text, which lasts until the next call. After an error, that is the
 * text before the fault. An empty block is the end.
 */
enum text_status decoder_feed(struct decoder *decoder, struct span *block);

/* By its byte order mark. */
bool decoder_is_utf16(struct span start);

void decoder_free(struct decoder *decoder);

/* Drops a byte order mark. Any line may have one, since lists may have been joined by cat. */
static inline struct span without_mark(struct span line)
{
    const size_t size = sizeof UTF8_MARK - 1;
    const bool has_mark =
        line.size >= size && *line.data == *UTF8_MARK && memcmp(line.data, UTF8_MARK, size) == 0;
    return has_mark ? span_after(line, size) : line;
}

#endif
