/* What a cause of failure has to work with, and the causes that need no second reading. */
#ifndef CLI_EXPLAIN_CAUSES_H
#define CLI_EXPLAIN_CAUSES_H

#include "cli/modes/run.h"

enum {
    MOST_EXPLAINED = 5 /* of the FAILED, and as many of the MODIFIED, so that edits hide no rot */
};

/* For one run. Set `run`, and zero the rest. */
struct explainer {
    struct run *run;

    /* Work is limited by its amount and not by the clock, so that every run says the same. */
    uint64_t bytes_reread, multiplications;
    struct rereader *rereader; /* made when it is first needed */

    /* For the list that is being read, or for all the inputs of a run without lists. */
    unsigned failed_count, modified_count;
    bool has_found_cause;
    struct table hints; /* how often each cause that they may share has been found */
};

struct failure {
    struct explainer *explainer;
    const struct verdict *verdict;
    const struct job *job;
    const struct result *result;

    /* The algorithms that the expected value may have, and what each has given. */
    struct engine_list engines;
    uint64_t crcs[FEW_ENGINES];

    double chance; /* that one of the causes tried so far would fit any damage */

    enum {
        NOT_REREAD,
        REREAD,
        CANNOT_REREAD,
    } rereading;
};

static inline bool failure_has_trailer(const struct failure *failure)
{
    return failure->explainer->run->read.trailer_size > 0;
}

/* Whether its value has been read in little-endian order. */
bool failure_is_little_endian(const struct failure *failure);

/* Whether it is a file, whose bytes are all taken as they are. */
bool failure_takes_all_bytes(const struct failure *failure);

/* Whether the listed size, if there is one, is that of the input after it has grown by so much. */
bool failure_fits_size(const struct failure *failure, int64_t growth);

/* The chance that damage gives one particular value of so many bits. */
static inline double chance_of_bits(unsigned width)
{
    return 1 / ((double)crc_mask(width) + 1);
}

/*
 * Ask this before trying a cause that would fit other damage with that chance. It refuses if the
 * causes together would then mislead more than 1 time in 100.
 */
bool failure_may_try(struct failure *failure, double chance);

/* A hint about this input alone. */
void failure_hint(const struct failure *failure, const char *format, ...) PRINTF_LIKE(2, 3);

enum evidence {
    SURE_AT_ONCE = 1,
    SURE_IF_REPEATED = 2, /* in a list */
};

/* A hint that may hold for a whole list, or all inputs. The same text is given only once. */
void failure_hint_once(const struct failure *failure, enum evidence evidence, const char *format,
                       ...) PRINTF_LIKE(3, 4);

/* Each of these returns whether it has explained the failure. A pipe gets them too. */
bool explain_as_sum_list(struct failure *failure);
bool explain_as_swapped(struct failure *failure);
bool explain_as_inverted(struct failure *failure);
bool explain_as_decimal(struct failure *failure);
bool explain_as_line_feed(struct failure *failure);
bool explain_as_flipped_bit(struct failure *failure);
bool explain_as_upload_in_parts(struct failure *failure);

/* The test of explain_as_decimal, for any algorithm and what it gives. */
bool explain_as_decimal_of(struct failure *failure, const struct crc_engine *engine, uint64_t crc);

#endif
