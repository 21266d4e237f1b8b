/* The default mode: a line for each input. */
#include "config.h"

#include "cli/engines.h"
#include "cli/modes.h"
#include "cli/output.h"
#include "cli/quote.h"
#include "io/job.h"
#include "list/format.h"

bool run_sum(const struct options *options)
{
    const struct format format = {
        .layout = given(options, OPTION_TAG) ? FORMAT_TAGGED : FORMAT_DIGEST_FIRST,
        .model = options->model,
        .binary_mark = given(options, OPTION_BINARY),
        .escaping = given(options, OPTION_ZERO) ? ESCAPE_NOTHING : ESCAPE_LINE_ENDS,
        .line_end = given(options, OPTION_ZERO) ? '\0' : '\n',
    };
    bool ok = true;
    for (size_t i = 0; i < options->operand_count; i++) {
        const struct job job = {options->operands[i], engine_for(options, options->model)};
        struct result result;
        output_flush();
        job_run(&job, &result);
        if (result.error) {
            message("%s: %s", quoted(job.name), strerror(result.error));
            ok = false;
        } else {
            format_line(output_begin(), &format, result.value, job.name);
            output_end();
        }
    }
    return ok;
}
