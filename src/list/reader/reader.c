/* Holds a list's lines back until the vote is over, and passes each on with its meaning. */
#include "config.h"

#include "list/reader/reader.h"

#include "base/sizes.h"

#include <stdlib.h>

enum {
    SAMPLE_SIZE = 16 * 1024 /* enough to see past a damaged page at the start of a list */
};

static bool is_whole_comment(const char *text)
{
    return is_comment_mark(*text) && !strpbrk(text, "\r\n");
}

static bool read_header_or_note(struct reader *reader, const char *text, struct list_line *line)
{
    if (!is_whole_comment(text))
        return false;
    line->kind = header_read(text + 1, &line->header) ? LINE_HEADER : LINE_NOTE;
    return line->kind == LINE_HEADER || note_read(text + 1, &line->note, &reader->note_value);
}

static void remember_hash_comment(struct reader *reader, struct text_line text)
{
    struct entry entry;
    if (reader->first_hash_comment == 0 && reader->classifier.layout == LAYOUT_UNDECIDED &&
        is_hash_line(text.text) &&
        classifier_fits(&reader->classifier, LAYOUT_SFV, text.text, &entry))
        reader->first_hash_comment = text.number;
}

/* No entry can claim the latest stamp after this. */
static void close_stamp(struct reader *reader)
{
    struct stray_stamps *strays = &reader->summary.stray_stamps;
    if (reader->unclaimed_line > 0 && strays->count++ == 0)
        strays->first_line = reader->unclaimed_line;
    reader->unclaimed_line = 0;
}

static struct stamp claim_stamp(struct reader *reader, struct span entry_line)
{
    if (!reader->had_stamp || !stamp_fits_entry(&reader->stamp, entry_line))
        return (struct stamp){.kind = STAMP_NONE};
    reader->unclaimed_line = 0;
    return reader->stamp.stamp;
}

static void add_to_seal(struct reader *reader, struct text_line text)
{
    if (!reader->classifier.list.is_plain)
        seal_add_line(&reader->seal, span_at(text.text, text.size));
}

/* Returns whether the line is a stamp or the end, which are the reader's own. */
static bool take_own_comment(struct reader *reader, struct text_line text)
{
    if (!is_whole_comment(text.text))
        return false;
    if (!stamp_read(text.text + 1, &reader->stamp))
        return seal_read_end(&reader->seal, text.text + 1);
    close_stamp(reader);
    reader->unclaimed_line = text.number;
    reader->had_stamp = reader->summary.is_stamped = true;
    add_to_seal(reader, text);
    return true;
}

static void take_format(struct reader *reader, uint64_t format)
{
    reader->summary.is_stamped = true;
    if (format > reader->seal.format)
        reader->seal.format = format;
}

static void take_header(struct reader *reader, const struct list_line *line)
{
    take_format(reader, line->header.format);
    classifier_take_header(&reader->classifier, &line->header);
}

static void pass_on(struct reader *reader, struct text_line text)
{
    if (take_own_comment(reader, text))
        return;
    struct list_line line = {
        .number = text.number,
        .text = text.text,
        .layout = reader->classifier.layout,
        .has_nul = text.has_nul,
    };
    if (!read_header_or_note(reader, text.text, &line))
        line.kind = classify(&reader->classifier, text, reader->is_at_end, &line.entry);
    if (line.kind == LINE_ENTRY || line.kind == LINE_HEADER || line.kind == LINE_NOTE)
        add_to_seal(reader, text);
    if (line.kind == LINE_ENTRY)
        line.stamp = claim_stamp(reader, span_at(text.text, text.size));
    else if (line.kind == LINE_HEADER)
        take_header(reader, &line);
    else if (line.kind == LINE_NOTE && line.note.kind == NOTE_DIRECTORY)
        take_format(reader, FORMAT_WITH_END); /* it is a kept list, even without its header */
    else if (line.kind == LINE_COMMENT)
        remember_hash_comment(reader, text);
    else if (line_is_malformed(line.kind) && !reader->summary.foreign)
        reader->summary.foreign = parse_foreign(&reader->classifier.parser, text.text);
    line.is_cut_off = text.is_unterminated && seal_state(&reader->seal) == SEAL_CUT_OFF;
    reader->is_stopped = reader->is_stopped || !reader->take(reader->context, &line);
}

static void release_held(struct reader *reader)
{
    for (size_t i = 0; i < reader->held_count; i++) {
        pass_on(reader, reader->held[i].line);
        free(reader->held[i].copy);
    }
    reader->held_count = 0;
}

static void take_line(void *context, struct text_line line)
{
    struct reader *reader = context;
    if (reader->classifier.layout != LAYOUT_UNDECIDED) {
        pass_on(reader, line);
        return;
    }
    char *copy = xstrdup(line.text);
    line.text = copy;
    reader->held[reader->held_count++] = (struct held_line){.line = line, .copy = copy};
    if (vote_add(&reader->vote, line))
        release_held(reader);
}

void reader_start(struct reader *reader, struct list_context list, enum layout layout,
                  list_line_fn *take, void *context)
{
    *reader = (struct reader){
        .take = take,
        .context = context,
        .text = text_start(take_line, reader, list.options.ends_in_nul),
    };
    classifier_start(&reader->classifier, list, layout);
    vote_start(&reader->vote, &reader->classifier);
}

static void skim_many(void *context, struct span lines)
{
    struct reader *reader = context;
    const char line_end = reader->text.records.end;
    for (const char *at; (at = memmem(lines.data, lines.size, NOTE_START, strlen(NOTE_START)));) {
        const char *end = memchr(at, line_end, lines.size - (size_t)(at - lines.data));
        while (at > lines.data && at[-1] != line_end)
            at--;
        text_give_line(&reader->text, span_at(at, (size_t)(end - at)), LINE_TERMINATED);
        lines = span_after(lines, (size_t)(end + 1 - lines.data));
    }
}

static void skim_line(void *context, struct text_line text)
{
    struct reader *reader = context;
    if (is_comment_mark(*text.text) &&
        strncmp(text.text + 1, NOTE_START, strlen(NOTE_START)) == 0) {
        struct list_line line = {0};
        reader->summary.is_plain = false;
        if (read_header_or_note(reader, text.text, &line))
            reader->take(reader->context, &line);
    }
    if (reader->classifier.layout == LAYOUT_UNDECIDED) {
        vote_add(&reader->vote, text);
        return;
    }
    vote_take_header(&reader->vote, text.text); /* in a sorted list it comes late */
    struct classifier *classifier = &reader->classifier;
    struct entry entry;
    if (classifier->layout == LAYOUT_DIGEST_FIRST && classifier->parser.radix == RADIX_UNDECIDED)
        parse_line(&classifier->parser, LAYOUT_DIGEST_FIRST, text.text, &entry);
    else
        reader->text.take_many = skim_many;
}

void reader_skim(struct reader *reader)
{
    reader->text.take = skim_line;
    reader->summary.is_plain = true;
}

static struct span whole_lines_of(struct span text)
{
    while (text.size > 0 && !strchr("\r\n", text.data[text.size - 1])) /* or NUL */
        text.size--;
    return text;
}

/*
 * The judgement must not depend on how a pipe cuts its blocks. So the start is held back until it
 * has a line that is surely a list's, or is a whole sample.
 */
static void judge_start(struct reader *reader, struct span *block)
{
    const bool is_all = block->size == 0 || reader->start.size + block->size >= SAMPLE_SIZE;
    const bool has_new_line = whole_lines_of(*block).size > 0;
    buffer_add(&reader->start, block->data, block->size);
    *block = span_at(buffer_string(&reader->start), reader->start.size);
    const struct span sample = span_at(block->data, (size_t)smaller(block->size, SAMPLE_SIZE));
    const struct crc_model *model = reader->classifier.parser.model;
    struct list_summary *summary = &reader->summary;
    summary->container = signature_container(sample);
    summary->is_binary = summary->container || (is_all && signature_is_binary(sample, model));
    reader->is_stopped = summary->is_binary;
    reader->is_text =
        !summary->is_binary &&
        (is_all || (has_new_line && signature_is_list(whole_lines_of(sample), model)));
}

static enum text_status feed_text(struct reader *reader, struct span block)
{
    const enum text_status status = text_feed(&reader->text, block);
    reader->is_at_end = block.size == 0;
    if (reader->is_at_end || status != TEXT_OK) {
        vote_close(&reader->vote);
        release_held(reader);
    }
    if (reader->is_at_end)
        close_stamp(reader);
    return status;
}

enum text_status reader_feed(struct reader *reader, struct span block)
{
    const bool is_last = block.size == 0;
    if (!reader->is_text)
        judge_start(reader, &block);
    const enum text_status status = reader->is_text ? feed_text(reader, block) : TEXT_OK;
    return status == TEXT_OK && is_last && reader->is_text && !reader->is_at_end
               ? feed_text(reader, span_of(""))
               : status;
}

struct list_summary reader_finish(struct reader *reader)
{
    struct list_summary summary = reader->summary;
    summary.layout = reader->classifier.layout;
    summary.radix = reader->classifier.parser.radix;
    summary.line_end = reader->text.records.end;
    summary.seal = seal_state(&reader->seal);
    summary.overlooked_entry = summary.layout == LAYOUT_SFV ? reader->first_hash_comment : 0;

    for (size_t i = 0; i < reader->held_count; i++)
        free(reader->held[i].copy);
    buffer_free(&reader->note_value);
    buffer_free(&reader->start);
    text_free(&reader->text);
    classifier_free(&reader->classifier);
    return summary;
}
