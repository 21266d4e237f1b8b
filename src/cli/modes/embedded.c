/* --check-embedded: verifies the CRC in a file's own name, as in "episode [CBF43926].mkv". */
#include "config.h"

#include "base/number.h"
#include "cli/inputs.h"
#include "cli/modes/modes.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "os/path.h"
#include "verify/candidates.h"

struct embedded {
    struct run run;
    struct verifier verifier;
};

/* Moves *rest past the next value in brackets. */
static bool next_claim(const struct options *options, const char **rest, struct expected_crc *claim)
{
    *claim = (struct expected_crc){.model = options->model};
    while ((*rest = strpbrk(*rest, "[("))) {
        const char close = *(*rest)++ == '[' ? ']' : ')';
        const struct span digits = {*rest, strspn(*rest, HEX_DIGITS)};
        if (digits.data[digits.size] == close &&
            value_read(digits, options->model->width, VALUE_IN_LIST, &claim->value) &&
            claim->value.notation == NOTATION_HEX)
            return true;
    }
    return false;
}

static void submit(void *context, struct job *job)
{
    struct embedded *embedded = context;
    const char *rest = job->name + path_directory_size(job->name);
    struct expected_crc claim;
    if (next_claim(embedded->run.options, &rest, &claim)) {
        job->engines = verify_engines(&embedded->verifier, &claim);
        pipeline_submit(embedded->run.pipeline, job, &claim);
        return;
    }
    struct stat status;
    const bool exists = path_stat(AT_FDCWD, job->name, &status, 0) == 0;
    if (exists && job->origin != JOB_NAMED && reading_writes_to(&embedded->run.reading, &status))
        return;
    pipeline_drain(embedded->run.pipeline);
    if (exists && S_ISDIR(status.st_mode))
        run_fail_job(&embedded->run, job->name, EISDIR);
    else
        message("%s: no CRC in the name, such as [CBF43926]", quoted(job->name));
    embedded->verifier.unreadable++;
}

static void report(void *context, const struct job *job, const struct result *result,
                   const void *first_claim)
{
    struct embedded *embedded = context;
    const char *rest = job->name + path_directory_size(job->name);
    struct expected_crc claim;
    bool matching = false;
    while (!matching && next_claim(embedded->run.options, &rest, &claim))
        matching = claim.value.crc == result->values[0];
    verify(&embedded->verifier, matching ? &claim : first_claim, job, result);
}

bool run_check_embedded(const struct options *options)
{
    struct embedded embedded = {.verifier = {&embedded.run}};
    run_start(&embedded.run, options,
              (struct reporter){report, NULL, &embedded, sizeof(struct expected_crc)});
    for_each_input(&embedded.run, submit, &embedded);
    const bool ok = run_finish(&embedded.run);
    return verify_conclude(&embedded.verifier) && ok;
}
