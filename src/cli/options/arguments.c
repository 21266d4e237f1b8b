/* Reads the arguments of options: sizes, bytes and values. */
#include "config.h"

#include "cli/options/arguments.h"

#include "base/number.h"
#include "base/sizes.h"
#include "cli/output/quote.h"
#include "list/hex.h"
#include "list/pasted.h"
#include "os/resources.h"

#include <ctype.h>
#include <stdlib.h>

bool refuse(struct buffer *messages, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    buffer_vprintf(messages, format, values);
    va_end(values);
    return false;
}

void add_remark(struct buffer *messages, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    buffer_vprintf(messages, format, values);
    va_end(values);
    buffer_add_char(messages, '\n');
}

bool argument_jobs(const char *text, size_t *jobs, struct buffer *messages)
{
    *jobs = (size_t)smaller(strtoull(text, NULL, 10), MAX_THREADS);
    if (*jobs == 0 || text[strspn(text, DECIMAL_DIGITS)])
        return refuse(messages, "--jobs needs a positive number, not %s", always_quoted(text));
    return true;
}

bool argument_endian(const char *text, bool *little_endian, struct buffer *messages)
{
    *little_endian = strcmp(text, "little") == 0;
    return *little_endian || strcmp(text, "big") == 0 ||
           refuse(messages, "--endian needs little or big, not %s", always_quoted(text));
}

bool argument_slice(const char *text, struct list_slice *slice, struct buffer *messages)
{
    const char *slash = strchr(text, '/');
    uint64_t number = 0;
    uint64_t count = 0;
    if (!slash || !number_read(span_at(text, (size_t)(slash - text)), 10, &number) ||
        !number_read(span_of(slash + 1), 10, &count) || number == 0 || number > count ||
        count > UINT32_MAX)
        return refuse(messages, "--slice needs K/N, with K from 1 to N and N under 2^32, not %s",
                      always_quoted(text));
    *slice = (struct list_slice){.number = (uint32_t)number, .count = (uint32_t)count};
    return true;
}

bool argument_swap(const char *text, size_t *word_size, struct buffer *messages)
{
    *word_size = (size_t)(*text - '0');
    return (strlen(text) == 1 && strchr("248", *text)) ||
           refuse(messages, "--swap needs the bytes in a word: 2, 4 or 8, not %s",
                  always_quoted(text));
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

bool argument_size(const char *option, const char *text, size_t sign_length, uint64_t *size,
                   struct buffer *messages)
{
    struct span digits = span_of(text + sign_length);
    const bool hex = number_skip_0x(&digits);
    digits.size = strspn(digits.data, hex ? HEX_DIGITS : DECIMAL_DIGITS);
    const char *suffix = digits.data + digits.size;
    uint64_t base = 0;
    size_t power = 0;
    if (digits.size == 0 || (hex && *suffix) || !read_suffix(suffix, &base, &power))
        return refuse(messages, "--%s needs a size such as 4096, 0x1000, 4K or 4MB, not %s", option,
                      always_quoted(text));

    bool fits = number_read(digits, hex ? 16 : 10, size);
    for (; fits && power > 0; power--)
        fits = !__builtin_mul_overflow(*size, base, size);
    if (!fits || *size > INT64_MAX)
        return refuse(messages, "--%s: %s is too large; sizes must be under 8 EiB", option,
                      always_quoted(text));
    return true;
}

bool argument_part_size(const char *text, uint64_t *size, struct buffer *messages)
{
    if (!argument_size("part-size", text, 0, size, messages))
        return false;
    const int digits = (int)strspn(text, DECIMAL_DIGITS);
    if (strcmp(text + digits, "MB") == 0 || strcmp(text + digits, "GB") == 0)
        add_remark(messages, "--part-size=%s counts in powers of 1000; the AWS CLI's %s is %.*s",
                   text, text, digits + 1, text);
    return *size > 0 || refuse(messages, "--part-size must be at least one byte");
}

bool argument_hex(const char *text, struct buffer *bytes, struct buffer *messages)
{
    if (hex_starts_with_offset(text))
        add_remark(messages,
                   "--hex: %s starts with what looks like a dump's offset column, "
                   "which counts as data; xxd -r converts a whole dump",
                   always_quoted(text));
    struct span group;
    const char *problem = hex_read(span_of(text), bytes, &group);
    return !problem || refuse(messages, "--hex: %s %s", span_quoted(group), problem);
}

bool argument_expected(const char *text, bool little_endian, struct expected_crc *expected,
                       struct buffer *messages)
{
    const struct crc_model *chosen = expected->model;
    const enum pasted found = pasted_read(text, little_endian, expected);
    const struct crc_model *model = expected->model;
    if (chosen && model != chosen)
        return refuse(messages, "--expect: %s is a value of %s, but the --algorithm is %s",
                      always_quoted(text), model->name, model_title(chosen));
    if (found == PASTED_VALUE)
        return true;
    if (found == PASTED_SEVERAL)
        return refuse(messages,
                      "--expect: the text has several values; give only that of the file");
    if (model == chosen && pasted_has_md5(text))
        return refuse(messages,
                      "--expect: %s is no CRC, but an MD5, as an ETag usually is; use md5sum, or "
                      "ask the storage for the object's CRC",
                      always_quoted(text));
    if (model)
        return refuse(
            messages,
            "--expect: %s is no value of %s, which has %u hex digits, or their base64 or decimal",
            always_quoted(text), model_title(model),
            little_endian ? 2 * crc_bytes(model->width) : value_hex_digits(model->width));
    return refuse(messages,
                  "--expect: %s is not 4, 8 or 16 hex digits, or their base64 or decimal; other "
                  "widths need -a, or --identify",
                  always_quoted(text));
}
