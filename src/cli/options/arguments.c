#include "config.h"

#include "cli/options/arguments.h"

#include "base/number.h"
#include "cli/options/algorithm.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "read/pool.h"

#include <ctype.h>
#include <stdlib.h>

#define SPACES " \t\r\n"

size_t argument_jobs(const char *text)
{
    const unsigned long long jobs = strtoull(text, NULL, 10);
    if (jobs == 0 || text[strspn(text, DECIMAL_DIGITS)])
        fatal("--jobs needs a positive number, not %s", always_quoted(text));
    return jobs < POOL_MAX_THREADS ? (size_t)jobs : POOL_MAX_THREADS;
}

/* A suffix multiplies by a power of a base: b is 512, kB 1000, K and KiB 1024, and so on. */
static bool read_suffix(const char *suffix, uint64_t *base, size_t *power)
{
    static const char letters[] = "KMGTPEZYRQ";
    *base = 512;
    *power = *suffix != '\0';
    if (!*suffix || strcmp(suffix, "b") == 0)
        return true;
    const char *letter =
        strchr(letters, *suffix == 'k' || *suffix == 'm' ? toupper(*suffix) : *suffix);
    *base = strcmp(suffix + 1, "B") == 0 ? 1000 : 1024;
    *power = letter ? (size_t)(letter - letters) + 1 : 0;
    return letter && (!suffix[1] || *base == 1000 || strcmp(suffix + 1, "iB") == 0);
}

uint64_t argument_size(const char *option, const char *text, size_t sign_length)
{
    struct span digits = span_of(text + sign_length);
    const bool hex = number_skip_0x(&digits);
    digits.size = strspn(digits.data, hex ? HEX_DIGITS : DECIMAL_DIGITS);
    const char *suffix = digits.data + digits.size;
    uint64_t base = 0;
    size_t power = 0;
    if (digits.size == 0 || (hex && *suffix) || !read_suffix(suffix, &base, &power))
        fatal("--%s needs a size such as 4096, 0x1000, 4K or 4MB, not %s", option,
              always_quoted(text));

    uint64_t size = 0;
    bool fits = number_read(digits, hex ? 16 : 10, &size);
    for (; fits && power > 0; power--)
        fits = !__builtin_mul_overflow(size, base, &size);
    if (!fits || size > INT64_MAX)
        fatal("--%s: %s is too large; sizes must be under 8 EiB", option, always_quoted(text));
    return size;
}

void argument_hex(const char *text, struct buffer *bytes)
{
    static const char separators[] = SPACES ",:";
    while (*(text += strspn(text, separators))) {
        const struct span group = {text, strcspn(text, separators)};
        struct span digits = group;
        number_skip_0x(&digits);
        if (strspn(digits.data, HEX_DIGITS) < digits.size)
            fatal("--hex: %s is not hex", span_quoted(group));
        if (digits.size % 2 != 0)
            fatal("--hex: %s has an odd number of digits; each byte needs two", span_quoted(group));
        for (uint64_t byte = 0; number_read((struct span){digits.data, 2}, 16, &byte);
             digits.data += 2)
            buffer_add_char(bytes, (char)byte);
        text += group.size;
    }
}

struct expected_crc argument_claim(const char *text, const struct crc_model *model)
{
    struct span value = span_of(text + strspn(text, SPACES));
    while (value.size > 0 && strchr(SPACES, value.data[value.size - 1]))
        value.size--;
    struct expected_crc claim = {.model = model};
    if (value_read(value, model ? model->width : 0, VALUE_PASTED, &claim.value))
        return claim;
    if (model)
        fatal("--expect: %s is no value of %s, which has %u hex digits or their base64",
              always_quoted(text), model_title(model), value_hex_digits(model->width));
    fatal("--expect: %s is not 4, 8 or 16 hex digits, or their base64; other widths need -a",
          always_quoted(text));
}
