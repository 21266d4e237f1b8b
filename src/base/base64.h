#ifndef BASE_BASE64_H
#define BASE_BASE64_H

#include "base/buffer.h"

#define BASE64_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

/* Four digits for every three bytes, padded. Returns where it ended. */
char *base64_put(char *at, struct span bytes);

#endif
