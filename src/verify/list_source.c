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
        .layout = LAYOUT_UNDECIDED,
    };
    list_base_start(&source->base, list->name, input_is_stream(input));
}

void list_source_free(struct list_source *source)
{
    list_base_free(&source->base);
    record_free(&source->record);
    spellings_free(&source->spellings);
}

bool list_is_bound(const struct list_source *source)
{
    const bool is_overruled =
        source->options.names_start_here && !source->was_walked && source->layout != LAYOUT_SFV;
    return source->records_directory && source->base.is_named_file && !is_overruled;
}

/*
 * Other programs read an SFV too, so its names start from its own directory, whatever it records.
 */
struct name_rules list_rules_for(const struct list_source *source, enum layout layout,
                                 const struct entry *entry)
{
    struct name_rules rules = {.any_case = layout == LAYOUT_SFV};
    if (layout != LAYOUT_SFV && list_is_bound(source))
        rules.directory = buffer_span(&source->base.way);
    else if (layout == LAYOUT_SFV || source->was_walked || (entry && entry->lacks_name))
        rules.directory = source->base.own_directory;
    return rules;
}

static bool exists(void *context, const char *name, enum layout layout)
{
    struct list_source *source = context;
    return list_base_has(&source->base, name, list_rules_for(source, layout, NULL));
}

static struct list_context context_of(struct list_source *source)
{
    return (struct list_context){
        .name = source->base.list_name,
        .options = source->options,
        .was_walked = source->was_walked,
        .is_plain = source->is_plain,
        .radix = source->radix,
        .exists = exists,
        .exists_context = source,
    };
}

struct reading {
    struct reader reader;
    enum text_status status;
};

static int feed_reader(void *context, struct span block)
{
    struct reading *reading = context;
    reading->status = reader_feed(&reading->reader, block);
    return reading->status != TEXT_OK || reading->reader.is_stopped ? ERROR_STOPPED : 0;
}

enum scan {
    SCAN_ON,    /* from the input's position, which moves */
    SCAN_AGAIN, /* from its start, and it stays as it is */
    SCAN_NOTES, /* the same, for only the layout and the notes */
};

static struct list_result scan(struct list_source *source, enum scan kind, list_line_fn *take,
                               void *context)
{
    struct reading reading = {.status = TEXT_OK};
    reader_start(&reading.reader, context_of(source), source->layout, take, context);
    if (kind == SCAN_NOTES)
        reader_skim(&reading.reader);
    struct input again = input_again(source->input, source->input->start);
    const int error = stream_read_small(kind == SCAN_ON ? source->input : &again,
                                        stage_of(feed_reader, &reading));
    struct problem problem = {.error = error == ERROR_STOPPED ? 0 : error};
    if (reading.status != TEXT_OK)
        problem = (struct problem){.text = text_status_text(reading.status),
                                   .line = reading.reader.text.count + 1};
    if (reading.reader.summary.is_binary)
        problem.text =
            reading.reader.summary.container ? "it is no list" : "it is not text, so it is no list";
    return (struct list_result){.problem = problem, .summary = reader_finish(&reading.reader)};
}

struct list_result list_read(struct list_source *source, list_line_fn *take, void *context)
{
    return scan(source, SCAN_ON, take, context);
}

void list_take_header_or_note(struct list_source *source, const struct list_line *line)
{
    if (line->kind == LINE_NOTE)
        record_take_note(&source->record, line->note);
    else if (line->header.format > source->format)
        source->format = line->header.format;
}

/* The directory is sought at once, since the vote asks which files exist. */
static bool survey_line(void *context, const struct list_line *line)
{
    struct list_source *source = context;
    const bool is_first = !source->record.directory && !source->record.has_two_directories;
    list_take_header_or_note(source, line);
    if (is_first && source->record.directory && source->base.is_named_file)
        source->directory_error = list_base_find_recorded(&source->base, source->record.directory);
    source->records_directory = source->record.directory;
    return true;
}

/* A fault in the text is left to the reading, which meets it again. */
int list_survey(struct list_source *source)
{
    if (!list_can_rescan(source))
        return 0;
    const struct list_result result = scan(source, SCAN_NOTES, survey_line, source);
    source->layout = result.summary.layout;
    source->radix = result.summary.radix;
    source->is_plain = result.summary.is_plain;
    return result.problem.error;
}

struct path_scan {
    struct list_source *source;
    list_path_fn *take;
    void *context;
    struct buffer path;
};

static bool take_path(void *context, const struct list_line *line)
{
    struct path_scan *paths = context;
    if (line->kind != LINE_ENTRY)
        return true;
    list_base_path(line->entry.name, list_rules_for(paths->source, line->layout, &line->entry),
                   &paths->path);
    return paths->take(paths->context, buffer_string(&paths->path), line->entry.name);
}

int list_scan_paths(struct list_source *source, list_path_fn *take, void *context)
{
    struct path_scan paths = {.source = source, .take = take, .context = context};
    const struct list_result result = scan(source, SCAN_AGAIN, take_path, &paths);
    buffer_free(&paths.path);
    return result.problem.error;
}

static bool add_exact_name(void *spellings, const char *path, const char *name)
{
    (void)name;
    spellings_add_exact(spellings, path);
    return true;
}

int list_gather_names(struct list_source *source)
{
    const bool must_scan = list_can_rescan(source) && source->spellings.count == 0;
    return must_scan ? list_scan_paths(source, add_exact_name, &source->spellings) : 0;
}

static bool is_unlisted_file(struct list_source *source, struct span name, struct name_rules rules)
{
    struct buffer text = {0};
    struct buffer path = {0};
    list_base_path(buffer_set(&text, name), rules, &path);
    const bool is_unlisted = list_base_has(&source->base, text.data, rules) &&
                             (list_gather_names(source) != 0 ||
                              !spellings_has_exact(&source->spellings, buffer_string(&path)));
    buffer_free(&text);
    buffer_free(&path);
    return is_unlisted;
}

static struct span without_last_word(struct span text)
{
    text = span_without_end_blanks(text);
    while (text.size > 0 && !strchr(BLANKS, text.data[text.size - 1]))
        text.size--;
    return span_without_end_blanks(text);
}

bool list_name_has_column(struct list_source *source, const char *name, struct name_rules rules)
{
    const char *first = name + strspn(name, BLANKS);
    const char *second = first + strcspn(first, BLANKS);
    second += strspn(second, BLANKS);
    if (!*second || list_base_has(&source->base, name, rules))
        return false;
    return is_unlisted_file(source, span_of(second), rules) ||
           is_unlisted_file(source, without_last_word(span_of(first)), rules);
}

struct span listed_base_name(struct span name)
{
    size_t start = name.size;
    while (start > 0 && !strchr("/\\", name.data[start - 1]))
        start--;
    return span_after(name, start);
}

const char *list_find_base_name(struct list_source *source, const char *name,
                                struct name_rules rules)
{
    const struct span base = listed_base_name(span_of(name));
    const bool is_a_part = base.data > name && base.size > 0;
    return is_a_part && is_unlisted_file(source, base, rules) ? base.data : NULL;
}
