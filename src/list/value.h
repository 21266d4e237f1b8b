/* A CRC as text: CRC[-PARTS][:SIZE]. */
#ifndef LIST_VALUE_H
#define LIST_VALUE_H

#include "base/number.h"
#include "crc/crc.h"

enum notation {
    NOTATION_HEX,
    NOTATION_UPPER_HEX,
    NOTATION_BASE64,
    NOTATION_DECIMAL,
    NOTATION_RAW,
};

#define UNKNOWN_PARTS UINT64_MAX /* a composite that was given without its count */

struct value {
    uint64_t crc;
    unsigned width;
    enum notation notation;
    uint64_t parts; /* of a composite; 0 for the CRC of a whole */
    bool has_size;
    uint64_t size;
    size_t dropped_zeros; /* the digits that hex lacked when it was read */
    bool little_endian;   /* the order of its bytes as written; decimal has none */
};

/* What may be left out depends on where a value stands. */
enum value_place {
    VALUE_EXACT,   /* nothing */
    VALUE_IN_LIST, /* leading zeros */
    VALUE_PASTED,  /* one leading zero, or any after 0x; and the padding of base64 */
};

enum {
    LONGEST_VALUE = 3 * LONGEST_DECIMAL + 2
};

static inline unsigned value_hex_digits(unsigned width)
{
    return (width + 3) / 4;
}

char *value_put(char *at, const struct value *value);
void value_add(struct buffer *out, const struct value *value);

/* A member of a JSON object, without the size. */
void value_add_json(struct buffer *out, const char *name, struct value value);

/* As -a takes it, in one word: the name, or else the parameters. */
void model_add(struct buffer *out, const struct crc_model *model);

/* Like crc_model_find, for the tag of a line. 7-Zip's CRC64 is xz's. */
const struct crc_model *find_tagged_model(const char *tag);

bool models_equal(const struct crc_model *a, const struct crc_model *b);

/* Engines are found by their models' addresses, so equal custom models share this lasting copy. */
const struct crc_model *model_intern(const struct crc_model *model);

/* Hex or base64. A width of 0 stands for 16, 32 or 64, whichever the length says. */
bool value_read(struct span text, unsigned width, bool little_endian, enum value_place place,
                struct value *value);

/* Signed or not. A width of 0 stands for the least of 16, 32 and 64 that holds it. */
bool value_read_decimal(struct span text, unsigned width, struct value *value);

/* Whether it is what sum(1) would print for that size, in a line that looks like cksum's. */
bool value_is_from_sum(const struct value *value, uint64_t size);

/* POSIX cksum prints crc32-cksum of the data and then of its size. Other CRCs stay as they are. */
uint64_t value_as_cksum(const struct crc_engine *engine, uint64_t crc, uint64_t size);

/* The number of bytes that that adds. */
size_t value_cksum_suffix_size(const struct crc_engine *engine, uint64_t size);

#endif
