/* Parses the command line, runs the mode that it asks for, and exits with its status. */
#include "config.h"

#include "cli/modes/modes.h"
#include "cli/options/options.h"
#include "cli/output/hints.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "os/descriptor.h"

#include <stdlib.h>
#include <unistd.h>

static void (*const modes[])(struct run *run) = {
    [MODE_SUM] = run_sum,
    [MODE_LINES] = run_lines,
    [MODE_CHECK] = run_check,
    [MODE_CHECK_EMBEDDED] = run_check_embedded,
    [MODE_EXPECT] = run_expect,
    [MODE_IDENTIFY] = run_identify,
    [MODE_UPDATE] = run_update,
    [MODE_LIST_ALGORITHMS] = run_list_algorithms,
    [MODE_LIST_KERNELS] = run_list_kernels,
    [MODE_BENCHMARK] = run_benchmark,
    [MODE_HELP] = run_help,
    [MODE_VERSION] = run_version,
};

/* An exclude that starts with "./" is to match from there below an absolute operand too. */
static bool change_directory(struct settings *settings)
{
    const struct string_list *directories = &settings->directories;
    settings->shell_directory = directories->count > 0 ? path_resolve(".") : NULL;
    for (size_t i = 0; i < directories->count; i++) {
        if (chdir(directories->each[i]) != 0) {
            const char *cause = strerror(errno);
            message("cannot change to the directory %s: %s", always_quoted(directories->each[i]),
                    cause);
            return false;
        }
    }
    static struct table starts;
    char *here = settings->walk.excludes.globs.count > 0 ? path_resolve(".") : NULL;
    if (here)
        exclude_add_start(&starts, here);
    free(here);
    settings->walk.excludes.starts = &starts;
    return true;
}

int main(int argc, char **argv)
{
    descriptor_guard_standard();
    output_catch_lack_of_memory();
    static struct settings settings;
    static struct buffer messages;
    if (!options_parse(&settings, argc, argv, &messages)) {
        message("%s", buffer_string(&messages));
        output_exit(EXIT_FAILURE);
    }
    output_start(&settings);
    for (size_t at = 0, size = 0; at < messages.size; at += size + 1) {
        size = strcspn(buffer_string(&messages) + at, "\n");
        warning("%.*s", (int)size, messages.data + at);
    }
    if (!change_directory(&settings))
        output_exit(EXIT_FAILURE);
    hint_unmatchable_excludes(&settings);

    static struct run run;
    run_start(&run, &settings);
    modes[settings.mode](&run);
    output_exit(run_finish(&run));
}
