/* The commands that messages suggest. Each works as it is printed, from the user's shell. */
#ifndef CLI_OUTPUT_COMMANDS_H
#define CLI_OUTPUT_COMMANDS_H

#include "cli/settings.h"
#include "verify/identify.h"
#include "verify/list_source.h"

/*
 * The options that choose a guess about samples that were read in that range. They need no quotes,
 * and last until the next call. The second also changes those bits of the final XOR.
 */
const char *command_options(const struct guess *guess, const struct range *range);
const char *command_options_with_xor(const struct guess *guess, uint64_t changed_bits,
                                     const struct range *range);

/* A directory from the working one, or "", as the shell would name it. It lasts until the next. */
const char *command_directory(const struct settings *settings, const char *directory);

/* These give the same command as this one but for its place. Each lasts until the next call. */

/* The check in another directory, which is absolute and has no links. */
const char *command_check_in(const struct settings *settings, const char *directory,
                             const char *list_name);

/* The check with its list on standard input, so that the names start from the working directory. */
const char *command_check_from_input(const struct settings *settings, const char *list_name);

/* The update of those paths, without --accept. The directory is as above, or NULL for this one. */
const char *command_update_in(const struct settings *settings, const char *directory,
                              const struct string_list *paths);

/* For an update with -C and no path: the one with that recorded path, if it is there; or NULL. */
const char *command_to_move_in(const struct settings *settings, const char *path);

/* The update that accepts those paths, which start from the working directory. */
const char *command_accept(const struct settings *settings, const struct list_source *list,
                           const struct string_list *paths);

/* The check of one file by an entry's value. */
const char *command_expect(const struct settings *settings, const struct expected_crc *expected,
                           const char *path);

const char *command_compare_trees(const struct settings *settings, const char *one,
                                  const char *other);

/* A pipeline that changes the file by a substitution of Perl's, and then expects that CRC. */
const char *command_convert_and_check(const struct settings *settings, const char *substitution,
                                      const char *path, const struct crc_model *model,
                                      uint64_t crc);

/*
 * For a first line that starts with an offset: a pipeline that takes the whole dump as
 * one input.
 */
const char *command_convert_dump(const struct settings *settings, const char *path,
                                 const char *line);

#endif
