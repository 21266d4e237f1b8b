/* A growing array of bytes. If it cannot grow, the run ends: see memory.h. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/memory.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* The arguments are the positions of the format and of the first value. */
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

/* A pointer and a size. It does not own the bytes. */
struct span {
    const char *data;
    size_t size;
};

static inline struct span span_at(const char *data, size_t size)
{
    return (struct span){.data = data, .size = size};
}

static inline struct span span_of(const char *text)
{
    return span_at(text, strlen(text));
}

static inline struct span span_after(struct span text, size_t skipped)
{
    return span_at(text.data + skipped, text.size - skipped);
}

static inline bool spans_equal(struct span a, struct span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline struct span span_without_end_blanks(struct span text)
{
    while (text.size > 0 && (text.data[text.size - 1] == ' ' || text.data[text.size - 1] == '\t'))
        text.size--;
    return text;
}

/* Takes the word off the start of the text, if it is there. */
static inline bool span_take_word(struct span *text, const char *word)
{
    const size_t size = strlen(word);
    const bool is_there = text->size >= size && memcmp(text->data, word, size) == 0;
    *text = span_after(*text, is_there ? size : 0);
    return is_there;
}

struct string_list {
    const char **each;
    size_t count;
};

/* The list does not own its strings. Free `each`. */
void string_list_add(struct string_list *list, const char *text);

/* All zeros is an empty buffer. */
struct buffer {
    char *data;
    size_t size, capacity;
};

/* False without memory. */
bool buffer_grow(struct buffer *buffer, size_t more);

static inline struct span buffer_span(const struct buffer *buffer)
{
    return span_at(buffer->data, buffer->size);
}

/* Makes room for `more` bytes and a NUL. False without memory, for work that is optional. */
static inline bool buffer_try_reserve(struct buffer *buffer, size_t more)
{
    return more < buffer->capacity - buffer->size || buffer_grow(buffer, more);
}

/*
 * Makes room for `most` bytes and a NUL, and returns where it starts. Fill it with the _put
 * functions, each of which returns where it ended, and give the last end to buffer_close.
 */
static inline char *buffer_open(struct buffer *buffer, size_t most)
{
    if (!buffer_try_reserve(buffer, most))
        out_of_memory();
    return buffer->data + buffer->size;
}

static inline void buffer_close(struct buffer *buffer, const char *end)
{
    buffer->size = (size_t)(end - buffer->data);
}

static inline char *span_put(char *at, struct span bytes)
{
    memcpy(at, bytes.data, bytes.size);
    return at + bytes.size;
}

static inline void buffer_add(struct buffer *buffer, const void *data, size_t size)
{
    if (size > 0) {
        memcpy(buffer_open(buffer, size), data, size);
        buffer->size += size;
    }
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    buffer_add(buffer, &c, 1);
}

static inline void buffer_add_string(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list values) PRINTF_LIKE(2, 0);

/* The contents with a NUL after them. */
char *buffer_string(struct buffer *buffer) NEVER_NULL;

/* Replaces the contents, and returns buffer_string. */
char *buffer_set(struct buffer *buffer, struct span text) NEVER_NULL;

/* Removes the first `size` bytes. */
void buffer_consume(struct buffer *buffer, size_t size);

void buffer_free(struct buffer *buffer);

#endif
