/* Messages that guess what the user meant. None of them changes a verdict. */
#ifndef CLI_OUTPUT_HINTS_H
#define CLI_OUTPUT_HINTS_H

#include "cli/settings.h"
#include "tree/roots.h"
#include "verify/identify.h"
#include "verify/verdict.h"

/*
 * The options that choose a guess about samples that were read in that range. They need no quotes,
 * and last until the next call. The second also changes those bits of the final XOR.
 */
const char *hint_options(const struct guess *guess, const struct range *range);
const char *hint_options_with_xor(const struct guess *guess, uint64_t changed_bits,
                                  const struct range *range);

/* For a list whose missing files lie in the other place: gives the command that checks those. */
void hint_other_base(const struct settings *settings, const char *list_name, bool is_sfv);

/* The same update, run in its list's directory. It lasts until the next call. */
const char *hint_update_beside_list(const struct settings *settings, const struct roots *roots);

/* For a list that --update keeps: if files have failed, says how to accept them. */
void hint_accept(const struct settings *settings, const struct verdict_counts *counts,
                 const char *list_name);

/* For an audit that no entry lies under. The list is the first that was read. */
void hint_audit_base(const struct settings *settings, const char *list_name);

/* The same, where the entries have absolute names. */
void hint_audit_absolute(const struct settings *settings);

/* For each absolute glob that lies below none of the directories to be walked. */
void hint_unmatchable_excludes(const struct settings *settings);

/* For a file that -r has taken for a list by its extension, but that is binary. */
void hint_exclude_binary(const char *path);

/* For a list in which no line fits. */
void hint_layouts(const char *title, const char *first_line);

/* For a list with a name that is missing, and is not UTF-8. */
void hint_encoding(const char *title, const char *list_name);

#endif
