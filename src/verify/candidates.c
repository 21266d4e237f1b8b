#include "config.h"

#include "verify/candidates.h"

#include "cli/options/algorithm.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"

#include <errno.h>
#include <inttypes.h>

static const char *const usual_algorithms[FAMILY_COUNT][JOB_MAX_ENGINES] = {
    [FAMILY_16] = {"crc16-xmodem"},
    [FAMILY_32] = {"crc32", "crc32c"},
    [FAMILY_64] = {"crc64-nvme", "crc64-xz"},
    [FAMILY_DECIMAL] = {"crc32-cksum", "crc32"},
};

static enum family family_of(const struct value *value)
{
    if (value->notation == NOTATION_DECIMAL)
        return FAMILY_DECIMAL;
    if (value->width == 16)
        return FAMILY_16;
    return value->width == 32 ? FAMILY_32 : FAMILY_64;
}

static struct candidates *candidates_for(struct verifier *verifier, const struct value *value)
{
    const char *const *names = usual_algorithms[family_of(value)];
    struct candidates *candidates = &verifier->families[family_of(value)];
    if (candidates->engines.count == 0)
        candidates->engines = engines_for(verifier->run->options, crc_model_find(names[0]),
                                          names[1] ? crc_model_find(names[1]) : NULL);
    return candidates;
}

struct engines verify_engines(struct verifier *verifier, const struct expected_crc *claim)
{
    return claim->model ? engines_for(verifier->run->options, claim->model, NULL)
                        : candidates_for(verifier, &claim->value)->engines;
}

struct value verify_found(const struct value *claimed, const struct job *job,
                          const struct result *result, size_t engine)
{
    struct value found = *claimed;
    found.width = job->engines.each[engine]->model.width;
    found.parts = claimed->parts > 0 ? result->parts : 0;
    found.crc = found.parts > 0 ? result->composites[engine] : result->values[engine];
    found.size = claimed->has_size ? result->size : 0;
    if (claimed->notation == NOTATION_DECIMAL)
        found.crc = value_as_cksum(job->engines.each[engine], found.crc, result->size);
    return found;
}

static bool agrees(const struct value *claimed, const struct job *job, const struct result *result,
                   size_t engine)
{
    const struct value found = verify_found(claimed, job, result, engine);
    return found.crc == claimed->crc && found.parts == claimed->parts &&
           found.size == claimed->size;
}

static void settle(const struct verifier *verifier, struct candidates *candidates,
                   const struct crc_engine *engine, const char *name)
{
    *candidates = (struct candidates){{{engine}, 1}, .settled = true};
    const bool silent = verifier->run->options->given & (ONLY(QUIET) | ONLY(STATUS));
    if (!silent && strcmp(engine->model.name, "crc32") != 0)
        message("%s: the algorithm is %s", quoted(verifier->title ? verifier->title : name),
                engine->model.name);
}

/* A job that was queued before the settlement still has the loser's value, which must not count. */
static bool matches(struct verifier *verifier, const struct expected_crc *claim,
                    const struct job *job, const struct result *result)
{
    if (claim->model)
        return agrees(&claim->value, job, result, 0);
    struct candidates *candidates = candidates_for(verifier, &claim->value);
    const struct crc_engine *agreeing = NULL;
    size_t count = 0;
    for (size_t i = 0; i < job->engines.count; i++) {
        const bool lost =
            candidates->settled && job->engines.each[i] != candidates->engines.each[0];
        if (!lost && agrees(&claim->value, job, result, i)) {
            agreeing = job->engines.each[i];
            count++;
        }
    }
    if (count == 1 && !candidates->settled)
        settle(verifier, candidates, agreeing, job->name);
    return count > 0;
}

bool verify(struct verifier *verifier, const struct expected_crc *claim, const struct job *job,
            const struct result *result)
{
    const struct options *options = verifier->run->options;
    const char *name = job_path(job, result) + job->search.base_size;
    if (result->error == ENOENT && given(options, OPTION_IGNORE_MISSING))
        return false;
    if (result->error) {
        verifier->unreadable++;
        run_fail_job(verifier->run, job_path(job, result), result->error);
        print_verdict(options, name, "FAILED open or read", NULL);
        return false;
    }
    if (matches(verifier, claim, job, result)) {
        verifier->matched++;
        if (!given(options, OPTION_QUIET))
            print_verdict(options, name, "OK", NULL);
        return false;
    }
    verifier->mismatched++;
    print_verdict(options, name, "FAILED", NULL);
    if (claim->value.parts > 0 && options->reading.part_size == 0 && !given(options, OPTION_STATUS))
        message("%s: its value is a composite of parts, which needs --part-size", quoted(name));
    return true;
}

void print_verdict(const struct options *options, const char *name, const char *verdict,
                   const char *other_name)
{
    if (given(options, OPTION_STATUS))
        return;
    const struct span first = span_of(name);
    const struct span second = span_of(other_name ? other_name : "");
    const bool has_line_end = strpbrk(first.data, "\n\r") || strpbrk(second.data, "\n\r");
    const enum escaping escaping =
        output_escaping(has_line_end ? ESCAPE_LINE_ENDS : ESCAPE_NOTHING);

    struct buffer *out = output_begin();
    if (escape_changes(first, escaping) || escape_changes(second, escaping))
        buffer_add_char(out, '\\');
    escape_add(out, first, escaping);
    buffer_add_string(out, ": ");
    buffer_add_string(out, verdict);
    escape_add(out, second, escaping);
    buffer_add_char(out, '\n');
    output_end();
}

void warn_of(uint64_t count, const char *one, const char *many, const char *rest)
{
    if (count > 0)
        message("WARNING: %" PRIu64 " %s %s", count, count == 1 ? one : many, rest);
}

bool verify_conclude(const struct verifier *verifier)
{
    const struct options *options = verifier->run->options;
    const bool may_skip = given(options, OPTION_IGNORE_MISSING) || !verifier->title;
    const bool idle = may_skip && verifier->matched == 0;
    const bool failed = verifier->unreadable > 0 || verifier->mismatched > 0;
    if (!given(options, OPTION_STATUS)) {
        if (verifier->title)
            warn_of(verifier->unreadable, "listed file", "listed files", "could not be read");
        warn_of(verifier->mismatched, "computed checksum", "computed checksums", "did NOT match");
        if (idle && verifier->title)
            message("%s: no file was verified", quoted(verifier->title));
        else if (idle && !failed)
            message("no file was verified");
    }
    return !idle && !failed;
}
