#include "config.h"

#include "list/reader.h"

#include <stdlib.h>
#include <strings.h>

static bool exists(const struct reader *reader, const struct entry *entry, enum layout layout)
{
    return reader->listener.exists(reader->listener.context, entry->name, layout);
}

static bool fits(struct reader *reader, enum layout layout, const char *line, struct entry *entry)
{
    return line && layout != LAYOUT_UNDECIDED && parse_line(&reader->parser, layout, line, entry) &&
           (!entry->may_be_prose || exists(reader, entry, layout));
}

static bool is_hash_line(const char *line)
{
    return line && *line == '#';
}

static bool is_semicolon_line(const char *line)
{
    return line && line[strspn(line, BLANKS)] == ';';
}

static enum line_kind classify(struct reader *reader, const char *line, struct entry *entry)
{
    if (is_semicolon_line(line) || (is_hash_line(line) && reader->layout != LAYOUT_SFV))
        return LINE_COMMENT;
    return fits(reader, LAYOUT_TAGGED, line, entry) || fits(reader, reader->layout, line, entry)
               ? LINE_ENTRY
               : LINE_MALFORMED;
}

static void interpret(struct reader *reader, uint64_t number, const char *text)
{
    if (!reader->listener.line)
        return;
    struct list_line line = {number, .text = text};
    line.kind = classify(reader, text, &line.entry);
    if (is_hash_line(text) && reader->layout == LAYOUT_UNDECIDED && !reader->first_hash_comment)
        reader->first_hash_comment = number;
    if (line.kind == LINE_MALFORMED && text && !reader->foreign)
        reader->foreign = parse_foreign(&reader->parser, text);
    reader->listener.line(reader->listener.context, &line);
}

/* Passes the held lines on. The layout may still be undecided. */
static void decide(struct reader *reader, enum layout layout)
{
    reader->layout = layout;
    /* In an SFV that line was no comment, and it is too late to read it. */
    if (layout == LAYOUT_SFV && reader->first_hash_comment > 0)
        reader->listener.line(reader->listener.context,
                              &(struct list_line){reader->first_hash_comment, LINE_MALFORMED});
    for (size_t i = 0; i < reader->held_count; i++) {
        interpret(reader, reader->held[i].number, reader->held[i].text);
        free(reader->held[i].text);
    }
    reader->held_count = 0;
}

/* A comment, or another digest's line, may end in eight hex digits by chance. */
static void vote(struct reader *reader, const char *line)
{
    struct entry entry;
    if (!line || is_semicolon_line(line) || fits(reader, LAYOUT_TAGGED, line, &entry))
        return;
    const bool needs_file = reader->preferred != LAYOUT_SFV &&
                            (is_hash_line(line) || parse_foreign(&reader->parser, line));
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++) {
        if (!fits(reader, layout, line, &entry))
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

static bool is_clear(const struct reader *reader, enum layout best)
{
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
        if (layout != best && !has_more(reader->votes[best], reader->votes[layout]))
            return false;
    return reader->votes[best].existing > 0;
}

static void take_line(void *context, uint64_t number, const char *line)
{
    struct reader *reader = context;
    if (reader->layout != LAYOUT_UNDECIDED ||
        (reader->held_count == 0 && is_semicolon_line(line))) {
        interpret(reader, number, line);
        return;
    }
    char *copy = line ? strdup(line) : NULL;
    reader->lacked_memory |= line && !copy;
    reader->held[reader->held_count++] = (struct held_line){number, copy};

    vote(reader, line);
    const enum layout best = leader(reader);
    const bool ready = best == LAYOUT_UNDECIDED ? !is_hash_line(line) && !is_semicolon_line(line)
                                                : is_clear(reader, best);
    if (ready || reader->held_count == READER_MOST_HELD)
        decide(reader, best);
}

static enum layout layout_of_extension(const char *name)
{
    const char *dot = strrchr(name, '.');
    if (dot && strcasecmp(dot, ".sfv") == 0)
        return LAYOUT_SFV;
    return dot && strcasecmp(dot, ".cksum") == 0 ? LAYOUT_DECIMAL : LAYOUT_DIGEST_FIRST;
}

void reader_start(struct reader *reader, struct listener listener, const char *list_name,
                  const struct crc_model *model, bool ends_in_nul)
{
    *reader = (struct reader){
        .listener = listener,
        .layout = LAYOUT_UNDECIDED,
        .preferred = layout_of_extension(list_name),
        .text = text_start(take_line, reader, ends_in_nul),
        .parser = {model},
    };
}

enum text_status reader_feed(struct reader *reader, struct span block)
{
    const enum text_status status = text_feed(&reader->text, block);
    if (reader->held_count > 0 && (block.size == 0 || status != TEXT_OK))
        decide(reader, leader(reader));
    return reader->lacked_memory || reader->parser.name.failed ? TEXT_NO_MEMORY : status;
}

void reader_free(struct reader *reader)
{
    for (size_t i = 0; i < reader->held_count; i++)
        free(reader->held[i].text);
    text_free(&reader->text);
    parser_free(&reader->parser);
}
