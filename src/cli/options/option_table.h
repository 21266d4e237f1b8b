/* Every option, declared once: the parser, the rules for combining and --help all read this. */
#ifndef CLI_OPTIONS_OPTION_TABLE_H
#define CLI_OPTIONS_OPTION_TABLE_H

#include "base/buffer.h"

#include <stdint.h>

/* In the order of --help. */
enum option_id {
    OPTION_ALGORITHM,
    OPTION_LIST_ALGORITHMS,

    OPTION_RECURSIVE,
    OPTION_DEREFERENCE,
    OPTION_EXCLUDE,
    OPTION_FILES0_FROM,
    OPTION_STRING,
    OPTION_HEX,
    OPTION_HEX_LINES,
    OPTION_OFFSET,
    OPTION_LENGTH,
    OPTION_SWAP,
    OPTION_NO_CACHE,
    OPTION_DIRECTORY,

    OPTION_BINARY,
    OPTION_TEXT,
    OPTION_TAG,
    OPTION_SFV,
    OPTION_CKSUM,
    OPTION_BASE64,
    OPTION_RAW,
    OPTION_ENDIAN,
    OPTION_NO_NAMES,
    OPTION_JSON,
    OPTION_ZERO,
    OPTION_TEE,

    OPTION_CHECK,
    OPTION_ONLY,
    OPTION_SLICE,
    OPTION_AUDIT,
    OPTION_EXPECT,
    OPTION_CHECK_TRAILER,
    OPTION_CHECK_EMBEDDED,
    OPTION_IDENTIFY,
    OPTION_IGNORE_MISSING,
    OPTION_QUIET,
    OPTION_STATUS,
    OPTION_STRICT,
    OPTION_WARN,

    OPTION_UPDATE,
    OPTION_ADD_ONLY,
    OPTION_ACCEPT,
    OPTION_MAY_CHANGE,
    OPTION_DRY_RUN,

    OPTION_LINES,
    OPTION_KEYSLOT,

    OPTION_PART_SIZE,
    OPTION_WITH_SIZE,
    OPTION_COMBINE,

    OPTION_JOBS,
    OPTION_PROGRESS,
    OPTION_NO_PROGRESS,
    OPTION_KERNEL,
    OPTION_LIST_KERNELS,
    OPTION_BENCHMARK,
    OPTION_DEBUG,

    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

typedef uint64_t option_set;

#define ONLY(name) ((option_set)1 << OPTION_##name)

#define LITERAL_OPTIONS (ONLY(STRING) | ONLY(HEX))
#define RANGE_OPTIONS (ONLY(OFFSET) | ONLY(LENGTH))
#define DESCRIBING_OPTIONS (ONLY(LIST_ALGORITHMS) | ONLY(LIST_KERNELS) | ONLY(BENCHMARK))

struct option_spec {
    const char *name;
    char letter;
    const char *argument;
    const char *help;     /* NULL: --help leaves it out */
    const char *heading;  /* starts a group in --help */
    option_set overrides; /* these are forgotten if they came earlier */
    option_set excludes;  /* these have no meaning beside it; one side's word is enough */
    option_set needs;     /* one of these must be given */
};

/* Ends with a row that has no name. */
extern const struct option_spec option_specs[OPTION_COUNT + 1];

/* Adds the text of --help. */
void option_table_describe(struct buffer *out);

#endif
