/* Reads a list from an input. */
#include "config.h"

#include "verify/list_source.h"

#include "read/stream.h"

void list_source_init(struct list_source *source, const struct source *list, struct input *input,
                      struct list_options options)
{
    *source = (struct list_source){
        .input = input,
        .options = options,
        .was_walked = list->origin != ORIGIN_NAMED,
    };
    const bool is_stream = input->status.st_mode != 0 && !S_ISREG(input->status.st_mode);
    list_base_start(&source->base, list->name, is_stream);
}

struct name_rules list_rules_for(const struct list_source *source, enum layout layout,
                                 const struct entry *entry)
{
    const bool is_sfv = layout == LAYOUT_SFV;
    return (struct name_rules){
        .beside_list = is_sfv || source->was_walked || (entry && entry->lacks_name),
        .any_case = is_sfv,
    };
}

static bool exists(void *context, const char *name, enum layout layout)
{
    struct list_source *source = context;
    return list_base_has(&source->base, name, list_rules_for(source, layout, NULL));
}

static int feed(void *context, struct span block)
{
    struct list_pass *pass = context;
    const enum text_status status = reader_feed(&pass->reader, block);
    const bool has_answer = !pass->take && pass->reader.layout != LAYOUT_UNDECIDED;
    return status != TEXT_OK || pass->is_stopped || has_answer ? ERROR_STOPPED : 0;
}

static struct problem read_input(struct list_source *source, struct input *input,
                                 struct list_pass *pass)
{
    const struct listener listener = {
        .line = pass->take,
        .context = pass->context,
        .exists = exists,
        .exists_context = source,
    };
    reader_start(&pass->reader, listener, source->base.list_name, source->options);
    pass->reader.layout = pass->layout;
    const int error = stream_read_list(input, stage_of(feed, pass));
    if (pass->reader.status != TEXT_OK)
        return (struct problem){.text = text_status_text(pass->reader.status),
                                .line = pass->reader.text.count + 1};
    return (struct problem){.error = error == ERROR_STOPPED ? 0 : error};
}

struct problem list_read(struct list_source *source, struct list_pass *pass)
{
    return read_input(source, source->input, pass);
}

static int scan(struct list_source *source, struct list_pass *pass)
{
    struct input again = input_from_start(source->input);
    const struct problem problem = read_input(source, &again, pass);
    reader_free(&pass->reader);
    return pass->reader.status == TEXT_NO_MEMORY ? ENOMEM : problem.error;
}

enum layout list_scan_layout(struct list_source *source)
{
    struct list_pass pass = {.layout = LAYOUT_UNDECIDED};
    if (!S_ISREG(source->input->status.st_mode))
        return LAYOUT_UNDECIDED;
    scan(source, &pass);
    return pass.reader.layout;
}

struct path_scan {
    struct list_source *source;
    struct list_pass pass;
    bool (*take)(void *context, const char *path);
    void *context;
    struct buffer path;
};

static void take_path(void *context, const struct list_line *line)
{
    struct path_scan *paths = context;
    if (line->kind != LINE_ENTRY || paths->pass.is_stopped)
        return;
    list_base_path(&paths->source->base, line->entry.name,
                   list_rules_for(paths->source, paths->pass.reader.layout, &line->entry),
                   &paths->path);
    paths->pass.is_stopped =
        !buffer_string(&paths->path) || !paths->take(paths->context, paths->path.data);
}

int list_scan_paths(struct list_source *source, bool (*take)(void *context, const char *path),
                    void *context)
{
    struct path_scan paths = {
        .source = source,
        .pass = {.take = take_path, .context = &paths, .layout = list_scan_layout(source)},
        .take = take,
        .context = context,
    };
    int error = scan(source, &paths.pass);
    if (paths.path.failed)
        error = ENOMEM;
    buffer_free(&paths.path);
    return error;
}
