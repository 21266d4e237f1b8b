/* Writes and reads headers and stamps. crcsum(5) has their format. */
#include "config.h"

#include "list/kept/stamp.h"

#include "base/clock.h"
#include "lib/crcsum.h"

#define HEADER_START " crcsum format="
#define DECIMAL " layout=decimal"

enum {
    FRACTION_DIGITS = 9,
    CHECKSUM_DIGITS = 8,
    ANY_DIGITS = 0,
    LONGEST_STAMP = 112,
};

void stamp_add(struct buffer *out, const struct stamp *stamp, struct span entry_line)
{
    char *const start = buffer_open(out, LONGEST_STAMP);
    char *at = number_put_decimal(span_put(start, span_of(" size=")), stamp->size);
    at = span_put(at, span_of(stamp->seconds < 0 ? " mtime=-" : " mtime="));
    const uint64_t seconds = (uint64_t)stamp->seconds;
    char *point = number_put_decimal(at, stamp->seconds < 0 ? -seconds : seconds);
    /* The added second keeps the fraction's leading zeros. The point then overwrites its 1. */
    at = number_put_decimal(point, NANOSECONDS_PER_SECOND + stamp->nanoseconds);
    *point = '.';
    at = span_put(at, span_of(" entry="));
    const uint32_t own_crc = crcsum_crc32(0, start, (size_t)(at - start));
    const uint32_t checksum = crcsum_crc32(own_crc, entry_line.data, entry_line.size);
    buffer_close(out, number_put_hex(at, checksum, CHECKSUM_DIGITS, HEX_LOWER));
}

static inline bool take_number(struct span *text, unsigned base, size_t length, uint64_t *number)
{
    const size_t digits = number_scan(*text, base, number);
    *text = span_after(*text, digits);
    return length == ANY_DIGITS ? digits > 0 : digits == length;
}

bool stamp_read(const char *text, struct pending_stamp *pending)
{
    struct span at = span_of(text);
    struct stamp stamp = {.kind = STAMP_GOOD};
    uint64_t seconds = 0;
    uint64_t fraction = 0;
    if (!span_take_word(&at, " size=") || !take_number(&at, 10, ANY_DIGITS, &stamp.size) ||
        !span_take_word(&at, " mtime="))
        return false;
    const bool is_negative = span_take_word(&at, "-");
    if (!take_number(&at, 10, ANY_DIGITS, &seconds) || !span_take_word(&at, ".") ||
        !take_number(&at, 10, FRACTION_DIGITS, &fraction) || !span_take_word(&at, " entry="))
        return false;
    const uint32_t own_crc = crcsum_crc32(0, text, (size_t)(at.data - text));
    uint64_t checksum = 0;
    if (!take_number(&at, 16, CHECKSUM_DIGITS, &checksum))
        return false;

    stamp.seconds = (int64_t)(is_negative ? -seconds : seconds);
    stamp.nanoseconds = (uint32_t)fraction;
    if (span_take_word(&at, " provisional"))
        stamp.kind = STAMP_PROVISIONAL;
    else if (span_take_word(&at, " failed")) /* in formats 2 and 3: the file had another CRC */
        stamp = (struct stamp){.kind = STAMP_NONE};
    *pending =
        (struct pending_stamp){.stamp = stamp, .own_crc = own_crc, .entry_checksum = checksum};
    return true;
}

bool stamp_fits_entry(const struct pending_stamp *pending, struct span entry_line)
{
    return crcsum_crc32(pending->own_crc, entry_line.data, entry_line.size) ==
           pending->entry_checksum;
}

void header_add(struct buffer *out, const struct crc_model *model, bool is_decimal)
{
    buffer_printf(out, HEADER_START "%d%s algorithm=", LIST_FORMAT, is_decimal ? DECIMAL : "");
    model_add(out, model);
}

bool header_read(const char *text, struct list_header *header)
{
    struct span at = span_of(text);
    if (!span_take_word(&at, HEADER_START) || !take_number(&at, 10, ANY_DIGITS, &header->format))
        return false;
    struct crc_model custom;
    struct crc_parse_error error;
    header->is_decimal = span_take_word(&at, DECIMAL);
    header->model = span_take_word(&at, " algorithm=") ? crc_model_find(at.data) : NULL;
    if (!header->model && crc_model_parse(at.data, &custom, &error) == CRC_OK)
        header->model = model_intern(&custom);
    return true;
}
