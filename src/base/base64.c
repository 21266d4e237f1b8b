/* Base64 encoding. */
#include "base/base64.h"

#include <stdint.h>

char *base64_put(char *at, struct span bytes)
{
    for (size_t start = 0; start < bytes.size; start += 3) {
        uint32_t bits = 0;
        for (size_t i = start; i < start + 3; i++)
            bits = bits << 8 | (i < bytes.size ? (uint8_t)bytes.data[i] : 0);
        for (size_t i = 0; i < 4; i++)
            *at++ =
                (char)(start + i <= bytes.size ? BASE64_DIGITS[bits >> (18 - 6 * i) & 0x3f] : '=');
    }
    return at;
}
