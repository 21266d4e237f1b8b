/* Sums the lines of a kept list, and writes and reads its end line. */
#include "config.h"

#include "list/kept/seal.h"

#include "lib/crcsum.h"

#include <inttypes.h>

#define END_START " crcsum end"
#define SUM_START " seal="

/* A CR there is part of the line end. Editors add and remove blanks after a comment. */
void seal_add_line(struct seal *seal, struct span line)
{
    const bool is_comment = is_comment_mark(*line.data);
    for (; line.size > 0; line.size--) {
        const char last = line.data[line.size - 1];
        if (last != '\r' && !(is_comment && (last == ' ' || last == '\t')))
            break;
    }
    seal->sum += crcsum_crc32(0, line.data, line.size);
}

void seal_add_end(struct buffer *out, const struct seal *seal)
{
    buffer_printf(out, END_START SUM_START "%08" PRIx32, seal->sum);
}

bool seal_read_end(struct seal *seal, const char *text)
{
    struct span rest = span_of(text);
    if (!span_take_word(&rest, END_START))
        return false;
    uint64_t sum = 0;
    const bool has_sum = span_take_word(&rest, SUM_START);
    if (has_sum)
        rest = span_after(rest, number_scan(rest, 16, &sum));
    if (strspn(rest.data, " \t") < rest.size)
        return false;
    seal->has_end = true;
    seal->stated_sum += (uint32_t)sum;
    if (has_sum && seal->format < FORMAT_WITH_SEAL)
        seal->format = FORMAT_WITH_SEAL;
    return true;
}

enum seal_state seal_state(const struct seal *seal)
{
    if (seal->format >= FORMAT_WITH_END && !seal->has_end)
        return SEAL_CUT_OFF;
    const bool is_sealed = seal->format >= FORMAT_WITH_SEAL;
    return is_sealed && seal->sum != seal->stated_sum ? SEAL_BROKEN : SEAL_FITS;
}
