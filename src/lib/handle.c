/* The library's calls for any CRC: a `struct crcsum` wraps one engine. */
#include "config.h"

#include "lib/crcsum.h"

#include "crc/crc.h"

#include <stdlib.h>
#include <string.h>

struct crcsum {
    struct crc_engine engine;
    uint64_t mask; /* a caller's CRC may have stray bits above the width, as from a signed type */
};

static const char *const messages[] = {
    [CRC_UNKNOWN_NAME] = "unknown algorithm",
    [CRC_AMBIGUOUS_NAME] = "this name means different CRCs in different tools",
    [CRC_TOO_WIDE] = "the algorithm is wider than 64 bits",
    [CRC_BAD_PARAMETER] = "a parameter of the algorithm is missing, malformed or out of range",
    [CRC_WRONG_CHECK] = "the algorithm's parameters do not give its check value",
    [CRC_UNKNOWN_KERNEL] = "unknown kernel",
    [CRC_KERNEL_NOT_BUILT] = "the compiler could not build this kernel",
    [CRC_CPU_LACKS_FEATURE] = "this CPU cannot run this kernel",
    [CRC_KERNEL_LACKS_MODEL] = "this kernel cannot compute this algorithm",
};

static enum crc_status read_model(const char *text, struct crc_model *model)
{
    struct crc_parse_error cause;
    if (strchr(text, '='))
        return crc_model_parse(text, model, &cause);
    const struct crc_model *named = crc_model_find(text);
    const struct crc_model *suggestions[CRC_MAX_SUGGESTIONS + 1];
    if (!named)
        return crc_model_suggest(text, suggestions);
    *model = *named;
    return CRC_OK;
}

/* Returns NULL, or what is wrong. */
static const char *prepare(struct crcsum *handle, const char *algorithm, const char *kernel)
{
    struct crc_model model = {0};
    enum crc_status status = algorithm ? read_model(algorithm, &model) : CRC_UNKNOWN_NAME;
    if (status == CRC_OK)
        status = crc_engine_init(&handle->engine, &model, kernel);
    handle->mask = crc_mask(model.width);
    return messages[status];
}

struct crcsum *crcsum_new(const char *algorithm, const char *kernel, const char **error)
{
    struct crcsum *handle = aligned_alloc(_Alignof(struct crcsum), sizeof *handle);
    const char *problem = handle ? prepare(handle, algorithm, kernel) : "memory exhausted";
    if (error)
        *error = problem;
    if (!problem)
        return handle;
    free(handle);
    return NULL;
}

void crcsum_free(struct crcsum *handle)
{
    free(handle);
}

uint64_t crcsum_initial(const struct crcsum *handle)
{
    return crc_finish(&handle->engine, crc_start(&handle->engine));
}

/* It starts a cache line, as the kernels do: on a few bytes that is worth a twentieth. */
__attribute__((aligned(64))) uint64_t crcsum_extend(const struct crcsum *handle, uint64_t crc,
                                                    const void *data, size_t size)
{
    return crc_extend(&handle->engine, crc & handle->mask, data, size);
}

uint64_t crcsum_combine(const struct crcsum *handle, uint64_t a, uint64_t b, uint64_t size_b)
{
    return crc_combine(&handle->engine, a & handle->mask, b & handle->mask, size_b);
}

unsigned crcsum_width(const struct crcsum *handle)
{
    return handle->engine.model.width;
}

const char *crcsum_kernel(const struct crcsum *handle)
{
    return handle->engine.kernel;
}

const char *crcsum_version(void)
{
    return PACKAGE_VERSION;
}
