/* Validates UTF-8. */
#include "base/utf8.h"

#include <stdint.h>

size_t utf8_length(const char *text, size_t size)
{
    static const uint32_t lowest_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const uint8_t lead = (uint8_t)text[0];
    if (lead < 0x80)
        return 1;
    const size_t length = 2 + (size_t)(lead >= 0xe0) + (size_t)(lead >= 0xf0);
    if (lead < 0xc0 || lead >= 0xf8 || length > size)
        return 0;

    uint32_t code = lead & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((uint8_t)text[i] & 0x3f);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= lowest_code[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

size_t utf8_printable_length(const char *text, size_t size)
{
    const uint8_t lead = (uint8_t)text[0];
    const size_t length = utf8_length(text, size);
    const bool is_c1_control = length == 2 && lead == 0xc2 && (uint8_t)text[1] < 0xa0;
    return lead < ' ' || lead == 0x7f || is_c1_control ? 0 : length;
}

bool utf8_is_valid(const char *text, size_t size)
{
    size_t done = 0;
    for (size_t length = 1; length > 0 && done < size; done += length)
        length = utf8_length(text + done, size - done);
    return done == size;
}

bool utf8_is_ascii(const char *text, size_t size)
{
    while (size > 0 && (uint8_t)text[size - 1] < 0x80)
        size--;
    return size == 0;
}
