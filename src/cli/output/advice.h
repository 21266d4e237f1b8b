/*
 * What to do about a kept list that fails. A command given here replaces or drops only what the run
 * has reported.
 */
#ifndef CLI_OUTPUT_ADVICE_H
#define CLI_OUTPUT_ADVICE_H

#include "cli/settings.h"
#include "verify/update/update.h"

/* For a list whose recorded directory cannot be found, or an update of one that is not at home. */
void advise_on_lost_files(const struct settings *settings, const struct list_source *list);

/* For a list that is damaged or, if its seal fits, empty. `outcome` says what follows from that. */
void advise_on_damaged_list(const struct settings *settings, const struct list_source *list,
                            const struct location *location, enum seal_state seal,
                            const char *outcome);

/* After a check of a list that can be updated. The path is that of the first file that did not
 * match. */
void advise_after_check(const struct settings *settings, const struct list_source *list,
                        const char *path);

/* After an update: names each path and mount point that a guard has protected. Returns how many. */
uint64_t advise_on_guarded_sites(const struct settings *settings, const struct list_source *source,
                                 const struct update *update);

/* After that: what to do about the files that have failed. */
void advise_after_update(const struct settings *settings, const struct list_source *source,
                         const struct update *update);

#endif
