/* Finds the options in argv, and checks that they go together. */
#include "config.h"

#include "cli/options/flags.h"

#include "base/spelling.h"
#include "cli/options/arguments.h"
#include "cli/output/quote.h"
#include "crc/crc.h"

#include <getopt.h>
#include <stdlib.h>

enum {
    OPERAND_CODE = 1,
    FIRST_LONG_CODE = 256 /* what getopt_long returns for option 0, clear of all letters */
};

static void build_getopt_tables(struct option longs[OPTION_COUNT], char *letters)
{
    /* '-' keeps argv in its order. Each libc permutes it differently, and refuse_word reads it. */
    *letters++ = getenv("POSIXLY_CORRECT") ? '+' : '-';
    *letters++ = ':';
    for (int id = 0; id < OPTION_COUNT; id++) {
        const struct option_spec *spec = &option_specs[id];
        longs[id] = (struct option){
            .name = spec->name,
            .has_arg = spec->argument ? required_argument : no_argument,
            .flag = NULL,
            .val = FIRST_LONG_CODE + id,
        };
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

/* Adds "--a, --b or --c". */
static void add_options(struct buffer *messages, option_set set)
{
    for (const char *separator = ""; set; set &= set - 1) {
        buffer_printf(messages, "%s--%s", separator, option_specs[__builtin_ctzll(set)].name);
        separator = __builtin_popcountll(set) > 2 ? ", " : " or ";
    }
}

/* Ends a message with those. Returns false, as `refuse` does. */
static bool name_options(struct buffer *messages, option_set set)
{
    add_options(messages, set);
    return refuse(messages, TRY_HELP);
}

/* The options whose names are nearest to one in normal form, within so many edits. */
static option_set nearest_options(const char *wanted, size_t most_edits)
{
    if (strcmp(wanted, "verify") == 0)
        return ONLY(CHECK);
    option_set nearest = 0;
    for (size_t edits = 0; edits <= most_edits && !nearest; edits++) {
        for (int id = 0; id < OPTION_COUNT; id++) {
            char normal[SPELLING_SIZE];
            spelling_normalize(normal, option_specs[id].name, strlen(option_specs[id].name));
            if ((strcmp(wanted, normal) == 0 ? 0 : spelling_distance(wanted, normal)) == edits)
                nearest |= (option_set)1 << id;
        }
    }
    return nearest;
}

/* Ends a message. A word with one dash may be any letters, so it must spell a name exactly. */
static bool suggest(const char *word, struct buffer *messages)
{
    char wanted[SPELLING_SIZE];
    spelling_normalize(wanted, word, strcspn(word, "="));
    const struct crc_model *model = crc_model_find(wanted);
    const option_set nearest = nearest_options(wanted, word[1] == '-' ? NEAR_SPELLING : 0);
    if (model) {
        refuse(messages, "; did you mean -a %s?", model->name);
    } else if (nearest) {
        refuse(messages, "; did you mean ");
        add_options(messages, nearest);
        refuse(messages, "?");
    }
    return refuse(messages, TRY_HELP);
}

/* Explains a word that getopt has refused; getopt's own messages would not escape it. */
static bool refuse_word(int code, const char *word, struct buffer *messages)
{
    if (code == ':' || optopt >= FIRST_LONG_CODE)
        return refuse(messages, "option '--%s' %s an argument" TRY_HELP,
                      option_specs[option_with_code(optopt)].name,
                      code == ':' ? "requires" : "doesn't allow");
    if (optopt != 0) {
        refuse(messages, "invalid option -- %s", always_quoted((char[]){(char)optopt, '\0'}));
        return suggest(word, messages);
    }

    option_set meanings = 0;
    for (int i = 0; i < OPTION_COUNT; i++)
        if (strncmp(option_specs[i].name, word + 2, strcspn(word + 2, "=")) == 0)
            meanings |= (option_set)1 << i;
    if (!meanings) {
        refuse(messages, "unrecognized option %s", always_quoted(word));
        return suggest(word, messages);
    }
    refuse(messages, "option %s is ambiguous; it may be ", always_quoted(word));
    return name_options(messages, meanings);
}

static bool take_option(struct flags *flags, enum option_id id, struct buffer *messages)
{
    const option_set bit = (option_set)1 << id;
    /* A second one would silently replace the first, which the user expects to be used too. */
    if (flags->given & bit & (ONLY(EXPECT) | ONLY(FILES0_FROM) | ONLY(UPDATE) | ONLY(SLICE)))
        return refuse(messages, "the --%s option may be given only once" TRY_HELP,
                      option_specs[id].name);
    flags->given = (flags->given & ~option_specs[id].overrides) | bit;
    if (option_specs[id].argument)
        flags->arguments[flags->argument_count++] = (struct argument){.option = id, .text = optarg};
    return true;
}

/* The wording for --check is sha256sum's. */
static bool check_combination(option_set given, const struct option_spec *spec,
                              struct buffer *messages)
{
    const option_set clash = given & spec->excludes;
    if (!clash && (!spec->needs || given & spec->needs))
        return true;
    const option_set others = clash ? clash : spec->needs;
    refuse(messages, "the --%s option is %s %swith ", spec->name,
           clash ? "meaningless" : "meaningful only",
           others & ONLY(CHECK) ? "when verifying checksums " : "");
    return name_options(messages, clash & ONLY(CHECK) ? ONLY(CHECK) : others);
}

static bool check_combinations(const struct flags *flags, struct buffer *messages)
{
    const option_set given = flags->given;
    const option_set instead = given & (ONLY(FILES0_FROM) | LITERAL_OPTIONS | DESCRIBING_OPTIONS);
    if (instead && flags->operand_count > 0) {
        refuse(messages, "extra operand %s: file operands cannot be combined with ",
               always_quoted(flags->operands[0]));
        return name_options(messages, instead);
    }
    for (int id = 0; id < OPTION_COUNT; id++)
        if (given >> id & 1 && !check_combination(given, &option_specs[id], messages))
            return false;

    /* The rules that depend on a third option. */
    if (given & ONLY(RAW) && given & ONLY(ZERO) &&
        !(given & (ONLY(LINES) | ONLY(HEX_LINES) | ONLY(COMBINE))))
        return refuse(messages, "the --zero option is meaningless with --raw" TRY_HELP);
    const option_set layouts = given & (ONLY(TAG) | ONLY(SFV) | ONLY(CKSUM));
    if (given & ONLY(JSON) && layouts && !(given & ONLY(UPDATE))) {
        refuse(messages, "the --json option is meaningless with ");
        return name_options(messages, layouts);
    }
    if (given & ONLY(COMBINE) && given & ONLY(CKSUM) && !(given & ONLY(ALGORITHM)))
        return refuse(messages,
                      "--combine with --cksum needs the pieces' --algorithm: crc32-cksum or crc32");
    return true;
}

/* Like getopt_long, but musl's takes a lone "-" for the end of the options. */
static int next_code(int argc, char **argv, const char *letters, const struct option *longs)
{
    if (*letters == '+' || optind >= argc || strcmp(argv[optind], "-") != 0)
        return getopt_long(argc, argv, letters, longs, NULL);
    optarg = argv[optind++];
    return OPERAND_CODE;
}

bool flags_read(struct flags *flags, int argc, char **argv, struct buffer *messages)
{
    struct option longs[OPTION_COUNT + 1] = {0};
    char letters[2 * OPTION_COUNT + 3] = "";
    build_getopt_tables(longs, letters);

    *flags = (struct flags){.arguments = xcalloc((size_t)argc + 1, sizeof *flags->arguments),
                            .operands = argv + 1};
    /* optind stays at a word of several letters until the last of them has been taken. */
    for (int code, word = 1; (code = next_code(argc, argv, letters, longs)) != -1; word = optind) {
        if (code == OPERAND_CODE) {
            flags->operands[flags->operand_count++] = optarg;
            continue;
        }
        const enum option_id id = option_with_code(code);
        if (id == OPTION_COUNT)
            return refuse_word(code, argv[word], messages);
        /* Otherwise -check would print the help, and a script would take that for a pass. */
        if (code == 'h' && strcmp(argv[word], "-h") != 0) {
            refuse(messages, "-h must stand alone, and not in %s", always_quoted(argv[word]));
            return suggest(argv[word], messages);
        }
        if (!take_option(flags, id, messages))
            return false;
        if (id == OPTION_HELP || id == OPTION_VERSION)
            return true;
    }
    while (optind < argc)
        flags->operands[flags->operand_count++] = argv[optind++];
    return check_combinations(flags, messages);
}
