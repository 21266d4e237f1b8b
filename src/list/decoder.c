/* Finds a list's encoding, and converts UTF-16 to UTF-8. */
#include "list/decoder.h"

#include <errno.h>

const char *text_status_text(enum text_status status)
{
    static const char *const texts[] = {
        [TEXT_LINE_TOO_LONG] = "the line is longer than the limit of 65,536 bytes",
        [TEXT_BAD_UTF16] = "the text is not valid UTF-16",
        [TEXT_NO_CONVERTER] = "the text is UTF-16, which iconv cannot convert here",
    };
    return texts[status];
}

static bool may_start_utf16(struct span bytes)
{
    return bytes.size > 0 && (*bytes.data == '\xff' || *bytes.data == '\xfe');
}

bool decoder_is_utf16(struct span start)
{
    return span_take_word(&start, "\xff\xfe") || span_take_word(&start, "\xfe\xff");
}

/* False if it is UTF-16, and iconv cannot convert that. */
static bool find_encoding(struct decoder *decoder, struct span start)
{
    decoder->encoding_known = true;
    if (!decoder_is_utf16(start))
        return true;
    const bool is_big = *start.data == '\xfe';
    decoder->is_utf16 = recode_open(&decoder->converter, is_big ? "UTF-16BE" : "UTF-16LE") == 0;
    return decoder->is_utf16;
}

enum text_status decoder_feed(struct decoder *decoder, struct span *block)
{
    if (!decoder->encoding_known && decoder->undecoded.size == 0 && !may_start_utf16(*block))
        decoder->encoding_known = true;
    if (decoder->encoding_known && !decoder->is_utf16)
        return TEXT_OK;

    const bool is_last = block->size == 0;
    buffer_add(&decoder->undecoded, block->data, block->size);
    struct span rest = span_at(buffer_string(&decoder->undecoded), decoder->undecoded.size);
    *block = span_of("");
    if (!decoder->encoding_known && rest.size < 2 && !is_last)
        return TEXT_OK;
    if (!decoder->encoding_known && !find_encoding(decoder, rest))
        return TEXT_NO_CONVERTER;
    if (!decoder->is_utf16) {
        *block = rest;
        return TEXT_OK;
    }

    decoder->decoded.size = 0;
    const int error = recode(decoder->converter, &rest, &decoder->decoded);
    *block = buffer_span(&decoder->decoded);
    /* copy /a appends its Ctrl-Z as one byte, whatever the encoding. */
    const bool may_be_cut = !is_last || (rest.size == 1 && *rest.data == *CTRL_Z);
    buffer_consume(&decoder->undecoded, decoder->undecoded.size - rest.size);
    return error == 0 || (error == EINVAL && may_be_cut) ? TEXT_OK : TEXT_BAD_UTF16;
}

void decoder_free(struct decoder *decoder)
{
    if (decoder->is_utf16)
        iconv_close(decoder->converter);
    buffer_free(&decoder->undecoded);
    buffer_free(&decoder->decoded);
    *decoder = (struct decoder){0};
}
