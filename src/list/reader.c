/* Decides a list's layout by a vote of its first lines, and classifies each line. */
#include "config.h"

#include "list/reader.h"

#include "os/path.h"

#include <stdlib.h>

static bool exists(const struct reader *reader, const struct entry *entry, enum layout layout)
{
    return reader->listener.exists(reader->listener.exists_context, entry->name, layout);
}

static bool fits(struct reader *reader, enum layout layout, const char *text, struct entry *entry)
{
    return layout != LAYOUT_UNDECIDED && parse_line(&reader->parser, layout, text, entry) &&
           (!entry->may_be_prose || exists(reader, entry, layout));
}

static bool is_hash_line(const char *text)
{
    return *text == '#';
}

static bool is_semicolon_line(const char *text)
{
    return text[strspn(text, BLANKS)] == ';';
}

static bool is_comment(const char *text)
{
    return is_hash_line(text) || is_semicolon_line(text);
}

/* In an SFV a name may start with '#'. */
static bool is_entry(struct reader *reader, const char *text, struct entry *entry)
{
    return !is_semicolon_line(text) && (!is_hash_line(text) || reader->layout == LAYOUT_SFV) &&
           (fits(reader, LAYOUT_TAGGED, text, entry) || fits(reader, reader->layout, text, entry));
}

static bool is_entry_of_any_layout(struct reader *reader, const char *text)
{
    struct entry entry;
    if (is_entry(reader, text, &entry))
        return true;
    if (is_comment(text))
        return false;
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
        if (fits(reader, layout, text, &entry) &&
            (entry.is_distinctive || exists(reader, &entry, layout)))
            return true;
    return false;
}

/* Whether a line that is no entry holds one: in another layout, or after another kind of end. */
static bool hides_entry(struct reader *reader, const char *text)
{
    for (size_t size = 0; *text; text += size + (text[size] != '\0')) {
        size = strcspn(text, "\r\n");
        const char *part = buffer_set(&reader->scratch, span_at(text, size));
        if (part && is_entry_of_any_layout(reader, part))
            return true;
    }
    return false;
}

static bool is_lone_value(struct reader *reader, struct text_line line, struct entry *entry)
{
    *entry = (struct entry){.lacks_name = true};
    if (reader->own_file.size == 0 || reader->layout != LAYOUT_UNDECIDED || reader->had_entry ||
        !parse_lone_value(&reader->parser, line.text, &entry->expected))
        return false;
    entry->name = buffer_set(&reader->scratch, reader->own_file);
    return entry->name;
}

static bool take_header(struct reader *reader, const char *text)
{
    if ((*text != '#' && *text != ';') ||
        !header_read(text + 1, &reader->format, &reader->header_model))
        return false;
    reader->parser.model = reader->chosen_model ? reader->chosen_model : reader->header_model;
    return true;
}

static void count_unclaimed_stamp(struct reader *reader)
{
    if (reader->unclaimed_stamp_line > 0 && reader->stray_stamps.count++ == 0)
        reader->stray_stamps.first_line = reader->unclaimed_stamp_line;
    reader->unclaimed_stamp_line = 0;
}

/* False unless the line is a stamp or a header. */
static bool take_own_comment(struct reader *reader, struct text_line line)
{
    if ((*line.text != '#' && *line.text != ';') || strpbrk(line.text, "\r\n"))
        return false;
    if (stamp_read(line.text + 1, &reader->last_stamp)) {
        count_unclaimed_stamp(reader);
        reader->unclaimed_stamp_line = line.number;
    } else if (!take_header(reader, line.text)) {
        return false;
    }
    reader->is_stamped = true;
    return true;
}

static enum line_kind classify(struct reader *reader, struct text_line line, struct entry *entry)
{
    if (take_own_comment(reader, line))
        return LINE_OWN_COMMENT;
    if (!line.is_damaged && is_entry(reader, line.text, entry)) {
        const bool was_cut = entry->lacks_name && line.is_unterminated && reader->had_named_entry;
        return was_cut ? LINE_HIDDEN_ENTRY : LINE_ENTRY;
    }
    if (reader->is_at_end && is_lone_value(reader, line, entry))
        return LINE_ENTRY;
    if (hides_entry(reader, line.text))
        return LINE_HIDDEN_ENTRY;
    return is_comment(line.text) && !line.is_damaged ? LINE_COMMENT : LINE_MALFORMED;
}

static void interpret(struct reader *reader, struct text_line text)
{
    if (!reader->listener.line) {
        take_header(reader, text.text);
        return;
    }
    struct list_line line = {.number = text.number, .text = text.text};
    line.kind = classify(reader, text, &line.entry);
    if (line.kind == LINE_ENTRY) {
        if (stamp_fits_entry(&reader->last_stamp, text.text)) {
            line.stamp = reader->last_stamp.stamp;
            reader->unclaimed_stamp_line = 0;
        }
        reader->had_entry = true;
        reader->had_named_entry |= !line.entry.lacks_name;
    } else if (line_is_malformed(line.kind) && !reader->foreign) {
        reader->foreign = parse_foreign(&reader->parser, text.text);
    } else if (is_hash_line(text.text) && reader->layout == LAYOUT_UNDECIDED &&
               !reader->first_hash_comment && fits(reader, LAYOUT_SFV, text.text, &line.entry)) {
        reader->first_hash_comment = text.number;
    }
    reader->listener.line(reader->listener.context, &line);
}

/* Passes the held lines on. The layout may still be undecided. */
static void decide(struct reader *reader, enum layout layout)
{
    reader->layout = layout;
    /* An earlier '#' line turns out to be an entry, but it was passed on as a comment. */
    if (layout == LAYOUT_SFV && reader->first_hash_comment > 0) {
        const struct list_line line = {
            .number = reader->first_hash_comment, .kind = LINE_HIDDEN_ENTRY, .text = ""};
        reader->listener.line(reader->listener.context, &line);
    }
    for (size_t i = 0; i < reader->held_count; i++) {
        interpret(reader, reader->held[i].line);
        free(reader->held[i].copy);
    }
    reader->held_count = 0;
}

/* A comment, or another digest's line, may end in eight hex digits by chance. */
static void vote(struct reader *reader, struct text_line line)
{
    struct entry entry;
    if (line.is_damaged || is_semicolon_line(line.text) ||
        fits(reader, LAYOUT_TAGGED, line.text, &entry))
        return;
    const bool needs_file = reader->preferred != LAYOUT_SFV &&
                            (is_hash_line(line.text) || parse_foreign(&reader->parser, line.text));
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++) {
        if (!fits(reader, layout, line.text, &entry))
            continue;
        const bool existing = exists(reader, &entry, layout);
        reader->votes[layout].fitting += existing || !needs_file;
        reader->votes[layout].existing += existing;
    }
}

static bool has_more(struct votes a, struct votes b)
{
    return a.fitting != b.fitting ? a.fitting > b.fitting : a.existing > b.existing;
}

/* Undecided if no untagged line has fitted any layout. */
static enum layout leader(const struct reader *reader)
{
    enum layout best = reader->preferred;
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
        if (has_more(reader->votes[layout], reader->votes[best]))
            best = layout;
    return reader->votes[best].fitting > 0 ? best : LAYOUT_UNDECIDED;
}

/* Whether the held lines can be passed on, after this one. */
static bool is_clear(struct reader *reader, enum layout best, struct text_line line)
{
    struct entry entry;
    if (best == LAYOUT_UNDECIDED)
        return !is_comment(line.text) && !is_lone_value(reader, line, &entry);
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
        if (layout != best && !has_more(reader->votes[best], reader->votes[layout]))
            return false;
    return reader->votes[best].existing > 0;
}

static void take_line(void *context, struct text_line line)
{
    struct reader *reader = context;
    if (reader->layout != LAYOUT_UNDECIDED ||
        (reader->held_count == 0 && is_semicolon_line(line.text))) {
        interpret(reader, line);
        return;
    }
    take_header(reader, line.text); /* the votes need its algorithm */
    char *copy = strdup(line.text);
    reader->lacked_memory |= !copy;
    line.text = copy ? copy : "";
    reader->held[reader->held_count++] = (struct held_line){.line = line, .copy = copy};

    vote(reader, line);
    const enum layout best = leader(reader);
    if (is_clear(reader, best, line) || reader->held_count == READER_MOST_HELD)
        decide(reader, best);
}

void reader_start(struct reader *reader, struct listener listener, const char *list_name,
                  struct list_options options)
{
    *reader = (struct reader){
        .listener = listener,
        .layout = LAYOUT_UNDECIDED,
        .text = text_start(take_line, reader, options.ends_in_nul),
        .chosen_model = options.model,
        .parser = {.model = options.model, .little_endian = options.little_endian},
    };
    const char *name = list_name + path_directory_size(list_name);
    if (layout_of_extension(name, &reader->preferred) && reader->preferred == LAYOUT_DIGEST_FIRST)
        reader->own_file = span_at(name, (size_t)(strrchr(name, '.') - name));
}

enum text_status reader_feed(struct reader *reader, struct span block)
{
    reader->is_binary |= !reader->had_block && decoder_is_binary(block);
    reader->had_block = true;
    const enum text_status status = text_feed(&reader->text, block);
    reader->is_at_end = block.size == 0;
    if (reader->held_count > 0 && (reader->is_at_end || status != TEXT_OK))
        decide(reader, leader(reader));
    if (reader->is_at_end)
        count_unclaimed_stamp(reader);
    const bool lacked_memory =
        reader->lacked_memory || reader->parser.name.failed || reader->scratch.failed;
    reader->status = lacked_memory ? TEXT_NO_MEMORY : status;
    return reader->status;
}

void reader_free(struct reader *reader)
{
    for (size_t i = 0; i < reader->held_count; i++)
        free(reader->held[i].copy);
    text_free(&reader->text);
    parser_free(&reader->parser);
    buffer_free(&reader->scratch);
}
