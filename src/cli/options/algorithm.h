/* The argument of -a -> a model. */
#ifndef CLI_OPTIONS_ALGORITHM_H
#define CLI_OPTIONS_ALGORITHM_H

#include "cli/settings.h"

/* Sets the models: catalogue names with commas between them, or a custom CRC. */
bool algorithm_read(const char *text, struct settings *settings, struct buffer *messages);

#endif
