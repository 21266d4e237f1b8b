/* Finds the name of a CRC in a text, and the end of the label that it is part of. */
#include "config.h"

#include "list/label.h"

#include "base/number.h"
#include "base/sizes.h"

#include <ctype.h>
#include <strings.h>

enum {
    LONGEST_NAME = 31
};

/* Labels whose meaning only their makers' documents give. */
static const struct {
    const char *text, *algorithm;
    bool little_endian, is_decimal;
} vendor_labels[] = {
    {.text = "content-crc64", .algorithm = "crc64-nvme", .little_endian = true}, /* Azure */
    {.text = "ContentCrc64", .algorithm = "crc64-nvme", .little_endian = true},
    {.text = "crc64ecma", .algorithm = "crc64-xz", .is_decimal = true}, /* Alibaba, Tencent */
    {.text = "crc64-ecma", .algorithm = "crc64-xz", .is_decimal = true},
};

/* As in "crc32c_hash" and "CRC32Checksum". The slash of "CRC-32/OTHER" is no end. */
static bool is_end_of_word(const char *at)
{
    if (isupper((unsigned char)*at))
        return islower((unsigned char)at[1]);
    return !isalnum((unsigned char)*at) && *at != '/';
}

/* Each of these returns the size of the name that starts the text, or 0. */

static size_t take_vendor_label(const char *text, struct label *label)
{
    for (size_t i = 0; i < COUNT_OF(vendor_labels); i++) {
        const size_t size = strlen(vendor_labels[i].text);
        if (strncasecmp(text, vendor_labels[i].text, size) != 0 || !is_end_of_word(text + size) ||
            isdigit((unsigned char)text[size + strspn(text + size, "-_")]))
            continue;
        *label = (struct label){
            .model = crc_model_find(vendor_labels[i].algorithm),
            .width = 64,
            .little_endian = vendor_labels[i].little_endian,
            .is_decimal = vendor_labels[i].is_decimal,
        };
        return size;
    }
    return 0;
}

/* For a name such as "CRC64" or "crc-32"; otherwise 0. */
static unsigned width_of(const char *name)
{
    if (strncasecmp(name, "crc", strlen("crc")) != 0)
        return 0;
    name += strlen("crc");
    uint64_t width;
    const bool is_number = number_read(span_of(name + strspn(name, "-_")), 10, &width);
    return is_number && width <= 64 ? (unsigned)width : 0;
}

/* The longest name wins. */
static size_t take_name(const char *text, struct label *label)
{
    char name[LONGEST_NAME + 1];
    size_t size = 0;
    for (const char *at = text;
         size < LONGEST_NAME && *at && (isalnum((unsigned char)*at) || strchr("-_/", *at)); at++)
        name[size++] = *at;
    for (; size > 0; size--) {
        name[size] = '\0';
        if (!is_end_of_word(text + size) || !isalnum((unsigned char)name[size - 1]))
            continue;
        const unsigned width = width_of(name);
        const struct crc_model *model = width == 0 ? crc_model_find(name) : NULL;
        *label = (struct label){.model = model, .width = model ? model->width : width};
        if (label->width > 0)
            break;
    }
    return size;
}

/* Within a text only a name that starts with "crc" is sure, since "x25" may be part of anything. */
bool label_find(const char *text, const char **rest, struct label *label)
{
    for (const char *at = *rest; *at; at++) {
        size_t size = take_vendor_label(at, label);
        if (size == 0 && (at == text || strncasecmp(at, "crc", strlen("crc")) == 0))
            size = take_name(at, label);
        *rest = at + size;
        if (size > 0)
            return true;
    }
    return false;
}

static bool take_one_of(const char **text, const char *const *words)
{
    for (; *words; words++) {
        if (strncasecmp(*text, *words, strlen(*words)) == 0 &&
            is_end_of_word(*text + strlen(*words))) {
            *text += strlen(*words);
            return true;
        }
    }
    return false;
}

/* A tagged line's name may hold anything, so it ends at the last bracket before an equals sign. */
static const char *after_tagged_name(const char *open)
{
    for (const char *at = open + strcspn(open, "\n"); at > open; at--)
        if (*at == ')' && strchr("=:", at[1 + strspn(at + 1, " ")]))
            return at + 1;
    return open;
}

const char *label_find_field(const char *rest)
{
    static const char *const words_for_value[] = {
        "calculated", "computed", "expected", "stored", "checksum", "code", "digest", "hash",
        "result",     "sum",      "value",    "base64", "hex",      "is",   NULL};
    static const char *const words_before_subject[] = {"for", "of", NULL};
    do
        rest += strspn(rest, " _-)]");
    while (take_one_of(&rest, words_for_value));
    if (*rest == '(')
        rest = after_tagged_name(rest);
    else if (take_one_of(&rest, words_before_subject))
        rest += strcspn(rest, ":=\n");
    rest += strspn(rest, " ");
    if (strncmp(rest, "==>", strlen("==>")) == 0) /* U-Boot's */
        return rest + strlen("==>");
    return *rest && strchr(":=>", *rest) ? rest + 1 : NULL;
}
