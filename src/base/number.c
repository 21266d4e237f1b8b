/* Formats and parses unsigned numbers. */
#include "base/number.h"

char *number_put_hex(char *at, uint64_t number, size_t length, enum hex_case letters)
{
    const char *digits = letters == HEX_UPPER ? "0123456789ABCDEF" : "0123456789abcdef";
    for (size_t i = length; i-- > 0; number >>= 4)
        at[i] = digits[number & 0xf];
    return at + length;
}

char *number_put_decimal(char *at, uint64_t number)
{
    char *end = at + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit > at; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

bool number_read(struct span text, unsigned base, uint64_t *number)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        const unsigned digit = number_digit_of(text.data[i]);
        if (digit >= base || __builtin_mul_overflow(sum, base, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    *number = sum;
    return text.size > 0;
}

uint64_t number_change_base(uint64_t number, unsigned written, unsigned read)
{
    char digits[LONGEST_DECIMAL];
    const char *end = written == 10 ? number_put_decimal(digits, number)
                                    : number_put_hex(digits, number, 16, HEX_LOWER);
    return number_read(span_at(digits, (size_t)(end - digits)), read, &number) ? number : 0;
}

bool number_skip_0x(struct span *text)
{
    if (text->size <= 2 || text->data[0] != '0' || (text->data[1] != 'x' && text->data[1] != 'X'))
        return false;
    *text = span_after(*text, 2);
    return true;
}
