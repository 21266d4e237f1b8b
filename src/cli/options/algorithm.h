/* The argument of -a -> a model. */
#ifndef CLI_OPTIONS_ALGORITHM_H
#define CLI_OPTIONS_ALGORITHM_H

#include "base/buffer.h"
#include "crc/crc.h"

/* A catalogue model, or `custom` filled in; or NULL, with the message in `error`. */
const struct crc_model *algorithm_read(const char *text, struct crc_model *custom,
                                       struct buffer *error);

#endif
