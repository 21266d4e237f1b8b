/* What the command line asks for. It is constant once the run has started. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "list/format.h"
#include "list/reader/reader.h"
#include "read/stages/accumulator.h"
#include "tree/walk.h"
#include "verify/verify_config.h"

enum mode {
    MODE_SUM,
    MODE_LINES,
    MODE_CHECK,
    MODE_CHECK_EMBEDDED,
    MODE_EXPECT, /* a value that was given, or each input's trailer */
    MODE_IDENTIFY,
    MODE_UPDATE,
    /* These read no input. */
    MODE_LIST_ALGORITHMS,
    MODE_LIST_KERNELS,
    MODE_BENCHMARK,
    MODE_HELP,
    MODE_VERSION,
};

/* Each shows all that the one before it does. */
enum verbosity {
    VERBOSITY_STATUS, /* errors */
    VERBOSITY_QUIET,  /* failures and warnings */
    VERBOSITY_NORMAL,
    VERBOSITY_WARN, /* each malformed line */
};

enum progress_choice {
    PROGRESS_ON_TERMINAL,
    PROGRESS_ALWAYS,
    PROGRESS_NEVER,
};

struct settings {
    enum mode mode;
    struct string_list directories; /* to change to first, in turn */
    char *shell_directory;          /* the working directory before those, or NULL */

    const struct crc_model *model;
    const struct crc_model *models[MAX_ENGINES]; /* to print; the first is `model` */
    size_t model_count;
    bool model_is_chosen; /* else it is only the default */
    struct crc_model custom_model;
    const char *kernel;

    struct source *
        sources; /* the operands or literals; "-" if nothing names an input, except for an update */
    size_t source_count;
    struct buffer literal_bytes; /* what the literals and the globs point into */
    const char *names_from;      /* or NULL */
    bool recursive;
    bool combine;   /* the inputs hold the lines of pieces */
    bool hex_lines; /* each of their lines is an input */
    bool tee;

    enum verbosity verbosity;
    bool debug;
    enum progress_choice progress;
    struct format format; /* but for its engine, and for what a terminal needs */
    bool endian_is_chosen;

    struct verify_config verify;
    struct walk_config walk;
    struct read_config read; /* but for what depends on the open descriptors */

    struct buffer repeated_options; /* those that a hint's command must have too */
};

static inline const struct crc_model *settings_chosen_model(const struct settings *settings)
{
    return settings->model_is_chosen ? settings->model : NULL;
}

/* Only an update can do without: it then covers the paths that its list records. */
static inline bool settings_name_inputs(const struct settings *settings)
{
    return settings->source_count > 0 || settings->names_from;
}

static inline struct list_options settings_list_options(const struct settings *settings)
{
    return (struct list_options){
        .model = settings_chosen_model(settings),
        .ends_in_nul = settings->format.line_end == '\0',
        .little_endian = settings->format.little_endian,
        .names_start_here = settings->directories.count > 0 && settings_name_inputs(settings),
    };
}

#endif
