/* Finds a catalogue model by name, or the models that a refused name may mean. */
#include "base/spelling.h"
#include "crc/crc.h"

#include <string.h>

static const struct {
    const char *name; /* in normal form */
    const char *meanings[CRC_MAX_SUGGESTIONS];
} ambiguous_names[] = {
    {"crc16", {"crc16-xmodem", "crc16-arc", "crc16-modbus", "crc16-kermit", "crc16-ibm-3740"}},
    {"crc64", {"crc64-nvme", "crc64-xz", "crc64-ecma-182", "crc64-go-iso", "crc64-redis"}},
    {"crcccitt", {"crc16-kermit", "crc16-xmodem", "crc16-ibm-3740", "crc16-spi-fujitsu"}},
    {"crc16ccitt", {"crc16-kermit", "crc16-xmodem", "crc16-ibm-3740", "crc16-spi-fujitsu"}},
    {"crc16ibm", {"crc16-arc", "crc16-modbus", "crc16-umts", "crc16-ibm-3740", "crc16-ibm-sdlc"}},
    {"crc64ecma", {"crc64-xz", "crc64-ecma-182"}},
    {"cksum", {"crc32-cksum", "crc32"}},
};

typedef size_t distance_fn(const char *wanted, const char *normal);

/* 0 for equal names, and 1 for any others. */
static size_t exact_distance(const char *wanted, const char *normal)
{
    return strcmp(wanted, normal) != 0;
}

/* The distance to the closest of the names in a list that is separated by spaces. */
static size_t closest(const char *wanted, const char *names, distance_fn *distance)
{
    size_t best = SIZE_MAX;
    while (*names) {
        const size_t length = strcspn(names, " ");
        char normal[SPELLING_SIZE];
        spelling_normalize(normal, names, length);
        best = (size_t)smaller(best, distance(wanted, normal));
        names += length + (names[length] == ' ');
    }
    return best;
}

static size_t model_distance(const char *wanted, const struct crc_model *model,
                             distance_fn *distance)
{
    return (size_t)smaller(closest(wanted, model->name, distance),
                           closest(wanted, model->aliases, distance));
}

const struct crc_model *crc_model_find(const char *name)
{
    /* Try the catalogue's own spelling first. It is the usual one, and this saves start-up time. */
    for (size_t i = 0; i < crc_catalogue_size; i++)
        if (strcmp(name, crc_catalogue[i].name) == 0)
            return &crc_catalogue[i];

    char wanted[SPELLING_SIZE];
    spelling_normalize(wanted, name, strlen(name));
    for (size_t i = 0; i < crc_catalogue_size; i++)
        if (model_distance(wanted, &crc_catalogue[i], exact_distance) == 0)
            return &crc_catalogue[i];
    return NULL;
}

enum crc_status crc_model_suggest(const char *name,
                                  const struct crc_model *suggestions[CRC_MAX_SUGGESTIONS + 1])
{
    for (size_t i = 0; i <= CRC_MAX_SUGGESTIONS; i++)
        suggestions[i] = NULL;

    char wanted[SPELLING_SIZE];
    spelling_normalize(wanted, name, strlen(name));
    if (strcmp(wanted, "crc82darc") == 0)
        return CRC_TOO_WIDE;

    for (size_t i = 0; i < COUNT_OF(ambiguous_names); i++) {
        if (strcmp(wanted, ambiguous_names[i].name) != 0)
            continue;
        for (size_t j = 0; j < CRC_MAX_SUGGESTIONS && ambiguous_names[i].meanings[j]; j++)
            suggestions[j] = crc_model_find(ambiguous_names[i].meanings[j]);
        return CRC_AMBIGUOUS_NAME;
    }

    size_t count = 0;
    for (size_t edits = 1; edits <= NEAR_SPELLING && count == 0; edits++)
        for (size_t i = 0; i < crc_catalogue_size && count < CRC_MAX_SUGGESTIONS; i++)
            if (model_distance(wanted, &crc_catalogue[i], spelling_distance) == edits)
                suggestions[count++] = &crc_catalogue[i];
    return CRC_UNKNOWN_NAME;
}
