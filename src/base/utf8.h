/* Validates UTF-8, whatever the locale. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>

/* The length of the well-formed character that starts the text, or 0. The size is at least 1. */
size_t utf8_length(const char *text, size_t size);

/* Like utf8_length, but 0 for the C0 and C1 controls and DEL too, which a terminal obeys. */
size_t utf8_printable_length(const char *text, size_t size);

bool utf8_is_valid(const char *text, size_t size);
bool utf8_is_ascii(const char *text, size_t size);

#endif
