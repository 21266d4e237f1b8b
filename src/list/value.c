#include "list/value.h"

static size_t hex_length(unsigned width)
{
    return (width + 3) / 4;
}

void value_add_hex(struct buffer *out, uint64_t crc, unsigned width, bool upper_case)
{
    const char *digits = upper_case ? "0123456789ABCDEF" : "0123456789abcdef";
    const size_t length = hex_length(width);
    if (!buffer_reserve(out, length))
        return;
    char *text = out->data + out->size;
    for (size_t i = length; i-- > 0; crc >>= 4)
        text[i] = digits[crc & 0xf];
    out->size += length;
}

bool value_read_hex(const char *text, size_t length, uint64_t *number)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++) {
        const unsigned digit = (unsigned)(text[i] - '0');
        const unsigned letter = (unsigned)((text[i] | ' ') - 'a');
        if ((digit > 9 && letter > 5) || sum >> 60)
            return false;
        sum = sum << 4 | (digit <= 9 ? digit : letter + 10);
    }
    *number = sum;
    return length > 0;
}

bool value_read(const char *text, size_t length, unsigned width, uint64_t *crc)
{
    return length == hex_length(width) && value_read_hex(text, length, crc) &&
           *crc >> (width - 1) <= 1;
}
