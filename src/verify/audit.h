/* --audit: after the lists, finds the files that they lack, and those that have moved. */
#ifndef VERIFY_AUDIT_H
#define VERIFY_AUDIT_H

#include "read/pipeline.h"
#include "tree/walk.h"
#include "verify/candidates.h"
#include "verify/list_source.h"

struct audit;

struct audit *audit_create(const struct string_list *roots, struct pipeline *pipeline,
                           struct verdict_sink sink);

/* The file is a list or an output of ours, and so is never new. */
void audit_ignore(struct audit *audit, const struct stat *status);

/* Each entry goes to one of these. The verdict on a missing one is the audit's to give. */
void audit_add_listed(struct audit *audit, const char *path);
void audit_add_missing(struct audit *audit, const char *path, size_t base_size,
                       const struct expected_crc *expected);

/* Only at its end is it known which algorithm a list has. */
void audit_end_list(struct audit *audit, struct candidates *candidates);

/* Makes the walks obey the list's excludes and -L. It takes the record. Returns an error or 0. */
int audit_obey_record(struct audit *audit, struct list_source *source);

/*
 * After all lists, and only if they were read whole: otherwise no file can be called new. Returns
 * as `walk` does.
 */
uint64_t audit_walk(struct audit *audit, const struct walk_config *given);

/* After the walk: whether any entry, missing or not, lies under any of the roots. */
bool audit_covers_an_entry(const struct audit *audit);

/* Gives the remaining verdicts, and frees. */
void audit_finish(struct audit *audit);

#endif
