/* Turns the options that were given into settings. */
#include "config.h"

#include "cli/options/options.h"

#include "base/sizes.h"
#include "cli/options/algorithm.h"
#include "cli/options/arguments.h"
#include "cli/options/flags.h"
#include "cli/output/quote.h"
#include "verify/composite.h"

#include <stdlib.h>

static enum mode mode_of(option_set given)
{
    static const struct {
        option_set options;
        enum mode mode;
    } modes[] = {
        {ONLY(HELP), MODE_HELP},
        {ONLY(VERSION), MODE_VERSION},
        {ONLY(LIST_ALGORITHMS), MODE_LIST_ALGORITHMS},
        {ONLY(LIST_KERNELS), MODE_LIST_KERNELS},
        {ONLY(BENCHMARK), MODE_BENCHMARK},
        {ONLY(CHECK), MODE_CHECK},
        {ONLY(CHECK_EMBEDDED), MODE_CHECK_EMBEDDED},
        {ONLY(IDENTIFY), MODE_IDENTIFY},
        {ONLY(EXPECT) | ONLY(CHECK_TRAILER), MODE_EXPECT},
        {ONLY(UPDATE), MODE_UPDATE},
        {ONLY(LINES) | ONLY(KEYSLOT), MODE_LINES},
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (given & modes[i].options)
            return modes[i].mode;
    return MODE_SUM;
}

static enum verbosity verbosity_of(option_set given)
{
    if (given & ONLY(STATUS))
        return VERBOSITY_STATUS;
    if (given & ONLY(QUIET))
        return VERBOSITY_QUIET;
    return given & ONLY(WARN) ? VERBOSITY_WARN : VERBOSITY_NORMAL;
}

static enum progress_choice progress_of(option_set given)
{
    if (given & ONLY(PROGRESS))
        return PROGRESS_ALWAYS;
    const option_set silencers = ONLY(NO_PROGRESS) | ONLY(STATUS) | DESCRIBING_OPTIONS;
    return given & silencers ? PROGRESS_NEVER : PROGRESS_ON_TERMINAL;
}

static enum layout layout_of(option_set given)
{
    if (given & ONLY(SFV))
        return LAYOUT_SFV;
    if (given & ONLY(CKSUM))
        return LAYOUT_DECIMAL;
    return given & ONLY(TAG) ? LAYOUT_TAGGED : LAYOUT_DIGEST_FIRST;
}

static struct format format_of(option_set given, bool input_is_unnamed)
{
    const option_set unescaped = ONLY(ZERO) | ONLY(SFV) | ONLY(CKSUM) | ONLY(LINES) | ONLY(KEYSLOT);
    const bool as_cksum_on_stdin =
        given & ONLY(CKSUM) && input_is_unnamed && !(given & (ONLY(LINES) | ONLY(HEX_LINES)));
    return (struct format){
        .layout = layout_of(given),
        .base64 = given & ONLY(BASE64),
        .raw = given & ONLY(RAW),
        .slot = given & ONLY(KEYSLOT),
        .with_size = given & ONLY(WITH_SIZE),
        .no_names = given & (ONLY(NO_NAMES) | ONLY(RAW)) || as_cksum_on_stdin,
        .binary_mark = given & ONLY(BINARY),
        .json = given & ONLY(JSON),
        .escaping = given & unescaped ? ESCAPE_NOTHING : ESCAPE_LINE_ENDS,
        .line_end = given & ONLY(ZERO) ? '\0' : '\n',
    };
}

static bool take_length(struct range *range, const char *text, struct buffer *messages)
{
    *range = (struct range){.offset = range->offset, .has_length = *text != '-'};
    return argument_size("length", text, !range->has_length,
                         range->has_length ? &range->length : &range->tail, messages);
}

static bool take_literal(struct settings *settings, struct argument argument,
                         struct buffer *messages)
{
    struct buffer *all = &settings->literal_bytes;
    const size_t start = all->size;
    if (argument.option == OPTION_STRING)
        buffer_add_string(all, argument.text);
    else if (!argument_hex(argument.text, all, messages))
        return false;
    settings->sources[settings->source_count++] = (struct source){
        .name = argument.text,
        .origin = ORIGIN_LITERAL,
        .literal = span_at(all->data + start, all->size - start),
        .is_binary = argument.option == OPTION_HEX,
    };
    return true;
}

static bool take_list_to_update(struct settings *settings, const char *text,
                                struct buffer *messages)
{
    settings->verify.list_to_update = text;
    enum layout usual;
    if (settings->format.layout == LAYOUT_DIGEST_FIRST && layout_of_extension(text, &usual) &&
        usual == LAYOUT_SFV)
        settings->format.layout = LAYOUT_SFV;
    return !path_is_stdin(text) || refuse(messages, "--update needs a file for its list, not '-'");
}

/* "a/b/" means a/b. */
static void take_glob(struct settings *settings, struct string_list *globs, const char *text)
{
    struct buffer *all = &settings->literal_bytes;
    const char *glob = all->data + all->size;
    buffer_add_string(all, text);
    while (all->data + all->size > glob && all->data[all->size - 1] == '/')
        all->size--;
    buffer_add_char(all, '\0');
    string_list_add(globs, glob);
}

static bool take_argument(struct settings *settings, struct argument argument,
                          struct buffer *messages)
{
    const char *text = argument.text;
    struct read_config *read = &settings->read;
    const option_set repeated = ONLY(ALGORITHM) | ONLY(PART_SIZE) | RANGE_OPTIONS | ONLY(SWAP) |
                                ONLY(ENDIAN) | ONLY(EXCLUDE) | ONLY(SLICE) | ONLY(MAY_CHANGE);
    if (repeated >> argument.option & 1)
        buffer_printf(&settings->repeated_options, " --%s=%s", option_specs[argument.option].name,
                      quoted(text));
    switch (argument.option) {
    case OPTION_ALGORITHM:
        return algorithm_read(text, settings, messages);
    case OPTION_UPDATE:
        return take_list_to_update(settings, text, messages);
    case OPTION_EXCLUDE:
        take_glob(settings, &settings->walk.excludes.globs, text);
        return true;
    case OPTION_MAY_CHANGE:
        take_glob(settings, &settings->verify.may_change, text);
        return true;
    case OPTION_KERNEL:
        settings->kernel = text;
        return true;
    case OPTION_JOBS:
        return argument_jobs(text, &read->jobs, messages);
    case OPTION_FILES0_FROM:
        settings->names_from = text;
        return true;
    case OPTION_DIRECTORY:
        if (*text)
            string_list_add(&settings->directories, text);
        return true;
    case OPTION_AUDIT:
        string_list_add(&settings->verify.audit_roots, text);
        return true;
    case OPTION_ONLY:
        string_list_add(&settings->verify.only_paths, text);
        return *text || refuse(messages, "--only needs a path, not an empty string");
    case OPTION_SLICE:
        return argument_slice(text, &settings->verify.slice, messages);
    case OPTION_STRING:
    case OPTION_HEX:
        return take_literal(settings, argument, messages);
    case OPTION_OFFSET:
        return argument_size("offset", text, 0, &read->range.offset, messages);
    case OPTION_LENGTH:
        return take_length(&read->range, text, messages);
    case OPTION_SWAP:
        return argument_swap(text, &read->word_size, messages);
    case OPTION_ENDIAN:
        return argument_endian(text, &settings->format.little_endian, messages);
    case OPTION_EXPECT:
        settings->verify.expected_text = text;
        return true;
    case OPTION_PART_SIZE:
        return argument_part_size(text, &read->parts.size, messages);
    default:
        return true;
    }
}

static bool settle_algorithm(struct settings *settings, option_set given, struct buffer *messages)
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
    for (size_t i = 0; i < COUNT_OF(implied); i++) {
        if (!(given >> implied[i].option & 1))
            continue;
        const struct crc_model *model = crc_model_find(implied[i].algorithm);
        if (!settings->model)
            settings->model = model;
        if (implied[i].is_binding && settings->model != model)
            return refuse(messages, "--%s is always %s, but the --algorithm is %s",
                          option_specs[implied[i].option].name, model->name,
                          model_title(settings->model));
    }
    if (!settings->model)
        settings->model = crc_model_find("crc32");
    settings->models[0] = settings->model;
    if (settings->model_count == 0)
        settings->model_count = 1;
    if (settings->model_count > 1) {
        if (settings->mode != MODE_SUM || given & (ONLY(SFV) | ONLY(CKSUM) | ONLY(COMBINE)))
            return refuse(messages,
                          "several names for --algorithm can only be used to print tagged lines");
        settings->format.layout = settings->format.no_names ? LAYOUT_DIGEST_FIRST : LAYOUT_TAGGED;
    }
    if (given & ONLY(TAG) && !settings->model->name)
        return refuse(messages,
                      "--tag needs a named algorithm, and a custom --algorithm has no name");
    return true;
}

/* Reads --expect after all other options, since its value depends on -a and --endian. */
static bool take_expected(struct settings *settings, struct buffer *messages)
{
    struct expected_crc *expected = &settings->verify.expected;
    expected->model = settings_chosen_model(settings);
    if (!argument_expected(settings->verify.expected_text, settings->format.little_endian, expected,
                           messages))
        return false;
    if (expected->value.parts == UNKNOWN_PARTS && settings->read.parts.size > 0)
        expected->value.parts = 0; /* the part size gives the count */
    if (expected->value.parts == 0 || settings->read.parts.size > 0)
        return true;
    if (settings->combine)
        return refuse(
            messages,
            "--combine gives the CRC of a whole, but the value of --expect is a composite");
    return (!settings->hex_lines && settings->read.word_size == 0) ||
           refuse(messages,
                  "a composite value for --expect is meaningless with --hex-lines or --swap");
}

/* A reflected CRC is sent low bit first, so its natural order is little-endian. */
static void expect_trailers(struct settings *settings)
{
    const struct crc_model *model = settings->model;
    const bool little_endian = settings->format.little_endian;
    settings->read.trailer_size = crc_bytes(model->width);
    settings->verify.trailer_is_little_endian =
        settings->endian_is_chosen ? little_endian : model->refout;
    settings->verify.expected = (struct expected_crc){
        .value = {.width = 8 * crc_bytes(model->width), .little_endian = little_endian},
        .model = model};
}

static void remark_on_composite(const struct settings *settings, struct buffer *messages)
{
    const struct expected_crc *expected = &settings->verify.expected;
    const bool is_nvme = (expected->value.width == 64 && !expected->model) ||
                         settings->model == crc_model_find("crc64-nvme");
    if ((settings->read.parts.size > 0 || expected->value.parts > 0) && is_nvme)
        add_remark(messages, "Amazon S3 has no composite of crc64-nvme: its value is that of "
                             "the whole object, whatever the parts");
}

/* A command that a hint suggests repeats these flags. */
static void repeat_update_flags(struct settings *settings, option_set given)
{
    const option_set repeated = ONLY(DEREFERENCE) | ONLY(IGNORE_MISSING);
    for (int id = 0; id < OPTION_COUNT; id++)
        if ((given & repeated) >> id & 1)
            buffer_printf(&settings->repeated_options, " --%s", option_specs[id].name);
}

static bool fill_settings(struct settings *settings, const struct flags *flags,
                          struct buffer *messages)
{
    const option_set given = flags->given;
    const bool input_is_unnamed =
        flags->operand_count == 0 && !(given & (ONLY(FILES0_FROM) | LITERAL_OPTIONS));
    *settings = (struct settings){
        .mode = mode_of(given),
        .model_is_chosen = given & ONLY(ALGORITHM),
        .kernel = "auto",
        .sources = xcalloc(flags->operand_count + flags->argument_count + 1, sizeof(struct source)),
        .recursive = given & (ONLY(RECURSIVE) | ONLY(UPDATE)),
        .combine = given & ONLY(COMBINE),
        .hex_lines = given & ONLY(HEX_LINES),
        .tee = given & ONLY(TEE),
        .verbosity = verbosity_of(given),
        .debug = given & ONLY(DEBUG),
        .progress = progress_of(given),
        .format = format_of(given, input_is_unnamed),
        .endian_is_chosen = given & ONLY(ENDIAN),
        .verify = {.ignore_missing = given & ONLY(IGNORE_MISSING),
                   .strict = given & ONLY(STRICT),
                   .accepts = given & ONLY(ACCEPT),
                   .dry_run = given & ONLY(DRY_RUN)},
        .walk = {.follow_links = given & ONLY(DEREFERENCE)},
        .read = {.no_cache = given & ONLY(NO_CACHE), .parts.fold = composite_add},
    };
    /* No literal is longer than its argument, so with this much room the bytes never move. */
    size_t room = 0;
    for (size_t i = 0; i < flags->argument_count; i++)
        room += strlen(flags->arguments[i].text) + 1;
    buffer_open(&settings->literal_bytes, room);
    for (size_t i = 0; i < flags->operand_count; i++)
        settings->sources[settings->source_count++].name = flags->operands[i];
    if (input_is_unnamed && settings->mode != MODE_UPDATE)
        settings->sources[settings->source_count++].name = "-";

    for (size_t i = 0; i < flags->argument_count; i++)
        if (!take_argument(settings, flags->arguments[i], messages))
            return false;
    if (settings->mode >= MODE_HELP)
        return true;
    if (settings->mode == MODE_UPDATE)
        repeat_update_flags(settings, given);
    if (!settle_algorithm(settings, given, messages))
        return false;
    if (settings->mode == MODE_EXPECT && given & ONLY(CHECK_TRAILER))
        expect_trailers(settings);
    else if (settings->mode == MODE_EXPECT && !take_expected(settings, messages))
        return false;
    remark_on_composite(settings, messages);
    return true;
}

bool options_parse(struct settings *settings, int argc, char **argv, struct buffer *messages)
{
    *settings = (struct settings){0};
    struct flags flags;
    const bool ok =
        flags_read(&flags, argc, argv, messages) && fill_settings(settings, &flags, messages);
    free(flags.arguments);
    return ok;
}

void options_free(struct settings *settings)
{
    buffer_free(&settings->literal_bytes);
    free(settings->sources);
    free(settings->directories.each);
    free(settings->walk.excludes.globs.each);
    free(settings->verify.may_change.each);
    free(settings->verify.audit_roots.each);
    free(settings->verify.only_paths.each);
    buffer_free(&settings->repeated_options);
}
