#include "base/buffer.h"

#include <stdint.h>
#include <stdlib.h>

enum {
    SLACK = 64
};

bool buffer_grow(struct buffer *buffer, size_t more)
{
    char *data = NULL;
    const size_t capacity = buffer->size + buffer->size / 2 + more + SLACK;
    if (more < SIZE_MAX / 4 && buffer->size < SIZE_MAX / 2 - SLACK)
        data = realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

char *buffer_string(struct buffer *buffer)
{
    if (!buffer_reserve(buffer, 0) || buffer->failed)
        return NULL;
    buffer->data[buffer->size] = '\0';
    return buffer->data;
}

char *buffer_set(struct buffer *buffer, struct span text)
{
    buffer->size = 0;
    buffer_add(buffer, text.data, text.size);
    return buffer_string(buffer);
}

void buffer_consume(struct buffer *buffer, size_t size)
{
    buffer->size -= size;
    if (size > 0)
        memmove(buffer->data, buffer->data + size, buffer->size);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
