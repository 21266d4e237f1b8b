/* Counts the lines that fit each layout, and those of them that name existing files. */
#include "config.h"

#include "list/reader/vote.h"

#include <ctype.h>

void vote_start(struct vote *vote, struct classifier *classifier)
{
    *vote = (struct vote){.classifier = classifier, .preferred = LAYOUT_DIGEST_FIRST};
    layout_of_extension(classifier->list.name, &vote->preferred);
}

/* crcsum's own line "93357803  01 Intro.mp3" also fits cksum's layout, but for its two blanks. */
static bool has_own_separator(const struct vote *vote, const char *text)
{
    const size_t digits = strspn(text, HEX_DIGITS);
    const struct crc_model *model = vote->classifier->parser.model;
    const bool is_whole =
        model ? digits == value_hex_digits(model->width) : digits == 4 || digits == 8;
    return is_whole && strncmp(text + digits, "  ", 2) == 0;
}

/* Before format 5, a header with '#' says only that the list is no SFV. */
static bool may_have_layout(const struct vote *vote, enum layout layout, const char *text)
{
    return layout == LAYOUT_SFV ? !vote->classifier->parser.had_header
                                : layout != LAYOUT_DECIMAL || !has_own_separator(vote, text);
}

static void count(struct vote *vote, struct text_line line)
{
    struct classifier *classifier = vote->classifier;
    struct entry entry;
    if (line.is_damaged || is_semicolon_line(line.text) ||
        classifier_fits(classifier, LAYOUT_TAGGED, line.text, &entry))
        return;
    /* A comment, or another digest's line, may end in eight hex digits by chance. */
    const bool needs_file =
        vote->preferred != LAYOUT_SFV &&
        (is_hash_line(line.text) || parse_foreign(&classifier->parser, line.text));
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++) {
        if (!may_have_layout(vote, layout, line.text) ||
            !classifier_fits(classifier, layout, line.text, &entry))
            continue;
        const bool exists = classifier_has_file(classifier, &entry, layout);
        vote->tallies[layout].fitting += exists || !needs_file;
        vote->tallies[layout].existing += exists;
    }
}

static bool is_ahead_of(struct tally a, struct tally b)
{
    return a.fitting != b.fitting ? a.fitting > b.fitting : a.existing > b.existing;
}

/* Undecided if no untagged line has fitted any layout. */
static enum layout leader(const struct vote *vote)
{
    enum layout best = vote->preferred;
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
        if (is_ahead_of(vote->tallies[layout], vote->tallies[best]))
            best = layout;
    return vote->tallies[best].fitting > 0 ? best : LAYOUT_UNDECIDED;
}

/* Whether the lines up to this one mean the same, whatever follows. */
static bool is_clear(struct vote *vote, struct text_line line)
{
    const enum layout best = leader(vote);
    const enum radix radix = vote->classifier->parser.radix;
    struct entry entry;
    if (best == LAYOUT_DIGEST_FIRST && radix == RADIX_UNDECIDED &&
        !has_own_separator(vote, line.text))
        return false;
    if (best == LAYOUT_UNDECIDED)
        return !is_comment_line(line.text) &&
               !isdigit((unsigned char)line.text[*line.text == '-']) &&
               !classifier_is_lone_value(vote->classifier, line.text, &entry);
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
        if (layout != best && !is_ahead_of(vote->tallies[best], vote->tallies[layout]))
            return false;
    return vote->tallies[best].existing > 0;
}

/* A list of tagged lines says digest first too, and may be joined to one of any layout. */
bool vote_take_header(struct vote *vote, const char *text)
{
    struct classifier *classifier = vote->classifier;
    struct list_header header;
    if (!is_comment_mark(*text) || !header_read(text + 1, &header))
        return false;
    classifier_take_header(classifier, &header); /* the values need its algorithm */
    if (is_semicolon_line(text) || header.is_decimal) {
        classifier->layout = header.is_decimal ? LAYOUT_DECIMAL : LAYOUT_SFV;
    } else if (header.format < FORMAT_WITH_HOME) {
        vote->preferred = LAYOUT_DECIMAL;
        return false;
    } else if (!vote->is_overruled) {
        classifier->layout = LAYOUT_DIGEST_FIRST;
    }
    vote->is_overruled = true;
    vote->waiting = 0;
    return true;
}

bool vote_add(struct vote *vote, struct text_line line)
{
    if (vote_take_header(vote, line.text))
        return true;
    if (vote->waiting == 0 && is_semicolon_line(line.text))
        return true;
    count(vote, line);
    if (++vote->waiting < VOTE_MOST_WAITING && !is_clear(vote, line))
        return false;
    vote_close(vote);
    return true;
}

void vote_close(struct vote *vote)
{
    if (vote->waiting > 0)
        vote->classifier->layout = leader(vote);
    vote->waiting = 0;
}
