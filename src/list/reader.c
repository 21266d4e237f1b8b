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
    return line && parse_line(&reader->parser, layout, line, entry) &&
           (!entry->doubtful || exists(reader, entry, layout));
}

static bool is_hash_line(const char *line)
{
    return line && *line == '#';
}

static void interpret(struct reader *reader, uint64_t number, const char *line)
{
    const struct listener *listener = &reader->listener;
    struct entry entry;
    if (!listener->entry)
        return;
    if (is_hash_line(line) && reader->layout != LAYOUT_SFV) {
        if (reader->layout == LAYOUT_TAGGED && reader->first_dismissed == 0)
            reader->first_dismissed = number;
    } else if (fits(reader, LAYOUT_TAGGED, line, &entry) ||
               fits(reader, reader->layout, line, &entry)) {
        listener->entry(listener->context, number, &entry);
    } else {
        if (line && !reader->foreign)
            reader->foreign = parse_foreign(&reader->parser, line);
        listener->malformed(listener->context, number);
    }
}

/* With LAYOUT_TAGGED, it lets the held lines go and decides nothing. */
static void decide(struct reader *reader, enum layout layout)
{
    reader->layout = layout;
    if (layout == LAYOUT_SFV && reader->first_dismissed > 0)
        reader->listener.malformed(reader->listener.context, reader->first_dismissed);
    for (size_t i = 0; i < reader->held_count; i++) {
        interpret(reader, reader->held[i].number, reader->held[i].text);
        free(reader->held[i].text);
    }
    reader->held_count = 0;
}

/* A comment, or another digest's line, may end in eight hex digits by chance. */
static void count_support(struct reader *reader, const char *line)
{
    struct entry entry;
    if (!line || fits(reader, LAYOUT_TAGGED, line, &entry))
        return;
    const bool needs_file = reader->preferred != LAYOUT_SFV &&
                            (is_hash_line(line) || parse_foreign(&reader->parser, line));
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++) {
        if (!fits(reader, layout, line, &entry))
            continue;
        const bool existing = exists(reader, &entry, layout);
        reader->support[layout].fitting += existing || !needs_file;
        reader->support[layout].existing += existing;
    }
}

static bool has_more(struct support a, struct support b)
{
    return a.fitting != b.fitting ? a.fitting > b.fitting : a.existing > b.existing;
}

/* LAYOUT_TAGGED if no line has fitted any other. */
static enum layout leader(const struct reader *reader)
{
    enum layout best = reader->preferred;
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
        if (has_more(reader->support[layout], reader->support[best]))
            best = layout;
    return reader->support[best].fitting > 0 ? best : LAYOUT_TAGGED;
}

static bool is_clear(const struct reader *reader, enum layout best)
{
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
        if (layout != best && !has_more(reader->support[best], reader->support[layout]))
            return false;
    return reader->support[best].existing > 0;
}

static void take_line(void *context, uint64_t number, const char *line)
{
    struct reader *reader = context;
    if (line && line[strspn(line, BLANKS)] == ';')
        return;
    if (reader->layout != LAYOUT_TAGGED) {
        interpret(reader, number, line);
        return;
    }
    char *copy = line ? strdup(line) : NULL;
    reader->lacked_memory |= line && !copy;
    reader->held[reader->held_count++] = (struct held_line){number, copy};

    count_support(reader, line);
    const enum layout best = leader(reader);
    const bool ready = best == LAYOUT_TAGGED ? !is_hash_line(line) : is_clear(reader, best);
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
        .layout = LAYOUT_TAGGED,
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
