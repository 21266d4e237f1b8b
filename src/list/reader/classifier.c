/* Tells entries from comments and from malformed lines. */
#include "config.h"

#include "list/reader/classifier.h"

#include "base/base64.h"
#include "os/path.h"

enum {
    LONGEST_HEADING = 1024 /* bytes; each of its words costs a search for a file */
};

void classifier_start(struct classifier *classifier, struct list_context list, enum layout layout)
{
    *classifier = (struct classifier){
        .list = list,
        .layout = layout,
        .parser = {.model = list.options.model,
                   .little_endian = list.options.little_endian,
                   .radix = list.radix},
    };
    const char *name = list.name + path_directory_size(list.name);
    enum layout usual;
    if (!layout_of_extension(name, &usual))
        return;
    classifier->own_file = span_at(name, (size_t)(strrchr(name, '.') - name));
    classifier->may_have_lone_value = usual == LAYOUT_DIGEST_FIRST && classifier->own_file.size > 0;
}

void classifier_free(struct classifier *classifier)
{
    parser_free(&classifier->parser);
    buffer_free(&classifier->scratch);
}

void classifier_take_header(struct classifier *classifier, const struct list_header *header)
{
    classifier->parser.had_header = true;
    classifier->parser.radix = RADIX_HEX;
    if (!classifier->list.options.model)
        classifier->parser.model = header->model;
}

bool classifier_has_file(const struct classifier *classifier, const struct entry *entry,
                         enum layout layout)
{
    return classifier->list.exists(classifier->list.exists_context, entry->name, layout);
}

bool classifier_fits(struct classifier *classifier, enum layout layout, const char *text,
                     struct entry *entry)
{
    if (layout == LAYOUT_UNDECIDED || !parse_line(&classifier->parser, layout, text, entry))
        return false;
    return !entry->may_be_prose || (entry->is_long_decimal && layout == classifier->layout) ||
           classifier_has_file(classifier, entry, layout);
}

static bool is_entry(struct classifier *classifier, const char *text, struct entry *entry)
{
    if (is_sure_comment(text, classifier->layout))
        return false;
    return classifier_fits(classifier, LAYOUT_TAGGED, text, entry) ||
           classifier_fits(classifier, classifier->layout, text, entry);
}

static bool is_entry_of_any_layout(struct classifier *classifier, const char *text)
{
    struct entry entry;
    if (is_entry(classifier, text, &entry))
        return true;
    if (is_comment_line(text))
        return false;
    for (enum layout layout = 0; layout < LAYOUT_TAGGED; layout++)
        if (classifier_fits(classifier, layout, text, &entry) &&
            (entry.is_distinctive || classifier_has_file(classifier, &entry, layout)))
            return true;
    return false;
}

/* Whether a line that is no entry holds one: in another layout, or after another kind of end. */
static bool hides_entry(struct classifier *classifier, const char *text)
{
    for (size_t size = 0; *text; text += size + (text[size] != '\0')) {
        size = strcspn(text, "\r\n");
        const char *part = buffer_set(&classifier->scratch, span_at(text, size));
        if (is_entry_of_any_layout(classifier, part))
            return true;
    }
    return false;
}

bool classifier_is_lone_value(struct classifier *classifier, const char *text, struct entry *entry)
{
    *entry = (struct entry){.lacks_name = true};
    if (!classifier->may_have_lone_value || classifier->layout != LAYOUT_UNDECIDED ||
        classifier->had_entry || !parse_lone_value(&classifier->parser, text, &entry->expected))
        return false;
    entry->name = buffer_set(&classifier->scratch, classifier->own_file);
    return true;
}

/* The lines that OpenPGP puts before and after a text that it signs. */
static bool is_of_signature(struct classifier *classifier, const char *text)
{
    struct span rest = span_of(text);
    if (span_take_word(&rest, "-----BEGIN PGP ") || span_take_word(&rest, "-----END PGP ")) {
        classifier->is_in_signature = text[strlen("-----")] == 'B';
        return true;
    }
    rest = span_after(rest, strspn(text, BASE64_DIGITS "="));
    const bool is_armor_header = span_take_word(&rest, ": ");
    return classifier->is_in_signature &&
           (is_armor_header || !rest.data[strspn(rest.data, BLANKS)]);
}

static bool names_a_file(struct classifier *classifier, struct span name)
{
    const struct entry entry = {.name = buffer_set(&classifier->scratch, name)};
    return name.size > 0 && classifier_has_file(classifier, &entry, LAYOUT_DIGEST_FIRST);
}

/* In a damaged entry, the name would be what follows or precedes a blank, a star or a bracket. */
static bool is_heading(struct classifier *classifier, struct span line)
{
    if (classifier->had_entry || line.size > LONGEST_HEADING ||
        parse_has_shape_of_entry(line.data) || names_a_file(classifier, line))
        return false;
    const char *last_blank = strrchr(line.data, ' ');
    const char *bracket = strrchr(line.data, ')');
    for (const char *at = line.data; (at = strpbrk(at, BLANKS "*(")); at++) {
        const char *end = *at == '(' && bracket && bracket > at ? bracket : line.data + line.size;
        if (names_a_file(classifier, span_at(at + 1, (size_t)(end - at - 1))))
            return false;
    }
    return !last_blank ||
           !names_a_file(classifier, span_at(line.data, (size_t)(last_blank - line.data)));
}

static enum line_kind classify_non_entry(struct classifier *classifier, struct text_line line)
{
    const bool is_sound = !line.is_damaged && !hides_entry(classifier, line.text);
    if (is_sound && is_comment_line(line.text))
        return LINE_COMMENT;
    const bool is_aside =
        is_sound && !classifier->had_malformed &&
        (is_of_signature(classifier, line.text) ||
         parse_is_other_digest(&classifier->parser, line.text, line.is_unterminated) ||
         is_heading(classifier, span_at(line.text, line.size)));
    classifier->had_malformed |= !is_aside;
    return is_aside ? LINE_ASIDE : LINE_MALFORMED;
}

/* A list that was made from standard input, and lies in a tree, is that of the file beside it. */
static void name_own_file(struct classifier *classifier, struct entry *entry)
{
    struct span name = classifier->own_file;
    if (name.size == 0 || spans_equal(name, span_of("-")))
        name = span_of("./-");
    entry->name = buffer_set(&classifier->scratch, name);
}

/* An exact name comes first. */
static void restore_column(struct classifier *classifier, struct entry *entry)
{
    if (names_a_file(classifier, entry->name_with_column))
        entry->name = classifier->scratch.data;
}

enum line_kind classify(struct classifier *classifier, struct text_line line, bool is_at_end,
                        struct entry *entry)
{
    if (!line.is_damaged && is_entry(classifier, line.text, entry)) {
        const bool was_cut =
            entry->lacks_name && line.is_unterminated && classifier->had_named_entry;
        if (was_cut)
            return LINE_MALFORMED;
    } else if (!is_at_end || !classifier_is_lone_value(classifier, line.text, entry)) {
        return classify_non_entry(classifier, line);
    }
    if (entry->name_with_column.size > 0)
        restore_column(classifier, entry);
    if (classifier->list.was_walked && path_is_stdin(entry->name))
        name_own_file(classifier, entry);
    classifier->had_entry = true;
    classifier->is_in_signature = false;
    classifier->had_named_entry |= !entry->lacks_name;
    return LINE_ENTRY;
}
