/* Finds the name of a CRC in a text. */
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
    {.text = "contentcrc64", .algorithm = "crc64-nvme", .little_endian = true}, /* Azure */
    {.text = "crc64ecma", .algorithm = "crc64-xz", .is_decimal = true}, /* Alibaba, Tencent */
};

/* Case, dashes and underscores make no difference. */
static bool take_word(const char **text, const char *word)
{
    const char *at = *text;
    for (; *word; word++, at++) {
        at += strspn(at, "-_") > 0;
        if (tolower((unsigned char)*at) != *word)
            return false;
    }
    *text = at;
    return true;
}

/* As in "crc32c_hash" and "CRC32Checksum". */
static bool is_end_of_word(const char *at)
{
    return isupper((unsigned char)*at) ? islower((unsigned char)at[1])
                                       : !isalnum((unsigned char)*at);
}

static bool take_vendor_label(const char **text, struct label *label)
{
    for (size_t i = 0; i < COUNT_OF(vendor_labels); i++) {
        const char *end = *text;
        if (!take_word(&end, vendor_labels[i].text) ||
            isdigit((unsigned char)end[strspn(end, "-_")]))
            continue;
        *label = (struct label){
            .model = crc_model_find(vendor_labels[i].algorithm),
            .width = 64,
            .little_endian = vendor_labels[i].little_endian,
            .is_decimal = vendor_labels[i].is_decimal,
        };
        *text = end;
        return true;
    }
    return false;
}

/* "CRC32" is also written for crc32c, and "CRC8" for the chosen CRC of that width. */
static struct label label_of(const char *name, const struct crc_model *chosen)
{
    const char *digits = name;
    uint64_t width = 0;
    if (take_word(&digits, "crc") &&
        number_read(span_of(digits + strspn(digits, "-_")), 10, &width) &&
        (width == 16 || width == 32 || width == 64 || (chosen && width == chosen->width)))
        return (struct label){.width = (unsigned)width};
    const struct crc_model *model = crc_model_find(name);
    return (struct label){.model = model, .width = model ? model->width : 0};
}

/* The longest name wins. */
static bool take_name(const char **text, const struct crc_model *chosen, struct label *label)
{
    char name[LONGEST_NAME + 1] = "";
    size_t size = 0;
    for (const char *at = *text;
         size < LONGEST_NAME && *at && (isalnum((unsigned char)*at) || strchr("-_/", *at)); at++)
        name[size++] = *at;
    for (*label = (struct label){0}; size > 0; size--) {
        name[size] = '\0';
        if (is_end_of_word(*text + size) && isalnum((unsigned char)name[size - 1]))
            *label = label_of(name, chosen);
        if (label->width > 0)
            break;
    }
    *text += size;
    return size > 0 || take_word(text, "crc");
}

static bool is_about_something_else(const char *rest)
{
    static const char *const words[] = {"addr",   "count", "error", "init", "len",
                                        "offset", "poly",  "seed",  "size", "xor"};
    rest += strspn(rest, " ");
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (take_word(&rest, words[i]))
            return true;
    return false;
}

/* Within a text only a name that starts with "crc" is sure, since "x25" may be part of anything. */
bool label_find(const char *text, const char **rest, const struct crc_model *chosen,
                struct label *label)
{
    for (const char *at = *rest; *at; at++) {
        const bool may_be_name = at == text || strncasecmp(at, "crc", strlen("crc")) == 0;
        *rest = at;
        if ((take_vendor_label(rest, label) || (may_be_name && take_name(rest, chosen, label))) &&
            !is_about_something_else(*rest))
            return true;
    }
    return false;
}
