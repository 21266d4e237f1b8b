/* A growing array of bytes. It remembers a failed allocation, so one check covers many appends. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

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

struct string_list {
    const char **each;
    size_t count;
};

/* All zeros is an empty buffer. */
struct buffer {
    char *data;
    size_t size, capacity;
    bool failed;
};

bool buffer_grow(struct buffer *buffer, size_t more);

static inline struct span buffer_span(const struct buffer *buffer)
{
    return span_at(buffer->data, buffer->size);
}

/* Makes room for `more` bytes after the present ones. */
static inline bool buffer_reserve(struct buffer *buffer, size_t more)
{
    return more < buffer->capacity - buffer->size || buffer_grow(buffer, more);
}

/*
 * For many small additions: room for up to `most` bytes, or NULL. Fill it with the _put functions,
 * each of which returns where it ended, and give the last end to buffer_close.
 */
static inline char *buffer_open(struct buffer *buffer, size_t most)
{
    return buffer_reserve(buffer, most) ? buffer->data + buffer->size : NULL;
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
    if (size > 0 && buffer_reserve(buffer, size)) {
        memcpy(buffer->data + buffer->size, data, size);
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

/* The contents with a NUL after them, or NULL if any allocation has failed. */
char *buffer_string(struct buffer *buffer);

/* Replaces the contents, and returns buffer_string. */
char *buffer_set(struct buffer *buffer, struct span text);

/* Removes the first `size` bytes. */
void buffer_consume(struct buffer *buffer, size_t size);

void buffer_free(struct buffer *buffer);

#endif
