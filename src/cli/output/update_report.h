/* What an update says beside its verdicts. */
#ifndef CLI_OUTPUT_UPDATE_REPORT_H
#define CLI_OUTPUT_UPDATE_REPORT_H

#include "cli/settings.h"
#include "verify/update/update.h"

/* For a check whose location has not allowed so many entries. */
void report_entries_outside(const char *title, uint64_t count, const struct location *location);

/* Why an update leaves a list as it is. */

/* The record is NULL if there is no list yet. */
void report_lack_of_paths(const char *list_name, const struct record *record);

/* The directory is that of the list's files. */
void report_wrong_directory(const struct settings *settings, const char *directory,
                            const struct string_list *paths);

void report_unknown_model(const char *list_name, uint64_t files_read);

/* The list's algorithm is not the chosen one or, if that is NULL, does not fit its lines. */
void report_unfit_model(const char *list_name, const struct kept_list *list,
                        const struct crc_model *chosen);

/* What an update says as it goes on. */

void report_path_outside(const struct settings *settings, const char *directory, const char *path);

void report_absolute_names(const char *list_name, const struct roots *roots);

void report_failed_save(const struct replacement *file, int error);

void report_lost_permissions(const struct replacement *file);

/* Names the globs, the -L and the home that the record has gained. */
void report_new_record(const char *list_name, const struct plan *plan, bool has_new_home);

void report_update(const struct update *update, const struct verdict_counts *counts);

#endif
