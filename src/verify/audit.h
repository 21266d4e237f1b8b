/* --audit: after the lists, finds the files that they lack, and those that have moved. */
#ifndef VERIFY_AUDIT_H
#define VERIFY_AUDIT_H

#include "verify/candidates.h"

struct audit;

struct audit *audit_start(const struct options *options);

/* Each entry goes to one of these. The verdict on a missing one is the audit's to give. */
void audit_add_listed(struct audit *audit, const char *path);
void audit_add_missing(struct audit *audit, const char *name, const struct expected_crc *claim);

/* Only at its end is it known which algorithm a list has. */
void audit_end_list(struct audit *audit, struct verifier *verifier, int list_fd);

/* Without the whole of every list, no file can be called new. */
void audit_call_off(struct audit *audit);

/* Walks, gives the remaining verdicts and frees. Returns whether it found no difference. */
bool audit_finish(struct audit *audit);

#endif
