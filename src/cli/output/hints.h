/* Messages that guess what the user meant. None of them changes a verdict. */
#ifndef CLI_OUTPUT_HINTS_H
#define CLI_OUTPUT_HINTS_H

#include "cli/settings.h"
#include "verify/identify.h"

/* The options that choose a guess, with another final XOR unless that is NULL. Lasts until the next
 * call. */
const char *hint_options(const struct guess *guess, const uint64_t *xorout);

/* For a list whose missing files lie in the other place: gives the command that checks those. */
void hint_other_base(const struct settings *settings, const char *list_name, bool is_sfv);

/* For an audit that no entry lies under. The list is the first that was read. */
void hint_audit_base(const struct settings *settings, const char *list_name);

/* For a list in which no line fits. */
void hint_layouts(const char *title, const char *first_line);

/* For a list with a name that is missing, and is not UTF-8. */
void hint_encoding(const char *title, const char *list_name);

#endif
