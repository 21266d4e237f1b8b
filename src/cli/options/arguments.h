/* The arguments of options, as text -> as values. Every refusal is explained, and fatal. */
#ifndef CLI_OPTIONS_ARGUMENTS_H
#define CLI_OPTIONS_ARGUMENTS_H

#include "list/parse.h"

size_t argument_jobs(const char *text);

/* 0x hex, or decimal with a suffix of GNU head; at most INT64_MAX. The sign is for messages. */
uint64_t argument_size(const char *option, const char *text, size_t sign_length);

/* Adds the bytes that --hex spells. */
void argument_hex(const char *text, struct buffer *bytes);

/* The model may be NULL. */
struct expected_crc argument_claim(const char *text, const struct crc_model *model);

#endif
