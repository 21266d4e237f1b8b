/* Messages that guess what the user meant. None of them changes a verdict. */
#ifndef CLI_OUTPUT_HINTS_H
#define CLI_OUTPUT_HINTS_H

#include "cli/settings.h"
#include "os/replacement.h"
#include "verify/identify.h"

/*
 * The options that choose a guess about samples that were read in that range. They need no quotes,
 * and last until the next call. The second also changes those bits of the final XOR.
 */
const char *hint_options(const struct guess *guess, const struct range *range);
const char *hint_options_with_xor(const struct guess *guess, uint64_t changed_bits,
                                  const struct range *range);

/* These give the same command as this one but for its place. Each lasts until the next call. */

/* The check in another directory, which is absolute and has no links. */
const char *hint_check_in(const struct settings *settings, const char *directory,
                          const char *list_name);

/* The check with its list on standard input, so that the names start from the working directory. */
const char *hint_check_from_input(const struct settings *settings, const char *list_name);

/* The update of those paths in another directory, which is absolute and has no links. */
const char *hint_update_in(const struct settings *settings, const char *directory,
                           const struct string_list *paths);

/*
 * The command that accepts those paths, or all that the list records if there are none. It changes
 * to the directory, which is as above, unless that is NULL.
 */
const char *hint_accept(const struct settings *settings, const char *directory,
                        const char *list_name, const struct string_list *paths);

/* A pipeline that changes the file by a substitution of Perl's, and then expects that CRC. */
const char *hint_convert_and_check(const struct settings *settings, const char *substitution,
                                   const char *path, const struct crc_model *model, uint64_t crc);

/*
 * For a first line that starts with an offset: a pipeline that takes the whole dump as
 * one input.
 */
const char *hint_convert_dump(const struct settings *settings, const char *path, const char *line);

/* After an error with a kept list: what to do about a working file, if one is the cause. */
void hint_working_file(const struct replacement *list, int error);

/* For each absolute glob that lies below none of the directories to be walked. */
void hint_unmatchable_excludes(const struct settings *settings);

/* For a file that -r has taken for a list by its extension, but that is binary. */
void hint_exclude_binary(const char *path);

/* The start of a line, quoted. It lasts until the next call. */
const char *hint_excerpt(const char *line);

/* For a list that is just a value, where no file is found for it. */
void hint_expect(const char *title, const struct value *value);

/* For an entry that stands for standard input. The event is what has happened to it. */
void hint_standard_input(const char *title, const char *event);

/* For a check that has failed: if it was given directories for lists, what was probably meant. */
void hint_directories(const struct settings *settings);

/* For a list in which no line fits. */
void hint_layouts(const char *title, const char *first_line);

/* For a list with a name that is missing, and is not UTF-8. */
void hint_encoding(const char *title, const char *list_name);

#endif
