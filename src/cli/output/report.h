/* Verdicts as text or JSON: a line on standard output, and the messages that go with it. */
#ifndef CLI_OUTPUT_REPORT_H
#define CLI_OUTPUT_REPORT_H

#include "cli/settings.h"
#include "verify/verdict.h"

void report_verdict(const struct settings *settings, const struct verdict *verdict);

/* Only its line, if the verbosity shows that. Any thread may call this. */
void report_add_line(struct buffer *out, const struct settings *settings,
                     const struct verdict *verdict);

/* sha256sum's closing warnings, for a list or, if it is NULL, for a run without lists. */
void report_warnings(const struct verdict_counts *counts, const char *list);

void report_audit(const struct verdict_counts *counts);

void report_update(const struct verdict_counts *counts, uint64_t unchanged);

#endif
