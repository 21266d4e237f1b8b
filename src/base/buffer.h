/* A growing run of bytes. A failed allocation sticks, so a series of additions is checked once. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Bytes that belong to someone else. */
struct span {
    const char *data;
    size_t size;
};

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

/* All zeros is an empty buffer. */
struct buffer {
    char *data;
    size_t size, capacity;
    bool failed;
};

bool buffer_grow(struct buffer *buffer, size_t more);

/* Makes room for `more` bytes after the present ones. */
static inline bool buffer_reserve(struct buffer *buffer, size_t more)
{
    return more < buffer->capacity - buffer->size || buffer_grow(buffer, more);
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

/* The contents with a NUL after them, or NULL if any allocation has failed. */
char *buffer_string(struct buffer *buffer);

/* Removes the first `size` bytes. */
void buffer_consume(struct buffer *buffer, size_t size);

void buffer_free(struct buffer *buffer);

#endif
