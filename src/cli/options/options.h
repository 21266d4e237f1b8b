/* argv -> settings. It has no side effects, and nothing outside this folder knows an option. */
#ifndef CLI_OPTIONS_OPTIONS_H
#define CLI_OPTIONS_OPTIONS_H

#include "cli/settings.h"

/*
 * False for a bad command line. `messages` gets its message, after any remarks on likely mistakes,
 * each of which ends in a line feed. Free the settings in either case.
 */
bool options_parse(struct settings *settings, int argc, char **argv, struct buffer *messages);

/* After the change of directory. False without memory. */
bool options_anchor_excludes(struct settings *settings);

void options_free(struct settings *settings);

/* Adds the text of --help. */
void options_describe(struct buffer *out);

#endif
