/* Tries the causes of a failure in turn. */
#include "config.h"

#include "cli/explain/explainer.h"

#include "base/sizes.h"
#include "cli/explain/head.h"
#include "cli/explain/reread.h"
#include "cli/output/output.h"

/* The cheapest come first. */
static const struct {
    bool (*explain)(struct failure *failure); /* returns whether it has */
    bool doubts_the_value;                    /* which a kept list may vouch for */
} causes[] = {
    /* These need the two values. */
    {.explain = explain_as_sum_list, .doubts_the_value = true},
    {.explain = explain_as_swapped, .doubts_the_value = true},
    {.explain = explain_as_inverted, .doubts_the_value = true},
    {.explain = explain_as_decimal, .doubts_the_value = true},
    {.explain = explain_as_line_feed},
    /* This needs the size too. */
    {.explain = explain_as_flipped_bit},
    /* These need a second reading. */
    {.explain = explain_as_line_ends},
    {.explain = explain_as_other_crc, .doubts_the_value = true},
    {.explain = explain_as_rom_header, .doubts_the_value = true},
    /* These are only guesses. */
    {.explain = explain_as_container},
    {.explain = explain_as_upload_in_parts, .doubts_the_value = true},
};

void explainer_start_list(struct explainer *explainer)
{
    explainer->failed_count = explainer->modified_count = 0;
    explainer->has_found_cause = false;
    table_free(&explainer->hints);
}

/* Returns whether a cause was found. */
static bool explain(struct explainer *explainer, const struct verdict *verdict,
                    const struct candidates *candidates, const struct job *job,
                    const struct result *result)
{
    struct failure failure = {
        .explainer = explainer,
        .verdict = verdict,
        .job = job,
        .result = result,
    };
    for (size_t i = 0; i < job->engines->count; i++) {
        if (job->engines->count > 1 &&
            candidates_rules_out(candidates, &verdict->expected, &job->engines->each[i]->model))
            continue;
        failure.crcs[failure.engines.count] =
            value_found(&verdict->expected, job->engines, &result->sums, i).crc;
        failure.engines.each[failure.engines.count++] = job->engines->each[i];
    }
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (!(causes[i].doubts_the_value && verdict->is_vouched_for) && causes[i].explain(&failure))
            return true;
    return false;
}

void explain_verdict(struct explainer *explainer, const struct verdict *verdict,
                     const struct candidates *candidates, const struct job *job,
                     const struct result *result)
{
    unsigned *count =
        verdict->kind == VERDICT_FAILED ? &explainer->failed_count : &explainer->modified_count;
    if (verdict_kind_is_mismatch(verdict->kind) && verdict->expected.parts == 0 &&
        output_shows(VERBOSITY_QUIET) && *count < MOST_EXPLAINED) {
        ++*count;
        explainer->has_found_cause |= explain(explainer, verdict, candidates, job, result);
    }
}

void explainer_free(struct explainer *explainer)
{
    table_free(&explainer->hints);
    rereader_free(explainer->rereader);
}
