/* Messages that guess what the user meant. None of them changes a verdict. */
#ifndef CLI_OUTPUT_HINTS_H
#define CLI_OUTPUT_HINTS_H

#include "cli/settings.h"
#include "os/replacement.h"
#include "verify/update/kept_list.h"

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

/* After an update: for the first entry that has not moved, and whose name may hold a column. */
void hint_column(struct kept_list *list);

/* For a list in which no line fits. */
void hint_layouts(const char *title, const char *first_line);

/* For a list with a name that is missing, and is not UTF-8. */
void hint_encoding(const char *title, const char *list_name);

/* For a list that could not be opened, if it lies where the run was started, before -C. */
void hint_list_beside_shell(const struct settings *settings, const char *name);

/* For a list of which no entry matches. */
void hint_other_algorithm(const char *title, const struct engine_list *tried);

#endif
