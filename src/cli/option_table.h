/* Every option, declared once: the parser, the rules for combining and --help all read this. */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include <stdint.h>

/* In the order of --help. */
enum option_id {
    OPTION_ALGORITHM,
    OPTION_LIST_ALGORITHMS,

    OPTION_RECURSIVE,
    OPTION_DEREFERENCE,
    OPTION_FILES0_FROM,
    OPTION_DIRECTORY,

    OPTION_BINARY,
    OPTION_TEXT,
    OPTION_TAG,
    OPTION_SFV,
    OPTION_CKSUM,
    OPTION_ZERO,

    OPTION_CHECK,
    OPTION_AUDIT,
    OPTION_CHECK_EMBEDDED,
    OPTION_IGNORE_MISSING,
    OPTION_QUIET,
    OPTION_STATUS,
    OPTION_STRICT,
    OPTION_WARN,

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

struct option_spec {
    const char *name;
    char letter;
    const char *argument;
    const char *help;
    const char *heading;  /* starts a group in --help */
    option_set overrides; /* these are forgotten if they came earlier */
    option_set excludes;  /* these have no meaning beside it; one side's word is enough */
    option_set needs;     /* one of these must be given */
};

/* Ends with a row that has no name. */
extern const struct option_spec option_specs[OPTION_COUNT + 1];

#endif
