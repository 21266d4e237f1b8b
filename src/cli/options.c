#include "config.h"

#include "cli/options.h"

#include "cli/engines.h"
#include "cli/output.h"
#include "cli/quote.h"

#include "io/pool.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <unistd.h>

#define TRY_HELP "\nTry 'crcsum --help' for more information."

enum {
    FIRST_LONG_CODE = 256 /* what getopt_long returns for option 0, clear of all letters */
};

static void build_getopt_tables(struct option longs[OPTION_COUNT], char *letters)
{
    *letters++ = ':';
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option_spec *spec = &option_specs[id];
        longs[id] = (struct option){spec->name, spec->argument ? required_argument : no_argument,
                                    NULL, FIRST_LONG_CODE + id};
        if (spec->letter)
            *letters++ = spec->letter;
        if (spec->letter && spec->argument)
            *letters++ = ':';
    }
}

static enum option_id option_with_code(int code)
{
    int id = 0;
    while (id < OPTION_COUNT && code != FIRST_LONG_CODE + id && code != option_specs[id].letter)
        id++;
    return (enum option_id)id;
}

/* "--a or --b" */
static const char *name_options(option_set set)
{
    static struct buffer names;
    names.size = 0;
    for (int id = 0; id < OPTION_COUNT; id++) {
        if (!(set >> id & 1))
            continue;
        if (names.size > 0)
            buffer_add_string(&names, set >> id > 1 ? ", " : " or ");
        buffer_add_string(&names, "--");
        buffer_add_string(&names, option_specs[id].name);
    }
    return allocated(buffer_string(&names));
}

/* getopt's own messages would send the word to the terminal unescaped. */
static _Noreturn void refuse_word(int code, const char *word)
{
    if (code == ':')
        fatal("option '--%s' requires an argument" TRY_HELP,
              option_specs[option_with_code(optopt)].name);
    if (optopt >= FIRST_LONG_CODE)
        fatal("option '--%s' doesn't allow an argument" TRY_HELP,
              option_specs[option_with_code(optopt)].name);
    if (optopt != 0)
        fatal("invalid option -- %s" TRY_HELP, always_quoted((char[]){(char)optopt, '\0'}));

    option_set meanings = 0;
    for (int id = 0; id < OPTION_COUNT; id++)
        if (strncmp(option_specs[id].name, word + 2, strcspn(word + 2, "=")) == 0)
            meanings |= (option_set)1 << id;
    if (meanings)
        fatal("option %s is ambiguous; it may be %s" TRY_HELP, always_quoted(word),
              name_options(meanings));
    fatal("unrecognized option %s" TRY_HELP, always_quoted(word));
}

static size_t parse_jobs(const char *text)
{
    const unsigned long long jobs = strtoull(text, NULL, 10);
    if (jobs == 0 || text[strspn(text, "0123456789")])
        fatal("--jobs needs a positive number, not %s", always_quoted(text));
    return jobs < POOL_MAX_THREADS ? (size_t)jobs : POOL_MAX_THREADS;
}

static void take_option(struct options *options, enum option_id id, const char *argument)
{
    options->given = (options->given & ~option_specs[id].overrides) | (option_set)1 << id;
    switch (id) {
    case OPTION_ALGORITHM:
        options->model = model_from_text(argument);
        break;
    case OPTION_KERNEL:
        options->kernel = argument;
        break;
    case OPTION_JOBS:
        options->jobs = parse_jobs(argument);
        break;
    case OPTION_FILES0_FROM:
        options->names_from = argument;
        break;
    case OPTION_DIRECTORY:
        if (*argument && chdir(argument) != 0)
            fatal("cannot change to the directory %s: %s", always_quoted(argument),
                  strerror(errno));
        break;
    default:
        break;
    }
}

/* The wording for --check is sha256sum's. */
static void check_combination(const struct options *options, const struct option_spec *spec)
{
    const option_set clash = options->given & spec->excludes;
    if (clash)
        fatal("the --%s option is meaningless %swith %s" TRY_HELP, spec->name,
              clash & ONLY(CHECK) ? "when verifying checksums " : "",
              name_options(clash & ONLY(CHECK) ? ONLY(CHECK) : clash));
    if (spec->needs && !(options->given & spec->needs))
        fatal("the --%s option is meaningful only %swith %s" TRY_HELP, spec->name,
              spec->needs & ONLY(CHECK) ? "when verifying checksums " : "",
              name_options(spec->needs));
}

static void settle_algorithm(struct options *options)
{
    const struct crc_model *crc32 = crc_model_find("crc32");
    if (!options->model)
        options->model = given(options, OPTION_CKSUM) ? crc_model_find("crc32-cksum") : crc32;
    if (given(options, OPTION_SFV) && options->model != crc32)
        fatal("--sfv holds only crc32, not the --algorithm %s", model_title(options->model));
    if (given(options, OPTION_TAG) && !options->model->name)
        fatal("--tag needs a named algorithm, and a custom --algorithm has no name");
}

static void take_operands(struct options *options, const char *const *operands, size_t count)
{
    static const char *const standard_input[] = {"-"};
    const option_set instead = options->given & ONLY(FILES0_FROM);
    if (instead && count > 0)
        fatal("extra operand %s: file operands cannot be combined with %s" TRY_HELP,
              always_quoted(operands[0]), name_options(instead));
    options->input_is_unnamed = !instead && count == 0;
    options->operands = options->input_is_unnamed ? standard_input : operands;
    options->operand_count = options->input_is_unnamed ? 1 : count;
}

bool next_argument(const struct options *options, option_set set, const struct argument **argument)
{
    *argument = *argument ? *argument + 1 : options->arguments;
    while ((*argument)->text && !(set >> (*argument)->option & 1))
        ++*argument;
    return (*argument)->text != NULL;
}

void options_parse(struct options *options, int argc, char **argv)
{
    struct option longs[OPTION_COUNT + 1] = {0};
    char letters[2 * OPTION_COUNT + 2] = "";
    build_getopt_tables(longs, letters);

    *options = (struct options){.kernel = "auto"};
    struct argument *argument = allocated(calloc((size_t)argc + 1, sizeof *argument));
    options->arguments = argument;
    for (int code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
        const enum option_id id = option_with_code(code);
        if (id == OPTION_COUNT)
            refuse_word(code, argv[optind - 1]);
        take_option(options, id, optarg);
        if (option_specs[id].argument)
            *argument++ = (struct argument){id, optarg};
        if (id == OPTION_HELP || id == OPTION_VERSION)
            return;
    }

    take_operands(options, (const char *const *)argv + optind, (size_t)(argc - optind));
    for (int id = 0; id < OPTION_COUNT; id++)
        if (given(options, (enum option_id)id))
            check_combination(options, &option_specs[id]);
    settle_algorithm(options);
}
