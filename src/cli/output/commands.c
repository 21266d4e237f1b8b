/* Builds the commands that messages suggest, quoted for a shell. */
#include "config.h"

#include "cli/output/commands.h"

#include "cli/output/quote.h"
#include "list/hex.h"

#include <inttypes.h>
#include <stdlib.h>

static void add_range(struct buffer *options, const struct range *given, struct crc_scope scope)
{
    if (given->offset + scope.head > 0)
        buffer_printf(options, " --offset=%" PRIu64, given->offset + scope.head);
    if (given->has_length)
        buffer_printf(options, " --length=%" PRIu64, given->length - scope.head - scope.tail);
    else if (given->tail + scope.tail > 0)
        buffer_printf(options, " --length=-%" PRIu64, given->tail + scope.tail);
}

const char *command_options_with_xor(const struct guess *guess, uint64_t changed_bits,
                                     const struct range *range)
{
    static struct buffer options;
    options.size = 0;
    const struct crc_model *model = guess->model;
    buffer_printf(&options, "-a %s", model->name);
    if (changed_bits != 0)
        buffer_printf(&options, ",xorout=%#" PRIx64, model->xorout ^ changed_bits);
    if (model->width > 8)
        buffer_printf(&options, " --endian=%s", guess->little_endian ? "little" : "big");
    if (guess->scope.word_size > 0)
        buffer_printf(&options, " --swap=%d", guess->scope.word_size);
    if (!guess_is_plain(guess))
        add_range(&options, range, guess->scope);
    return buffer_string(&options);
}

const char *command_options(const struct guess *guess, const struct range *range)
{
    return command_options_with_xor(guess, guess->is_inverted ? crc_mask(guess->model->width) : 0,
                                    range);
}

/* Where the -C options lead, from the user's shell. */
static char *directory_from_shell(const struct settings *settings, struct buffer *path)
{
    path->size = 0;
    for (size_t i = 0; i < settings->directories.count; i++)
        path_append(path, settings->directories.each[i]);
    return buffer_string(path);
}

static char *path_from_shell(const struct settings *settings, const char *name, struct buffer *path)
{
    directory_from_shell(settings, path);
    path_append(path, name);
    return buffer_string(path);
}

/* A path from the working directory, as it is from another, which is absolute and has no links. */
static const char *path_from(const char *directory, const char *path, struct buffer *way)
{
    struct buffer absolute = {0};
    char *real = path_resolve(path);
    char *parent = path_resolve(buffer_set(&absolute, span_at(path, path_directory_size(path))));
    char *here = path_resolve(".");
    buffer_set(&absolute, span_of(real ? real : parent ? parent : here ? here : directory));
    if (!real)
        path_append(&absolute, parent ? path + path_directory_size(path) : path);
    path_relative(directory, buffer_string(&absolute), way);
    free(real);
    free(parent);
    free(here);
    buffer_free(&absolute);
    return buffer_string(way);
}

const char *command_directory(const struct settings *settings, const char *directory)
{
    static struct buffer path;
    if (*path_from_shell(settings, directory, &path))
        path.data[path_trimmed(path.data).size] = '\0';
    return path.data;
}

static void add_directory(struct buffer *command, const struct settings *settings,
                          const char *directory)
{
    const char *path = command_directory(settings, directory);
    if (*path)
        buffer_printf(command, " -C %s", quoted(path));
}

/* The way to an absolute directory: a relative one if the user has named the list so. */
static const char *way_to(const char *directory, const char *list_name, struct buffer *way)
{
    char *here = path_resolve(".");
    if (here && (*list_name != '/' || strcmp(here, directory) == 0))
        path_relative(here, directory, way);
    else
        buffer_set(way, span_of(directory));
    free(here);
    return buffer_string(way);
}

/* The command lasts until the next call. */
static struct buffer *start_command(const struct settings *settings, const char *directory)
{
    static struct buffer command;
    buffer_set(&command, span_of("crcsum"));
    buffer_add(&command, settings->repeated_options.data, settings->repeated_options.size);
    buffer_add_string(&command, settings->format.line_end == '\0' ? " -z" : "");
    add_directory(&command, settings, directory);
    return &command;
}

static void add_operand(struct buffer *command, const char *name)
{
    buffer_printf(command, " %s%s", *name == '-' ? "./" : "", quoted(*name ? name : "."));
}

static const char *end_with_input(const struct settings *settings, struct buffer *command,
                                  const char *list_name)
{
    struct buffer path = {0};
    if (!path_is_stdin(list_name))
        buffer_printf(command, " < %s", quoted(path_from_shell(settings, list_name, &path)));
    buffer_free(&path);
    return buffer_string(command);
}

/* A path that does not lie in the directory is meant as the list spells it, and stays as it is. */
static void add_paths_of_check(struct buffer *command, const char *option,
                               const struct string_list *paths, const char *directory)
{
    struct buffer way = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const bool is_within =
            directory &&
            !path_is_within(span_of(path_from(directory, paths->each[i], &way)), span_of(".."));
        buffer_printf(command, " --%s=%s", option, quoted(is_within ? way.data : paths->each[i]));
    }
    buffer_free(&way);
}

static void add_check(struct buffer *command, const struct settings *settings,
                      const char *directory)
{
    buffer_add_string(command, " -c");
    add_paths_of_check(command, "only", &settings->verify.only_paths, directory);
    add_paths_of_check(command, "audit", &settings->verify.audit_roots, directory);
}

const char *command_check_in(const struct settings *settings, const char *directory,
                             const char *list_name)
{
    struct buffer way = {0};
    struct buffer *command = start_command(settings, way_to(directory, list_name, &way));
    add_check(command, settings, directory);
    add_operand(command, *list_name == '/' ? list_name : path_from(directory, list_name, &way));
    buffer_free(&way);
    return buffer_string(command);
}

const char *command_check_from_input(const struct settings *settings, const char *list_name)
{
    struct buffer *command = start_command(settings, "");
    add_check(command, settings, NULL);
    return end_with_input(settings, command, list_name);
}

const char *command_update_in(const struct settings *settings, const char *directory,
                              const struct string_list *paths)
{
    const char *list = settings->verify.list_to_update;
    struct buffer way = {0};
    struct buffer *command =
        start_command(settings, directory ? way_to(directory, list, &way) : "");
    buffer_printf(command, "%s --update=%s", settings->verify.dry_run ? " --dry-run" : "",
                  quoted(directory && *list != '/' ? path_from(directory, list, &way) : list));
    for (size_t i = 0; i < paths->count; i++)
        add_operand(command,
                    directory ? path_from(directory, paths->each[i], &way) : paths->each[i]);
    buffer_free(&way);
    return buffer_string(command);
}

const char *command_to_move_in(const struct settings *settings, const char *path)
{
    struct stat status;
    if (settings->mode != MODE_UPDATE || settings->directories.count == 0 ||
        settings_name_inputs(settings) || *path == '/' ||
        path_stat(AT_FDCWD, path, &status, 0) != 0)
        return NULL;
    return command_update_in(settings, NULL, &(struct string_list){.each = &path, .count = 1});
}

/* -C and a path would tell the list that its files are there. If they are not, -C must go. */
const char *command_accept(const struct settings *settings, const struct list_source *list,
                           const struct string_list *paths)
{
    const bool drops_directory = list_is_bound(list) && list->base.way.size > 0;
    struct settings own = *settings;
    own.directories.count = drops_directory ? 0 : own.directories.count;
    own.repeated_options.size = settings->mode == MODE_UPDATE ? own.repeated_options.size : 0;
    struct buffer *command = start_command(&own, "");
    struct buffer path = {0};
    const char *name = list->base.list_name;
    buffer_printf(command, " --update=%s --accept",
                  quoted(drops_directory ? path_from_shell(settings, name, &path) : name));
    for (size_t i = 0; i < paths->count; i++)
        add_operand(command, drops_directory ? path_from_shell(settings, paths->each[i], &path)
                                             : paths->each[i]);
    buffer_free(&path);
    return buffer_string(command);
}

/* A decimal value is padded, so that it cannot be taken for hex. */
const char *command_expect(const struct settings *settings, const struct expected_crc *expected,
                           const char *path)
{
    static struct buffer command;
    buffer_set(&command, span_of("crcsum"));
    add_directory(&command, settings, "");
    if (expected->model) {
        buffer_add_string(&command, " -a ");
        model_add(&command, expected->model);
    }
    struct value value = expected->value;
    value.little_endian = false;
    buffer_add_string(&command, " --expect=");
    if (value.notation == NOTATION_DECIMAL)
        buffer_printf(&command, "%0*" PRIu64, value.width > 32 ? LONGEST_DECIMAL : 10, value.crc);
    else
        value_add(&command, &value);
    add_operand(&command, path);
    return buffer_string(&command);
}

const char *command_compare_trees(const struct settings *settings, const char *one,
                                  const char *other)
{
    static struct buffer command;
    buffer_set(&command, span_of("crcsum"));
    add_directory(&command, settings, one);
    buffer_add_string(&command, " -r . | crcsum");
    add_directory(&command, settings, other);
    buffer_add_string(&command, " -c --audit=.");
    return buffer_string(&command);
}

const char *command_convert_and_check(const struct settings *settings, const char *substitution,
                                      const char *path, const struct crc_model *model, uint64_t crc)
{
    static struct buffer command;
    command.size = 0;
    buffer_printf(&command, "perl -pe '%s'", substitution);
    end_with_input(settings, &command, path);
    buffer_add_string(&command, " | crcsum -a ");
    model_add(&command, model);
    buffer_printf(&command, " --expect=%0*" PRIx64, (int)value_hex_digits(model->width), crc);
    return buffer_string(&command);
}

const char *command_convert_dump(const struct settings *settings, const char *path,
                                 const char *line)
{
    static struct buffer command;
    command.size = 0;
    const struct dump_columns columns = hex_dump_columns(line);
    if (columns.is_xxds)
        buffer_add_string(&command, "xxd -r");
    else
        buffer_printf(&command, "cut -c %zu-%zu", columns.start + 1, columns.end);
    end_with_input(settings, &command, path);
    buffer_printf(&command, "%s | crcsum%s", columns.is_xxds ? "" : " | xxd -r -p",
                  settings->model_is_chosen ? " -a " : "");
    if (settings->model_is_chosen)
        model_add(&command, settings->model);
    return buffer_string(&command);
}
