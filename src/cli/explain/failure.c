/* Gives the explainer's hints. */
#include "config.h"

#include "cli/explain/failure.h"

#include "cli/output/output.h"
#include "cli/output/quote.h"

bool failure_is_little_endian(const struct failure *failure)
{
    return failure_has_trailer(failure)
               ? failure->explainer->run->settings->verify.trailer_is_little_endian
               : failure->verdict->expected.little_endian;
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
