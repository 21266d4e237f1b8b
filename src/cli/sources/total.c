/* Adds up the bytes that a run will read. */
#include "config.h"

#include "cli/sources/total.h"

#include "base/sizes.h"
#include "cli/sources/enumerate.h"
#include "verify/list_source.h"
#include "verify/selection.h"

#include <stdlib.h>
#include <unistd.h>

struct total {
    const struct settings *settings;
    const struct scope *scope;
    uint64_t stdin_start; /* the main thread moves the offset */
    struct list_source list;
    struct selection selection;
    uint64_t bytes;
    bool is_unknown;
};

void *total_prepare(const struct settings *settings, const struct scope *scope)
{
    static struct total total;
    const off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    total = (struct total){
        .settings = settings, .scope = scope, .stdin_start = start > 0 ? (uint64_t)start : 0};
    return &total;
}

static int find_status(const char *path, struct stat *status)
{
    return path_is_stdin(path) ? fstat(STDIN_FILENO, status) : path_stat(AT_FDCWD, path, status, 0);
}

/*
 * Opens a file that can be read beside the run, with a position of its own. False for any other,
 * and then the total is unknown, unless the run will fail on that file too.
 */
static bool open_seekable(struct total *total, const struct source *source, struct input *input)
{
    static const struct read_config whole;
    struct stat status;
    if (find_status(source->name, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    const bool is_stdin = source_is_stdin(source);
    if (!S_ISREG(status.st_mode) && (is_stdin || !S_ISBLK(status.st_mode))) {
        total->is_unknown = true;
        return false;
    }
    if (input_open(input, &whole, source) != 0) {
        input_close(input);
        total->is_unknown = true;
        return false;
    }
    *input = input_again(input, is_stdin ? total->stdin_start : 0);
    return true;
}

/* Returns whether the file exists. */
static bool add_file(struct total *total, const char *path)
{
    struct stat status;
    if (find_status(path, &status) != 0)
        return false;
    uint64_t size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    const struct source source = {.name = path};
    struct input device;
    if (!S_ISREG(status.st_mode) && open_seekable(total, &source, &device)) {
        size = device.size;
        input_close(&device);
    }
    const struct range *range =
        total->settings->hex_lines ? &(struct range){0} : &total->settings->read.range;
    size -= smaller(size, path_is_stdin(path) ? total->stdin_start : 0);
    if (!total->settings->tee)
        size = range->has_length ? smaller(size, range->length)
                                 : size - smaller(size, range->offset + range->tail);
    total->bytes += size;
    return true;
}

static bool add_entry(void *context, const char *path, const char *name)
{
    struct total *total = context;
    if (!selection_has(&total->selection, path, name))
        return true;
    char *found = NULL;
    const bool any_case = true; /* a total that is too large does no harm */
    if (!add_file(total, path) &&
        name_match(&total->list.base.matcher, path, 0, any_case, &found) == 0)
        add_file(total, found);
    free(found);
    return !total->is_unknown;
}

static void add_list(struct total *total, const struct source *source)
{
    struct input input;
    if (open_seekable(total, source, &input)) {
        list_source_init(&total->list, source, &input, settings_list_options(total->settings));
        total->is_unknown |=
            list_survey(&total->list) != 0 || list_scan_paths(&total->list, add_entry, total) != 0;
        list_source_free(&total->list);
        input_close(&input);
    }
}

static void add_source(void *context, const struct source *source)
{
    struct total *total = context;
    if (total->is_unknown || source->origin == ORIGIN_LITERAL)
        return;
    if (total->settings->mode == MODE_CHECK)
        add_list(total, source);
    else
        add_file(total, source->name);
}

/* The run itself reports these. */
static void ignore_problem(void *context, const char *name, struct problem problem)
{
    (void)context, (void)name, (void)problem;
}

static void add_planned(struct total *total, struct enumeration enumeration)
{
    const struct roots *roots = &total->scope->roots;
    for (const struct root *root = roots->each; root < roots->each + roots->count; root++) {
        const struct walk_config walk = scope_walk_config(total->scope, root);
        enumeration.walk = &walk;
        if (role_of(root)->is_in_run && !root->error)
            enumerate_source(&enumeration, &(struct source){.name = root->path});
    }
}

uint64_t total_count(void *context)
{
    struct total *total = context;
    struct enumeration enumeration = {
        .settings = total->settings,
        .walk = total->settings->recursive ? &total->settings->walk : NULL,
        .take = add_source,
        .context = total,
        .fail = ignore_problem,
    };
    if (total->scope) {
        add_planned(total, enumeration);
        return total->is_unknown ? 0 : total->bytes;
    }
    total->is_unknown = selection_start(&total->selection, &total->settings->verify) != 0;
    enumerate_operands(&enumeration);
    const struct source names = {.name = total->settings->names_from};
    struct input input;
    if (names.name && open_seekable(total, &names, &input)) {
        enumerate_names(&enumeration, &input, names.name);
        input_close(&input);
    }
    selection_free(&total->selection);
    return total->is_unknown ? 0 : total->bytes;
}
