/* Judges results against claims, and gives the verdicts, for every mode that verifies. */
#ifndef VERIFY_CANDIDATES_H
#define VERIFY_CANDIDATES_H

#include "cli/run.h"
#include "list/parse.h"

/* The kinds of value that have usual algorithms. */
enum family {
    FAMILY_16,
    FAMILY_32,
    FAMILY_64,
    FAMILY_DECIMAL,
    FAMILY_COUNT
};

/* For one list. Set the first two members, and zero the rest. */
struct verifier {
    struct run *run;
    const char *title; /* the list's; NULL if the claims come from none */
    struct candidates {
        struct engines engines;
        bool settled;
    } families[FAMILY_COUNT];
    uint64_t matched, mismatched, unreadable;
};

/* Those that the claim may still mean. */
struct engines verify_engines(struct verifier *verifier, const struct expected_crc *claim);

/* What one of the job's engines found, in the form of the claimed value. */
struct value verify_found(const struct value *claimed, const struct job *job,
                          const struct result *result, size_t engine);

/* Prints and counts the verdict. Returns whether the input was read and did not match. */
bool verify(struct verifier *verifier, const struct expected_crc *claim, const struct job *job,
            const struct result *result);

/* Prints the closing warnings, and returns whether no verdict was bad. */
bool verify_conclude(const struct verifier *verifier);

/* "name: verdict", and the other name after it, if there is one. */
void print_verdict(const struct options *options, const char *name, const char *verdict,
                   const char *other_name);

/* "WARNING: 2 lines are ...", unless the count is 0. */
void warn_of(uint64_t count, const char *one, const char *many, const char *rest);

#endif
