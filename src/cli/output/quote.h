/* Names in messages: safe on a terminal, and ready to paste into a shell. */
#ifndef CLI_OUTPUT_QUOTE_H
#define CLI_OUTPUT_QUOTE_H

#include "base/buffer.h"
#include "crc/crc.h"

static inline const char *model_title(const struct crc_model *model)
{
    return model->name ? model->name : "the custom CRC";
}

/* Each result lasts for three more calls. */

/* Quoted only if a shell would need it. */
const char *quoted(const char *name);

const char *always_quoted(const char *text);
const char *span_quoted(struct span span);

#endif
