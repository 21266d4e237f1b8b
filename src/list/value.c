/* Writes and reads a CRC in each notation. */
#include "list/value.h"

#include "base/base64.h"
#include "base/json.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

/* Base64 spells whole bytes in digits of six bits, so the last digit may have bits to spare. */
static unsigned base64_digit_count(unsigned width)
{
    return (8 * crc_bytes(width) + 5) / 6;
}

/* Little-endian hex needs whole bytes: the digit that is always 0 is not at its start. */
static unsigned written_width(unsigned width, bool little_endian)
{
    return little_endian ? 8 * crc_bytes(width) : width;
}

char *value_put(char *at, const struct value *value)
{
    const unsigned width = written_width(value->width, value->little_endian);
    const uint64_t written = value->little_endian ? crc_swap_bytes(value->crc, width) : value->crc;
    char bytes[sizeof written];
    if (value->notation == NOTATION_DECIMAL)
        at = number_put_decimal(at, value->crc);
    else if (value->notation == NOTATION_BASE64)
        at = base64_put(at, span_at(bytes, crc_to_bytes((uint8_t *)bytes, written, width)));
    else if (value->notation == NOTATION_RAW)
        at += crc_to_bytes((uint8_t *)at, written, width);
    else
        at = number_put_hex(at, written, value_hex_digits(width),
                            value->notation == NOTATION_UPPER_HEX ? HEX_UPPER : HEX_LOWER);
    if (value->parts > 0 && value->parts != UNKNOWN_PARTS) {
        *at++ = '-';
        at = number_put_decimal(at, value->parts);
    }
    if (value->has_size) {
        *at++ = value->notation == NOTATION_DECIMAL ? ' ' : ':';
        at = number_put_decimal(at, value->size);
    }
    return at;
}

void value_add(struct buffer *out, const struct value *value)
{
    buffer_close(out, value_put(buffer_open(out, LONGEST_VALUE), value));
}

void value_add_json(struct buffer *out, const char *name, struct value value)
{
    char text[LONGEST_VALUE];
    value.has_size = false;
    json_add_text(out, name, span_at(text, (size_t)(value_put(text, &value) - text)));
}

void model_add(struct buffer *out, const struct crc_model *model)
{
    if (model->name)
        buffer_add_string(out, model->name);
    else
        buffer_printf(out,
                      "width=%u,poly=0x%" PRIx64 ",init=0x%" PRIx64
                      ",refin=%s,refout=%s,xorout=0x%" PRIx64,
                      model->width, model->poly, model->init, model->refin ? "true" : "false",
                      model->refout ? "true" : "false", model->xorout);
}

const struct crc_model *find_tagged_model(const char *tag)
{
    return crc_model_find(strcasecmp(tag, "CRC64") == 0 ? "crc64-xz" : tag);
}

const struct crc_model *model_intern(const struct crc_model *model)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards the list */
    static struct kept_model {
        struct crc_model model;
        struct kept_model *next;
    } * all;
    /* Before the lock, since a thread that lacks memory never returns. */
    struct kept_model *fresh = xmalloc(sizeof *fresh);
    pthread_mutex_lock(&mutex);
    struct kept_model *kept = all;
    while (kept && !models_equal(&kept->model, model))
        kept = kept->next;
    if (kept) {
        free(fresh);
    } else {
        *fresh = (struct kept_model){.model = *model, .next = all};
        kept = all = fresh;
    }
    pthread_mutex_unlock(&mutex);
    return &kept->model;
}

bool models_equal(const struct crc_model *a, const struct crc_model *b)
{
    return a->width == b->width && a->poly == b->poly && a->init == b->init &&
           a->refin == b->refin && a->refout == b->refout && a->xorout == b->xorout;
}

/* `may_drop` is the number of leading zeros that may be missing. */
static bool read_hex(struct span text, unsigned width, enum value_place place, size_t may_drop,
                     struct value *value)
{
    const bool is_number = number_skip_0x(&text) && place == VALUE_PASTED;
    if (width == 0 && (text.size == 4 || (text.size == 3 && may_drop == 1)))
        width = 16;
    else if (width == 0)
        width = text.size <= 8 ? 32 : 64;
    const size_t full = value_hex_digits(width);
    value->width = width;
    value->notation = NOTATION_HEX;
    value->dropped_zeros = text.size < full ? full - text.size : 0;
    return (is_number || (text.size <= full && value->dropped_zeros <= may_drop)) &&
           number_read(text, 16, &value->crc);
}

/* The value of a digit of the standard or the URL-safe alphabet; negative for any other byte. */
static int base64_digit_of(char c)
{
    static const char base64_digits[] = BASE64_DIGITS;
    if (c == '-' || c == '_')
        return c == '-' ? 62 : 63;
    const char *found = memchr(base64_digits, c, sizeof base64_digits - 1);
    return found ? (int)(found - base64_digits) : -1;
}

static bool read_base64(struct span text, unsigned width, enum value_place place,
                        struct value *value)
{
    size_t padding = 0;
    for (; text.size > 0 && text.data[text.size - 1] == '='; text.size--)
        padding++;
    for (unsigned usual = 16; width == 0 && usual <= 64; usual *= 2)
        if (base64_digit_count(usual) == text.size)
            width = usual;
    const unsigned digits = base64_digit_count(width);
    const bool is_padded_well = padding == -digits % 4 || (padding == 0 && place == VALUE_PASTED);
    if (width == 0 || text.size != digits || !is_padded_well)
        return false;

    value->crc = 0;
    value->width = width;
    value->notation = NOTATION_BASE64;
    value->dropped_zeros = 0;
    for (size_t i = 0; i < text.size; i++) {
        const int digit = base64_digit_of(text.data[i]);
        const unsigned spare_bits = i + 1 == digits ? 6 * digits - 8 * crc_bytes(width) : 0;
        if (digit < 0 || digit % (1 << spare_bits) != 0)
            return false;
        value->crc = value->crc << (6 - spare_bits) | (unsigned)digit >> spare_bits;
    }
    return true;
}

/* Base64 comes before short hex: a 24-bit CRC in base64 is four digits that may all be hex. */
static bool read_crc(struct span text, unsigned width, bool little_endian, enum value_place place,
                     struct value *value)
{
    static const size_t may_drop[] = {[VALUE_IN_LIST] = SIZE_MAX, [VALUE_PASTED] = 1};
    const unsigned written = written_width(width, little_endian);
    const bool was_read = read_hex(text, written, place, 0, value) ||
                          read_base64(text, written, place, value) ||
                          read_hex(text, written, place, may_drop[place], value);
    if (!was_read || value->crc > crc_mask(value->width))
        return false;
    value->little_endian = little_endian;
    value->crc = little_endian ? crc_swap_bytes(value->crc, value->width) : value->crc;
    value->width = width > 0 ? width : value->width;
    return value->crc <= crc_mask(value->width);
}

/* Takes a mark and a decimal number off the end of the text, if they are there. */
static bool cut_number(struct span *text, char mark, uint64_t *number)
{
    size_t start = text->size;
    while (start > 0 && text->data[start - 1] != mark)
        start--;
    if (start == 0 || !number_read(span_at(text->data + start, text->size - start), 10, number))
        return false;
    text->size = start - 1;
    return true;
}

bool value_read(struct span text, unsigned width, bool little_endian, enum value_place place,
                struct value *value)
{
    *value = (struct value){0};
    value->has_size = cut_number(&text, ':', &value->size);
    /* The whole text first, since '-' is also a digit of base64. */
    return read_crc(text, width, little_endian, place, value) ||
           (cut_number(&text, '-', &value->parts) && value->parts > 0 &&
            read_crc(text, width, little_endian, place, value));
}

/* A negative number is the same bits, printed as a signed integer. */
bool value_read_decimal(struct span text, unsigned width, struct value *value)
{
    const bool is_negative = text.size > 0 && *text.data == '-';
    uint64_t number = 0;
    if (!number_read(span_after(text, is_negative), 10, &number) ||
        (is_negative && (number == 0 || number > UINT64_C(1) << 63)))
        return false;
    const uint64_t magnitude = is_negative ? 2 * number - 1 : number;
    for (unsigned usual = 16; width == 0 && usual <= 64; usual *= 2)
        if (magnitude <= crc_mask(usual))
            width = usual;
    const uint64_t crc = (is_negative ? -number : number) & crc_mask(width);
    *value = (struct value){.crc = crc, .width = width, .notation = NOTATION_DECIMAL};
    return magnitude <= crc_mask(width);
}

/* BSD's counts blocks of 1024 bytes, and System V's of 512. */
bool value_is_from_sum(const struct value *value, uint64_t size)
{
    return value->notation == NOTATION_DECIMAL && value->has_size && value->crc <= UINT16_MAX &&
           (value->size == (size + 1023) / 1024 || value->size == (size + 511) / 512);
}

size_t value_cksum_suffix_size(const struct crc_engine *engine, uint64_t size)
{
    const bool is_cksum = engine->model.name && strcmp(engine->model.name, "crc32-cksum") == 0;
    return is_cksum && size > 0 ? crc_bytes(64 - (unsigned)__builtin_clzll(size)) : 0;
}

uint64_t value_as_cksum(const struct crc_engine *engine, uint64_t crc, uint64_t size)
{
    uint8_t bytes[sizeof size] = {0};
    const size_t count = value_cksum_suffix_size(engine, size);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(size >> 8 * i);
    return count > 0 ? crc_extend(engine, crc, bytes, count) : crc;
}
