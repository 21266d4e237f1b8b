/* Verdicts as text or JSON: a line on standard output, and the messages that go with it. */
#ifndef CLI_OUTPUT_REPORT_H
#define CLI_OUTPUT_REPORT_H

#include "cli/settings.h"
#include "list/reader/reader.h"
#include "verify/verdict.h"

void report_verdict(const struct settings *settings, const struct verdict *verdict);

/* The line of a VERDICT_OK, if that is shown, for a name that needs no escapes. For any thread. */
void report_add_ok(struct buffer *out, struct span name);

/* sha256sum's closing warnings, for a list, and the one of them that suits a run without lists. */
void report_list_warnings(const struct verdict_counts *counts);
void report_mismatches(const struct verdict_counts *counts);

void report_audit(const struct verdict_counts *counts);

void report_stray_stamps(const char *list, struct stray_stamps strays);

#endif
