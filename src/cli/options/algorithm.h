/* -a and -k -> models and engines. Every refusal is explained, and fatal. */
#ifndef CLI_OPTIONS_ALGORITHM_H
#define CLI_OPTIONS_ALGORITHM_H

#include "cli/options/options.h"
#include "read/job.h"

/* A catalogue name or custom parameters. */
const struct crc_model *model_from_text(const char *text);

/* The name, or "the custom CRC". */
const char *model_title(const struct crc_model *model);

/* Made on first use, with the kernel that -k asks for, and kept. */
const struct crc_engine *engine_for(const struct options *options, const struct crc_model *model);

/* For a job. The second model may be NULL. */
struct engines engines_for(const struct options *options, const struct crc_model *first,
                           const struct crc_model *second);

#endif
