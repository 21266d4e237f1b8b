/* argv -> settings. It has no side effects, and nothing outside this folder knows an option. */
#ifndef CLI_OPTIONS_OPTIONS_H
#define CLI_OPTIONS_OPTIONS_H

#include "cli/settings.h"

/*
 * `messages` gets a line for each remark on a likely mistake. For a bad command line the error
 * follows those, and the result is false. Free the settings in either case.
 */
bool options_parse(struct settings *settings, int argc, char **argv, struct buffer *messages);

void options_free(struct settings *settings);

#endif
