#include "config.h"

#include "list/stamp.h"

#include "lib/crcsum.h"

#include <pthread.h>
#include <stdlib.h>

#define HEADER_START " crcsum format="

enum {
    FRACTION_DIGITS = 9,
    TIE_DIGITS = 8,
    LONGEST_STAMP = 96,
};

/* A stamp's tie is the crc32 of its own text up to there, and then of the entry's line. */
static uint32_t start_tie(const char *text, const char *end)
{
    return crcsum_crc32(0, text, (size_t)(end - text));
}

static uint32_t finish_tie(uint32_t start, struct span entry_line)
{
    return crcsum_crc32(start, entry_line.data, entry_line.size);
}

static bool is_truncation(uint32_t coarse, uint32_t fine)
{
    uint32_t unit = 1;
    while (unit < 1000000000 && coarse % (10 * unit) == 0)
        unit *= 10;
    return coarse == fine || coarse == 0 || (unit >= 100 && coarse == fine - fine % unit);
}

/* zip and FAT keep even seconds only. Some of their writers round down, and some up. */
bool stamp_has_time(const struct stamp *stamp, const struct stamp *file)
{
    if (file->seconds == stamp->seconds)
        return stamp->nanoseconds == 0 || is_truncation(file->nanoseconds, stamp->nanoseconds);
    const uint64_t later = (uint64_t)file->seconds - (uint64_t)stamp->seconds;
    return file->nanoseconds == 0 && file->seconds % 2 == 0 &&
           (later == UINT64_MAX || (later <= 2 && stamp->nanoseconds > 0));
}

void stamp_add(struct buffer *out, const struct stamp *stamp, struct span entry_line)
{
    char *const start = buffer_open(out, LONGEST_STAMP);
    if (!start)
        return;
    char *at = number_put_decimal(span_put(start, span_of(" size=")), stamp->size);
    at = span_put(at, span_of(stamp->seconds < 0 ? " mtime=-" : " mtime="));
    const uint64_t seconds = (uint64_t)stamp->seconds;
    char *point = number_put_decimal(at, stamp->seconds < 0 ? -seconds : seconds);
    at = number_put_decimal(point, 1000000000 + stamp->nanoseconds);
    *point = '.';
    at = span_put(at, span_of(" entry="));
    const uint64_t tie = finish_tie(start_tie(start, at), entry_line);
    buffer_close(out, number_put_hex(at, tie, TIE_DIGITS, false));
}

static bool take_word(const char **text, const char *word)
{
    const bool is_there = strncmp(*text, word, strlen(word)) == 0;
    *text += is_there ? strlen(word) : 0;
    return is_there;
}

/* A length of 0 stands for any. */
static bool take_number(const char **text, unsigned base, size_t length, uint64_t *number)
{
    struct span digits = {*text, 0};
    while (number_digit_of(digits.data[digits.size]) < base)
        digits.size++;
    *text += digits.size;
    return (length == 0 || digits.size == length) && number_read(digits, base, number);
}

bool stamp_read(const char *text, struct loose_stamp *loose)
{
    const char *at = text;
    uint64_t size = 0;
    uint64_t seconds = 0;
    uint64_t fraction = 0;
    if (!take_word(&at, " size=") || !take_number(&at, 10, 0, &size) || !take_word(&at, " mtime="))
        return false;
    const bool is_negative = take_word(&at, "-");
    if (!take_number(&at, 10, 0, &seconds) || !take_word(&at, ".") ||
        !take_number(&at, 10, FRACTION_DIGITS, &fraction) || !take_word(&at, " entry="))
        return false;
    loose->stamp =
        (struct stamp){true, (uint32_t)fraction, (int64_t)(is_negative ? -seconds : seconds), size};
    loose->tie_start = start_tie(text, at);
    return take_number(&at, 16, TIE_DIGITS, &loose->tie);
}

struct stamp stamp_for_entry(const struct loose_stamp *loose, const char *entry_line)
{
    const bool is_tied =
        loose->stamp.is_set && finish_tie(loose->tie_start, span_of(entry_line)) == loose->tie;
    return is_tied ? loose->stamp : (struct stamp){0};
}

void header_add(struct buffer *out, const struct crc_model *model)
{
    buffer_printf(out, HEADER_START "%d algorithm=", LIST_FORMAT);
    model_add(out, model);
}

/* Engines are found by their models' addresses, so a custom model gets one for good. */
static const struct crc_model *keep_model(const struct crc_model *model)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards the list */
    static struct kept_model {
        struct crc_model model;
        struct kept_model *next;
    } * all;
    pthread_mutex_lock(&mutex);
    struct kept_model *kept = all;
    while (kept && !models_equal(&kept->model, model))
        kept = kept->next;
    if (!kept && (kept = malloc(sizeof *kept))) {
        *kept = (struct kept_model){*model, all};
        all = kept;
    }
    pthread_mutex_unlock(&mutex);
    return kept ? &kept->model : NULL;
}

bool header_read(const char *text, uint64_t *format, const struct crc_model **model)
{
    if (!take_word(&text, HEADER_START) || !take_number(&text, 10, 0, format))
        return false;
    struct crc_model custom;
    struct crc_parse_error error;
    *model = take_word(&text, " algorithm=") ? crc_model_find(text) : NULL;
    if (!*model && crc_model_parse(text, &custom, &error) == CRC_OK)
        *model = keep_model(&custom);
    return true;
}
