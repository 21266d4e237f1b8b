/* Explains a failure from the value that was expected, those that were found, and the size. */
#include "config.h"

#include "cli/explain/causes.h"

#include "base/sizes.h"
#include "cli/output/output.h"
#include "cli/output/quote.h"
#include "verify/flipped_bit.h"

#include <inttypes.h>
#include <stdio.h>

#define LARGEST_SEARCHED (UINT64_C(64) * 1024 * MEBIBYTE)

enum {
    SMALLEST_S3_PART = 5 * MEBIBYTE,
    MOST_MULTIPLICATIONS = 5 * 1000 * 1000, /* two searches of the largest input */
};

#define LEAST_ODDS_LEFT_UNSAID 1e6

bool failure_is_little_endian(const struct failure *failure)
{
    return failure_has_trailer(failure)
               ? failure->explainer->run->settings->verify.trailer_is_little_endian
               : failure->verdict->expected.little_endian;
}

bool failure_takes_all_bytes(const struct failure *failure)
{
    const struct read_config *read = &failure->explainer->run->read;
    const struct range *range = &read->range;
    return failure->job->source.origin != ORIGIN_LITERAL && read->trailer_size == 0 &&
           read->word_size == 0 && range->offset == 0 && range->tail == 0 && !range->has_length;
}

bool failure_fits_size(const struct failure *failure, int64_t growth)
{
    const struct verdict *verdict = failure->verdict;
    if (verdict->expected.has_size)
        return verdict->expected.size == verdict->size + (uint64_t)growth;
    return !stamp_is_good(&verdict->stamp) ||
           verdict->stamp.size == failure->result->stated_size + (uint64_t)growth;
}

bool failure_may_try(struct failure *failure, double chance)
{
    const double most_chance = 0.01;
    if (failure->chance + chance > most_chance)
        return false;
    failure->chance += chance;
    return true;
}

void failure_hint(const struct failure *failure, const char *format, ...)
{
    struct buffer text = {0};
    va_list values;
    va_start(values, format);
    buffer_vprintf(&text, format, values);
    va_end(values);
    warning("%s: hint: %s", quoted(failure->verdict->path), text.data);
    buffer_free(&text);
}

void failure_hint_once(const struct failure *failure, enum evidence evidence, const char *format,
                       ...)
{
    struct buffer text = {0};
    va_list values;
    va_start(values, format);
    buffer_vprintf(&text, format, values);
    va_end(values);
    const struct verdict *verdict = failure->verdict;
    unsigned *count = table_add(&failure->explainer->hints, text.data, text.size, sizeof *count);
    ++*count;
    if (verdict->list && *count == evidence)
        warning("%s: hint: for %s, and perhaps the whole list, %s", quoted(verdict->list),
                quoted(verdict->path), text.data);
    else if (!verdict->list && *count == 1)
        failure_hint(failure, "%s", text.data);
    buffer_free(&text);
}

bool explain_as_sum_list(struct failure *failure)
{
    if (!value_is_from_sum(&failure->verdict->expected, failure->result->sums.size))
        return false;
    failure_hint_once(
        failure, SURE_AT_ONCE,
        "the line is that of sum (a 16-bit total and a count of blocks), which is no CRC; "
        "run sum again and compare its output");
    return true;
}

bool explain_as_swapped(struct failure *failure)
{
    const struct value *expected = &failure->verdict->expected;
    const char *remedy = failure_is_little_endian(failure) ? "--endian=big" : "--endian=little";
    for (size_t i = 0; i < failure->engines.count; i++) {
        const struct crc_model *model = &failure->engines.each[i]->model;
        if (model->width <= 8 || failure->crcs[i] == expected->crc ||
            !failure_may_try(failure, chance_of_bits(model->width)) ||
            crc_swap_bytes(failure->crcs[i], model->width) != expected->crc)
            continue;
        failure_hint_once(failure, SURE_AT_ONCE,
                          "%s gives that value with its bytes swapped; give %s", model_title(model),
                          expected->notation == NOTATION_DECIMAL ? "it in hex, and --endian=little"
                                                                 : remedy);
        return true;
    }
    return false;
}

bool explain_as_inverted(struct failure *failure)
{
    for (size_t i = 0; i < failure->engines.count; i++) {
        const struct crc_model *model = &failure->engines.each[i]->model;
        const uint64_t all_bits = crc_mask(model->width);
        if (!model->name || !failure_may_try(failure, chance_of_bits(model->width)) ||
            (failure->crcs[i] ^ failure->verdict->expected.crc) != all_bits)
            continue;
        failure_hint_once(failure, SURE_AT_ONCE,
                          "the bits are all inverted, as by -a %s,xorout=%#" PRIx64, model->name,
                          model->xorout ^ all_bits);
        return true;
    }
    return false;
}

/* With as many digits as the largest value has, it is too long to be hex. */
bool explain_as_decimal_of(struct failure *failure, const struct crc_engine *engine, uint64_t crc)
{
    const struct value *expected = &failure->verdict->expected;
    const struct crc_model *model = &engine->model;
    const uint64_t written =
        expected->little_endian ? crc_swap_bytes(expected->crc, expected->width) : expected->crc;
    const uint64_t decimal =
        expected->notation == NOTATION_HEX ? number_change_base(written, 16, 10) : 0;
    if (decimal == 0 || crc == expected->crc || failure_has_trailer(failure) ||
        crc_bytes(model->width) != crc_bytes(expected->width) ||
        !failure_may_try(failure, chance_of_bits(expected->width)) ||
        value_as_cksum(engine, crc, failure->result->sums.size) != decimal)
        return false;
    const int digits = snprintf(NULL, 0, "%" PRIu64, crc_mask(model->width));
    failure_hint(failure,
                 "those digits were read as hex; in decimal they are what %s gives, so write them "
                 "as %0*" PRIu64,
                 model_title(model), digits, decimal);
    return true;
}

bool explain_as_decimal(struct failure *failure)
{
    for (size_t i = 0; i < failure->engines.count; i++)
        if (explain_as_decimal_of(failure, failure->engines.each[i], failure->crcs[i]))
            return true;
    return false;
}

/* Whether the second CRC is that of the first one's data, and then a line feed. */
static bool differs_by_line_feed(struct failure *failure, const struct crc_engine *engine,
                                 uint64_t without, uint64_t with)
{
    return failure_may_try(failure, chance_of_bits(engine->model.width)) &&
           crc_extend(engine, without, "\n", 1) == with;
}

bool explain_as_line_feed(struct failure *failure)
{
    const uint64_t expected = failure->verdict->expected.crc;
    if (failure_has_trailer(failure) || failure->explainer->run->read.word_size > 0)
        return false;
    for (size_t i = 0; i < failure->engines.count; i++) {
        const struct crc_engine *engine = failure->engines.each[i];
        if (expected > crc_mask(engine->model.width))
            continue;
        const bool has_one_more = failure->verdict->size > 0 && failure_fits_size(failure, -1) &&
                                  differs_by_line_feed(failure, engine, expected, failure->crcs[i]);
        if (has_one_more || (failure_fits_size(failure, 1) &&
                             differs_by_line_feed(failure, engine, failure->crcs[i], expected))) {
            failure_hint(failure,
                         "it matches %s a line feed at its end; echo adds one, and printf does not",
                         has_one_more ? "without" : "with");
            return true;
        }
    }
    return false;
}

/* The bit's offset is among the bytes that the CRC covers, which a range or a swap has moved. */
static void hint_flipped_bit(const struct failure *failure, const struct crc_model *model,
                             struct flipped_bit bit, double odds)
{
    const struct read_config *read = &failure->explainer->run->read;
    if (read->word_size > 0 && bit.offset < failure->verdict->size)
        bit.offset ^= read->word_size - 1;
    char doubt[80] = "";
    if (odds < LEAST_ODDS_LEFT_UNSAID)
        snprintf(doubt, sizeof doubt, " (other damage gives the same sign about 1 time in %.0f)",
                 odds);
    failure_hint(failure,
                 "by %s, the likely cause is one flipped bit: mask 0x%02x of the byte at offset "
                 "%" PRIu64 ", counted from 0. That is no proof%s, and an edit of one digit can be "
                 "one bit too. If you made no edit, restore the file from a backup",
                 model_title(model), bit.mask, read->range.offset + bit.offset, doubt);
}

/* The value has been stored somewhere too. */
static void hint_flipped_value(const struct failure *failure, const struct crc_model *model,
                               uint64_t difference, double odds)
{
    if (!failure_has_trailer(failure)) {
        failure_hint(
            failure,
            "the value differs from that of %s in just one bit, so the value itself may be damaged",
            model_title(model));
        return;
    }
    const unsigned place = (unsigned)__builtin_ctzll(difference);
    const unsigned byte =
        failure_is_little_endian(failure) ? place / 8 : crc_bytes(model->width) - 1 - place / 8;
    const struct flipped_bit bit = {
        .offset = failure->verdict->size + byte,
        .mask = (uint8_t)(1U << place % 8),
    };
    hint_flipped_bit(failure, model, bit, odds);
}

static bool find_flipped_bit(struct failure *failure, size_t index, double odds)
{
    const struct crc_engine *engine = failure->engines.each[index];
    const struct value *expected = &failure->verdict->expected;
    const uint64_t difference = failure->crcs[index] ^ expected->crc;
    if (difference > crc_mask(engine->model.width))
        return false;
    const uint64_t size = failure->verdict->size;
    const bool is_cksum = expected->notation == NOTATION_DECIMAL;
    const uint64_t covered = size + (is_cksum ? value_cksum_suffix_size(engine, size) : 0);
    uint64_t *spent = &failure->explainer->multiplications;
    if (*spent + flipped_bit_cost(covered) > MOST_MULTIPLICATIONS)
        return false;
    *spent += flipped_bit_cost(covered);

    struct flipped_bit bit;
    const size_t in_data = flipped_bit_find(engine, difference, covered, &bit);
    const size_t in_value = __builtin_popcountll(difference) == 1;
    if (in_data + in_value != 1 || (in_data > 0 && bit.offset >= size) ||
        (in_value > 0 && failure->verdict->is_vouched_for))
        return false;
    if (in_data > 0)
        hint_flipped_bit(failure, &engine->model, bit, odds);
    else
        hint_flipped_value(failure, &engine->model, difference, odds);
    return true;
}

/*
 * Of the 2^w differences that damage may give, each bit explains one. But short damage does not
 * give them all alike. The generator is x^w + r, so damage in the pattern r looks just like one bit
 * w places earlier. If r has the degree d, it has 8n - d places among the 2^(8n) patterns of the n
 * bytes that can hold it. For crc64-go-iso that is 4 in 256.
 */
static double chance_of_one_bit(const struct crc_model *model, uint64_t size)
{
    const unsigned degree = 63 - (unsigned)__builtin_clzll(model->poly | 1);
    const unsigned bits = 8 * crc_bytes(degree + 1);
    return (double)(8 * size + model->width) * chance_of_bits(model->width) +
           (bits - degree) * chance_of_bits(bits);
}

bool explain_as_flipped_bit(struct failure *failure)
{
    const uint64_t size = failure->verdict->size;
    if (!failure_fits_size(failure, 0) || size > LARGEST_SEARCHED)
        return false;
    const double before = failure->chance;
    size_t count = 0;
    while (count < failure->engines.count &&
           failure_may_try(failure, chance_of_one_bit(&failure->engines.each[count]->model, size)))
        count++;
    for (size_t i = 0; i < count; i++)
        if (find_flipped_bit(failure, i, 1 / (failure->chance - before)))
            return true;
    return false;
}

bool explain_as_upload_in_parts(struct failure *failure)
{
    const struct value *expected = &failure->verdict->expected;
    const struct run *run = failure->explainer->run;
    if (expected->notation != NOTATION_BASE64 || expected->width != 32 ||
        failure->verdict->size <= SMALLEST_S3_PART || run->read.parts.size > 0 ||
        run->settings->combine || failure->verdict->stamp.kind != STAMP_NONE)
        return false;
    failure_hint_once(
        failure, SURE_AT_ONCE,
        "if it was uploaded to Amazon S3 in parts, give %sthe value with its count of parts",
        failure->verdict->list ? "" : "--part-size, or ");
    return true;
}
