/* Tells other files from lists, by their first bytes. */
#include "list/signature.h"

#include "base/sizes.h"
#include "list/decoder.h"
#include "list/kept/record.h"
#include "list/kept/stamp.h"
#include "list/parse.h"

enum {
    SHORTEST_HEX_RECORD = 10 /* digits: a count, an address, a type and a sum */
};

static const struct container containers[] = {
    {.magic = "PK\x03\x04",
     .kind = "a zip archive",
     .tools = "unzip -t verifies the files in it, and unzip -v shows their CRCs"},
    {.magic = "7z\xbc\xaf\x27\x1c",
     .kind = "a 7z archive",
     .tools = "7z t verifies the files in it, and 7z l -slt shows their CRCs"},
    {.magic = "\x1f\x8b\x08",
     .kind = "a gzip file",
     .tools = "gzip -t verifies it, and gzip -dc gives its contents"},
    {.magic = NULL,
     .kind = "an Intel HEX file",
     .tools = "objcopy -I ihex -O binary gives the bytes that a device sees"},
};

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_intel_hex(struct span start)
{
    if (!span_take_word(&start, ":"))
        return false;
    size_t digits = 0;
    while (digits < start.size && is_one_of(start.data[digits], HEX_DIGITS))
        digits++;
    return digits >= SHORTEST_HEX_RECORD && digits < start.size &&
           is_one_of(start.data[digits], "\r\n");
}

const struct container *signature_container(struct span start)
{
    for (size_t i = 0; i < COUNT_OF(containers); i++)
        if (containers[i].magic ? span_take_word(&start, containers[i].magic) : is_intel_hex(start))
            return &containers[i];
    return NULL;
}

/* A NUL may end a line, but not an empty one. Two bytes of ones are letters in some code pages. */
static bool has_odd_bytes(struct span start)
{
    static const char erased_flash[] = "\xff\xff\xff\xff";
    for (size_t i = 0; i < start.size; i++) {
        const unsigned char c = (unsigned char)start.data[i];
        struct span rest = span_after(start, i);
        if (c == '\0' ? i == 0 || start.data[i - 1] == '\0'
                      : c < ' ' && !is_one_of((char)c, "\t\n\f\r" CTRL_Z))
            return true;
        if (c == UINT8_MAX && span_take_word(&rest, erased_flash))
            return true;
    }
    return false;
}

/* A program has many short strings, so a line must show more if any but comments precede it. */
static bool is_surely_of_list(struct parser *parser, const char *line, bool is_first)
{
    if (is_comment_mark(*line) && strncmp(line + 1, NOTE_START, strlen(NOTE_START)) == 0)
        return true;
    struct entry entry;
    for (enum layout layout = 0; layout <= LAYOUT_TAGGED; layout++)
        if (parse_line(parser, layout, line, &entry) && !entry.may_be_prose &&
            (is_first || entry.is_tagged ||
             (entry.is_distinctive && entry.expected.value.width >= 32)))
            return true;
    return false;
}

bool signature_is_list(struct span start, const struct crc_model *model)
{
    if (decoder_is_utf16(start))
        return true;
    struct buffer copy = {0};
    struct parser parser = {.model = model};
    bool is_list = false;
    bool is_first = true;
    char *line = buffer_set(&copy, without_mark(start));
    for (size_t size = 0; !is_list && line < copy.data + copy.size; line += size + 1) {
        size = strcspn(line, "\r\n");
        line[size] = '\0';
        is_list = is_surely_of_list(&parser, line, is_first);
        is_first &= size == 0 || is_comment_mark(*line);
    }
    parser_free(&parser);
    buffer_free(&copy);
    return is_list;
}

bool signature_is_binary(struct span start, const struct crc_model *model)
{
    return has_odd_bytes(start) && !signature_is_list(start, model);
}
