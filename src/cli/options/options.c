#include "config.h"

#include "cli/options/options.h"

#include "base/sizes.h"
#include "cli/options/algorithm.h"
#include "cli/options/arguments.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"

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

/*
 * For a word that getopt refused, whose own messages would send it to the terminal unescaped. An
 * abbreviation that is clear to sha256sum keeps its meaning; all else is fatal.
 */
static enum option_id resolve_word(int code, const char *word)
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
    const option_set inherited = meanings & SHA256SUM_OPTIONS;
    if (__builtin_popcountll(inherited) == 1 && !strchr(word, '='))
        return (enum option_id)__builtin_ctzll(inherited);
    if (meanings)
        fatal("option %s is ambiguous; it may be %s" TRY_HELP, always_quoted(word),
              name_options(meanings));
    fatal("unrecognized option %s" TRY_HELP, always_quoted(word));
}

static void take_length(struct range *range, const char *text)
{
    range->has_length = *text != '-';
    const uint64_t size = argument_size("length", text, !range->has_length);
    range->length = range->has_length ? size : 0;
    range->trailer = range->has_length ? 0 : size;
}

static void take_argument(struct options *options, enum option_id id, const char *text)
{
    static struct buffer trial_bytes;
    switch (id) {
    case OPTION_ALGORITHM:
        options->model = model_from_text(text);
        break;
    case OPTION_KERNEL:
        options->kernel = text;
        break;
    case OPTION_JOBS:
        options->reading.jobs = argument_jobs(text);
        break;
    case OPTION_FILES0_FROM:
        options->names_from = text;
        break;
    case OPTION_DIRECTORY:
        if (*text && chdir(text) != 0)
            fatal("cannot change to the directory %s: %s", always_quoted(text), strerror(errno));
        break;
    case OPTION_HEX:
        argument_hex(text, &trial_bytes); /* a bad one must stop us before any output */
        break;
    case OPTION_OFFSET:
        options->reading.range.offset = argument_size("offset", text, 0);
        break;
    case OPTION_LENGTH:
        take_length(&options->reading.range, text);
        break;
    case OPTION_PART_SIZE:
        options->reading.part_size = argument_size("part-size", text, 0);
        if (options->reading.part_size == 0)
            fatal("--part-size must be at least one byte");
        break;
    default:
        break;
    }
}

static void take_option(struct options *options, enum option_id id)
{
    /* The last would win, and the first would pass for done. */
    if (options->given & (ONLY(EXPECT) | ONLY(FILES0_FROM)) & (option_set)1 << id)
        fatal("the --%s option may be given only once" TRY_HELP, option_specs[id].name);
    options->given = (options->given & ~option_specs[id].overrides) | (option_set)1 << id;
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

/* The rules that depend on a third option. */
static void check_special_combinations(const struct options *options)
{
    if (given(options, OPTION_RAW) && given(options, OPTION_ZERO) &&
        !(options->given & (ONLY(LINES) | ONLY(COMBINE))))
        fatal("the --zero option is meaningless with --raw" TRY_HELP);
    if (given(options, OPTION_COMBINE) && given(options, OPTION_CKSUM) &&
        !given(options, OPTION_ALGORITHM))
        fatal("--combine with --cksum needs the pieces' --algorithm: crc32-cksum or crc32");
}

static void settle_algorithm(struct options *options)
{
    static const struct {
        enum option_id option;
        const char *algorithm;
        bool is_binding;
    } implied[] = {
        {OPTION_SFV, "crc32", true},
        {OPTION_KEYSLOT, "crc16-xmodem", true},
        {OPTION_CKSUM, "crc32-cksum", false},
    };
    for (size_t i = 0; i < sizeof implied / sizeof *implied; i++) {
        if (!given(options, implied[i].option))
            continue;
        const struct crc_model *model = crc_model_find(implied[i].algorithm);
        if (!options->model)
            options->model = model;
        if (implied[i].is_binding && options->model != model)
            fatal("--%s is always %s, but the --algorithm is %s",
                  option_specs[implied[i].option].name, model->name, model_title(options->model));
    }
    if (!options->model)
        options->model = crc_model_find("crc32");
    if (given(options, OPTION_TAG) && !options->model->name)
        fatal("--tag needs a named algorithm, and a custom --algorithm has no name");
}

/* A composite of unknown part size is sought among the whole MiB. */
static void settle_expectation(struct options *options)
{
    const struct argument *argument = NULL;
    if (!next_argument(options, ONLY(EXPECT), &argument))
        return;
    options->expected = argument_claim(argument->text, chosen_model(options));
    if (options->expected.value.parts == 0 || given(options, OPTION_PART_SIZE))
        return;
    if (given(options, OPTION_COMBINE))
        fatal("--combine gives the CRC of a whole, but the value of --expect is a composite");
    options->reading.part_size = MEBIBYTE;
    options->reading.keeps_prefixes = true;
}

static void take_operands(struct options *options, const char *const *operands, size_t count)
{
    static const char *const standard_input[] = {"-"};
    const option_set instead =
        options->given & (ONLY(FILES0_FROM) | LITERAL_OPTIONS | DESCRIBING_OPTIONS);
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
        enum option_id id = option_with_code(code);
        if (id == OPTION_COUNT)
            id = resolve_word(code, argv[optind - 1]);
        take_option(options, id);
        if (option_specs[id].argument) {
            take_argument(options, id, optarg);
            *argument++ = (struct argument){id, optarg};
        }
        if (id == OPTION_HELP || id == OPTION_VERSION)
            return;
    }

    take_operands(options, (const char *const *)argv + optind, (size_t)(argc - optind));
    for (int id = 0; id < OPTION_COUNT; id++)
        if (given(options, (enum option_id)id))
            check_combination(options, &option_specs[id]);
    check_special_combinations(options);
    settle_algorithm(options);
    settle_expectation(options);
}
