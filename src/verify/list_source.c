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
    table_free(&source->path_hashes);
}

bool list_is_bound(const struct list_source *source)
{
    const bool is_overruled =
        source->options.names_start_here && !source->was_walked && source->layout != LAYOUT_SFV;
    return source->records_directory && source->base.is_named_file && !is_overruled;
}

/* Other programs read an SFV too, so its names start from its own directory, whatever it records.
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

static struct list_result read_input(struct list_source *source, struct input *input,
                                     list_line_fn *take, void *context)
{
    struct reading reading = {.status = TEXT_OK};
    reader_start(&reading.reader, context_of(source), source->layout, take, context);
    const int error = stream_read_small(input, stage_of(feed_reader, &reading));
    struct problem problem = {.error = error == ERROR_STOPPED ? 0 : error};
    if (reading.status != TEXT_OK)
        problem = (struct problem){.text = text_status_text(reading.status),
                                   .line = reading.reader.text.count + 1};
    return (struct list_result){.problem = problem, .summary = reader_finish(&reading.reader)};
}

struct list_result list_read(struct list_source *source, list_line_fn *take, void *context)
{
    return read_input(source, source->input, take, context);
}

struct survey {
    struct list_source *source;
    struct text text;
    struct classifier classifier;
    struct vote vote;
    struct buffer note_value;
};

/* The directory is sought at once, since the vote asks which files exist. */
static void take_note(struct list_source *source, struct note note)
{
    const bool is_first = !source->record.directory && !source->record.has_two_directories;
    if (note.kind == NOTE_DIRECTORY && is_first && source->base.is_named_file)
        source->directory_error = list_base_find_recorded(&source->base, note.value);
    record_take_note(&source->record, note);
    source->records_directory = source->record.directory;
}

/* Once the layout is known, only the notes are wanted, which a search finds ten times as fast. */
static void survey_many(void *context, struct span lines)
{
    struct survey *survey = context;
    const char line_end = survey->text.records.end;
    for (const char *at; (at = memmem(lines.data, lines.size, NOTE_START, strlen(NOTE_START)));) {
        const char *end = memchr(at, line_end, lines.size - (size_t)(at - lines.data));
        while (at > lines.data && at[-1] != line_end)
            at--;
        text_give_line(&survey->text, span_at(at, (size_t)(end - at)), LINE_TERMINATED);
        lines = span_after(lines, (size_t)(end + 1 - lines.data));
    }
}

static void survey_line(void *context, struct text_line line)
{
    struct survey *survey = context;
    struct note note;
    if (is_comment_mark(*line.text) && note_read(line.text + 1, &note, &survey->note_value))
        take_note(survey->source, note);
    if (survey->classifier.layout == LAYOUT_UNDECIDED)
        vote_add(&survey->vote, line);
    else
        survey->text.take_many = survey_many;
}

static int feed_text(void *text, struct span block)
{
    return text_feed(text, block) == TEXT_OK ? 0 : ERROR_STOPPED;
}

/* A fault in the text is left to the reading, which meets it again. */
int list_survey(struct list_source *source)
{
    if (!S_ISREG(source->input->status.st_mode))
        return 0;
    struct survey survey = {
        .source = source,
        .text = text_start(survey_line, &survey, source->options.ends_in_nul),
    };
    classifier_start(&survey.classifier, context_of(source), LAYOUT_UNDECIDED);
    vote_start(&survey.vote, &survey.classifier);
    struct input again = input_again(source->input, source->input->start);
    const int error = stream_read_small(&again, stage_of(feed_text, &survey.text));
    vote_close(&survey.vote);
    source->layout = survey.classifier.layout;
    text_free(&survey.text);
    classifier_free(&survey.classifier);
    buffer_free(&survey.note_value);
    return error == ERROR_STOPPED ? 0 : error;
}

struct path_scan {
    struct list_source *source;
    list_path_fn *take;
    void *context;
    struct buffer path;
};

static bool take_path(void *context, const struct list_line *line)
{
    struct path_scan *scan = context;
    if (line->kind != LINE_ENTRY)
        return true;
    list_base_path(line->entry.name, list_rules_for(scan->source, line->layout, &line->entry),
                   &scan->path);
    return scan->take(scan->context, buffer_string(&scan->path), line->entry.name);
}

int list_scan_paths(struct list_source *source, list_path_fn *take, void *context)
{
    struct path_scan scan = {.source = source, .take = take, .context = context};
    struct input again = input_again(source->input, source->input->start);
    const struct list_result result = read_input(source, &again, take_path, &scan);
    buffer_free(&scan.path);
    return result.problem.error;
}

static bool add_path_hash(void *hashes, const char *path, const char *name)
{
    (void)name;
    const uint64_t hash = table_hash(path, strlen(path));
    table_add(hashes, &hash, sizeof hash, 0);
    return true;
}

static bool is_unlisted_file(struct list_source *source, struct span name, struct name_rules rules)
{
    struct buffer text = {0};
    struct buffer path = {0};
    list_base_path(buffer_set(&text, name), rules, &path);
    const uint64_t hash = table_hash(path.data, path.size);
    const bool exists = list_base_has(&source->base, text.data, rules);
    buffer_free(&text);
    buffer_free(&path);
    if (exists && source->path_hashes.count == 0 && S_ISREG(source->input->status.st_mode))
        list_scan_paths(source, add_path_hash, &source->path_hashes);
    return exists && !table_find(&source->path_hashes, &hash, sizeof hash);
}

bool list_name_has_column(struct list_source *source, const char *name, struct name_rules rules)
{
    const char *first = name + strspn(name, BLANKS);
    const char *second = first + strcspn(first, BLANKS);
    second += strspn(second, BLANKS);
    if (!*second || list_base_has(&source->base, name, rules))
        return false;
    const char *end =
        first + strcspn(first, BLANKS); /* it moves to that of the last word but one */
    for (const char *word = second; *word;) {
        const char *word_end = word + strcspn(word, BLANKS);
        word = word_end + strspn(word_end, BLANKS);
        end = *word ? word_end : end;
    }
    return is_unlisted_file(source, span_of(second), rules) ||
           is_unlisted_file(source, span_at(first, (size_t)(end - first)), rules);
}
