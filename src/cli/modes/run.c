/* Starts and ends a run, and counts its verdicts. */
#include "config.h"

#include "cli/modes/run.h"

#include "cli/output/output.h"
#include "cli/output/progress.h"
#include "cli/output/quote.h"
#include "cli/output/report.h"
#include "cli/sources/total.h"
#include "read/method.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static bool reads_the_terminal(const struct settings *settings)
{
    if (settings->names_from)
        return path_is_stdin(settings->names_from) && isatty(STDIN_FILENO);
    for (size_t i = 0; i < settings->source_count; i++)
        if (source_is_stdin(&settings->sources[i]))
            return isatty(STDIN_FILENO);
    return false;
}

static bool shows_progress(const struct settings *settings)
{
    return settings->progress == PROGRESS_ALWAYS ||
           (settings->progress == PROGRESS_ON_TERMINAL && isatty(STDERR_FILENO) &&
            !reads_the_terminal(settings));
}

static void explain_cached(struct run *run, const char *name, enum cache_bypass bypass)
{
    static const char *const reasons[] = {
        [BYPASS_STREAM] = "It is a stream; name the file itself",
        [BYPASS_UNSUPPORTED] = "This system or build cannot prove that the disk was read; unmount "
                               "the disk and mount it again first",
        [BYPASS_NO_DEVICE] = "Its file system lives in memory, or has a cache of its own as FUSE, "
                             "9p and servers do; unmount any disk and mount it again first",
        [BYPASS_ZFS] = "ZFS has a cache of its own, which outlasts an unmount; run zpool export "
                       "and zpool import first",
        [BYPASS_IN_METADATA] = "It is so small that it is stored in metadata; unmount the disk and "
                               "mount it again first",
        [BYPASS_IN_USE] = "Part of it has stayed in the cache, as when a process has it mapped; "
                          "end that process, or mount the disk again",
        [BYPASS_NO_EVIDENCE] =
            "There is no evidence either way on an unfamiliar file system, or for another user's "
            "file; run as the file's owner, or mount the disk again first",
    };
    if (!reasons[bypass] || run->explained_bypasses >> bypass & 1)
        return;
    run->explained_bypasses |= 1U << bypass;
    message("%s: --no-cache: the system cannot bypass its cache here, so this input, and perhaps "
            "others, may come from memory. %s",
            quoted(name), reasons[bypass]);
}

void run_note_result(void *context, const struct job *job, const struct result *result)
{
    struct run *run = context;
    progress_count_file();
    run->bytes_read += result->sums.size;
    if (run->settings->debug && result->was_read && !result->error)
        message("%s: %s", quoted(job->source.name), method_name(result->method));
    /* An update says so itself, where it matters. */
    if (result->has_grown && !result->error && run->settings->mode != MODE_UPDATE)
        warning("%s: the file grew while it was read; if it was being overwritten, do not trust "
                "this CRC",
                quoted(job->source.name));
    if (!result->error)
        explain_cached(run, job->source.name, result->bypass);
}

static void show_kernel(const struct crc_engine *engine)
{
    message("%s: using the %s kernel%s%s", model_title(&engine->model), engine->kernel,
            engine->ring_taps > 0 ? ", with the matrix ring for long inputs" : "",
            engine->matrix_folding_below > 0 ? ", with matrix folding for packets" : "");
}

static int copy_to_output(void *context, struct span block)
{
    (void)context;
    output_copy(block);
    return 0;
}

void run_start_progress(struct run *run, const struct scope *scope)
{
    if (run->read.count_bytes)
        progress_start(total_count, total_prepare(run->settings, scope), run->settings->tee);
}

void run_start(struct run *run, const struct settings *settings)
{
    *run = (struct run){
        .settings = settings,
        .read = settings->read,
        .engines = {.kernel = settings->kernel,
                    .on_new_engine = settings->debug ? show_kernel : NULL},
    };
    if (shows_progress(settings))
        run->read.count_bytes = progress_count_bytes;
    if (settings->mode != MODE_UPDATE)
        run_start_progress(run, NULL);
    run->read.tee.write = settings->tee ? copy_to_output : NULL;
    struct stat output;
    if (fstat(STDOUT_FILENO, &output) == 0)
        run->read.output = file_id_of(&output);
    if (settings->recursive && fstat(STDERR_FILENO, &output) == 0)
        run->read.error_output = file_id_of(&output);
    const struct pipeline_hooks hooks = {
        .before_report = run_note_result,
        .context = run,
        .before_wait = output_flush,
    };
    run->pipeline = pipeline_create(&run->read, hooks);
}

void run_report_skipped_links(struct run *run)
{
    if (run->skipped_links > 0)
        remark("%" PRIu64 " symbolic %s skipped; -L follows links", run->skipped_links,
               run->skipped_links == 1 ? "link was" : "links were");
    run->skipped_links = 0;
}

int run_finish(struct run *run)
{
    pipeline_close(run->pipeline);
    engine_cache_free(&run->engines);
    run_report_skipped_links(run);
    const enum mode mode = run->settings->mode;
    const bool must_verify =
        mode == MODE_CHECK || mode == MODE_EXPECT || mode == MODE_CHECK_EMBEDDED;
    if (must_verify && mode != MODE_CHECK)
        report_mismatches(&run->counts);
    const int status = verdicts_exit_status(&run->counts, must_verify && !run->may_verify_nothing);
    if (status != EXIT_SUCCESS && verdicts_failures(&run->counts) == 0)
        warning("no file was verified");
    return status;
}

static void explain_kernel(const char *kernel, const struct crc_model *model)
{
    static struct buffer names;
    struct crc_kernel_report report;
    for (size_t i = 0; crc_kernel_describe(i, model, &report); i++) {
        if (strcmp(report.name, kernel) == 0) {
            message("kernel %s cannot be used for %s: %s", kernel, model_title(model),
                    report.reason);
            return;
        }
        buffer_printf(&names, ", %s", report.name);
    }
    message("unknown kernel %s; the choices are auto%s", always_quoted(kernel),
            buffer_string(&names));
}

void exit_without_engine(struct run *run)
{
    pipeline_await_turn(run->pipeline);
    explain_kernel(run->settings->kernel, run->engines.refused);
    output_exit(EXIT_FAILURE);
}

const struct engine_list *engines_or_exit(struct run *run, const struct engine_list *engines)
{
    if (!engines)
        exit_without_engine(run);
    return engines;
}

const struct engine_list *run_engines(struct run *run, const struct crc_model *model)
{
    return engines_or_exit(run, engine_cache_get(&run->engines, &model, 1));
}

struct format run_format(struct run *run)
{
    struct format format = run->settings->format;
    format.engine = run_engines(run, run->settings->model)->each[0];
    format.escaping = output_escaping(format.escaping);
    return format;
}

void run_verdict(void *context, const struct verdict *verdict)
{
    struct run *run = context;
    pipeline_await_turn(run->pipeline);
    run->counts.of[verdict->kind]++;
    report_verdict(run->settings, verdict);
}

void run_count_failure(struct run *run)
{
    pipeline_await_turn(run->pipeline);
    run->counts.of[VERDICT_ERROR]++;
}

void run_fail(struct run *run, const char *path, int error)
{
    run_verdict(run, &(struct verdict){.kind = VERDICT_ERROR, .path = path, .error = error});
}

void run_line_error(struct run *run, const char *name, uint64_t line, const char *format, ...)
{
    struct buffer text = {0};
    if (name && line > 0)
        buffer_printf(&text, "%s:%" PRIu64 ": ", quoted(name), line);
    else if (name)
        buffer_printf(&text, "%s: ", quoted(name));
    va_list values;
    va_start(values, format);
    buffer_vprintf(&text, format, values);
    va_end(values);
    run_count_failure(run);
    message("%s", buffer_string(&text));
    buffer_free(&text);
}
