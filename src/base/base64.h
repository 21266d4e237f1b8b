/* Base64 encoding, as in RFC 4648. */
#ifndef BASE_BASE64_H
#define BASE_BASE64_H

#include "base/buffer.h"

#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

/* Writes four digits for every three bytes, padded with "=". Returns the end of the digits. */
char *base64_put(char *at, struct span bytes);

#endif
