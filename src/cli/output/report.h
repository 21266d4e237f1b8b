/* Verdicts as text or JSON: a line on standard output, and the messages that go with it. */
#ifndef CLI_OUTPUT_REPORT_H
#define CLI_OUTPUT_REPORT_H

#include "cli/settings.h"
#include "list/reader/reader.h"
#include "verify/verdict.h"

void report_verdict(const struct settings *settings, const struct verdict *verdict);

/* The line of a VERDICT_OK, if that is shown, for a name that needs no escapes. For any thread. */
void report_add_ok(struct buffer *out, struct span name);

/* sha256sum's closing warnings, in its order. */
void report_malformed(const struct verdict_counts *counts);
void report_unreadable(const struct verdict_counts *counts);
void report_mismatches(const struct verdict_counts *counts);

void report_audit(const struct verdict_counts *counts);

struct check_total {
    uint64_t bytes, nanoseconds;
    const char *directory; /* of the files, from the user's shell; empty if it need not be said */
    bool is_audit;
};

/* The last line of a check on a terminal. It says all that the three calls above it do. */
void report_total(const struct verdict_counts *counts, const struct check_total *total);

void report_stray_stamps(const char *list, struct stray_stamps strays);

#endif
