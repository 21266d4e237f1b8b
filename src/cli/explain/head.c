/* Reads the start of a failed input again, for a header that its value leaves out. */
#include "config.h"

#include "cli/explain/head.h"

#include "base/sizes.h"
#include "list/signature.h"

#include <unistd.h>

/* The headers that iNES and the copiers of cartridges put before a ROM. */
enum {
    INES_HEADER = 16,
    COPIER_HEADER = 512,
};

/* It is empty if the input is gone, as a pipe's is. */
static struct span read_head(const struct failure *failure, char head[COPIER_HEADER])
{
    static const struct read_config plainly;
    struct source source = failure->job->source;
    source.name = job_path(failure->job, failure->result);
    if (!failure->result->is_rereadable || source.origin == ORIGIN_LITERAL)
        return span_of("");
    struct input input;
    const ssize_t count = input_open(&input, &plainly, &source) == 0
                              ? pread(input.fd, head, COPIER_HEADER, (off_t)failure->result->start)
                              : 0;
    input_close(&input);
    return span_at(head, count > 0 ? (size_t)count : 0);
}

/* Combining adds the header's share of the value. In GF(2), adding it again takes it out. */
static bool matches_without(struct failure *failure, size_t index, struct span header)
{
    const struct crc_engine *engine = failure->engines.each[index];
    const uint64_t of_header = crc_compute(engine, header.data, header.size);
    return failure_may_try(failure, chance_of_bits(engine->model.width)) &&
           crc_combine(engine, of_header, failure->crcs[index],
                       failure->verdict->size - header.size) == failure->verdict->expected.crc;
}

bool explain_as_rom_header(struct failure *failure)
{
    static const size_t sizes[] = {INES_HEADER, COPIER_HEADER};
    char bytes[COPIER_HEADER];
    const struct span head =
        failure_takes_all_bytes(failure) ? read_head(failure, bytes) : span_of("");
    for (const size_t *size = sizes; size < sizes + COUNT_OF(sizes); size++) {
        if (*size > head.size || *size >= failure->verdict->size ||
            !failure_fits_size(failure, -(int64_t)*size))
            continue;
        for (size_t i = 0; i < failure->engines.count; i++) {
            if (!matches_without(failure, i, span_at(head.data, *size)))
                continue;
            failure_hint(failure, "--offset=%zu gives that value, as for a ROM without its header",
                         *size);
            return true;
        }
    }
    return false;
}

bool explain_as_container(struct failure *failure)
{
    char bytes[COPIER_HEADER];
    const struct container *container = failure->explainer->run->settings->mode == MODE_EXPECT
                                            ? signature_container(read_head(failure, bytes))
                                            : NULL;
    if (container)
        failure_hint(failure, "it is %s, and the CRC may be that of its contents; %s",
                     container->kind, container->tools);
    return container;
}
