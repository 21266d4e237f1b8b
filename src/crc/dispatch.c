/* The table of kernels, and the choice among them. */
#include "crc/kernels/kernel.h"
#include "crc/named.h"
#include "crc/poly.h"

/* Slowest first. */
static const struct crc_kernel *const kernels[] = {
    &crc_portable,
#if defined(__x86_64__)
    &crc_sse42,    &crc_pclmul, &crc_avx2, &crc_avx512,
#elif defined(__aarch64__)
    &crc_armcrc,
    &crc_pmull,
    &crc_eor3,
#endif
};

enum {
    KERNEL_COUNT = sizeof kernels / sizeof kernels[0]
};

static enum crc_status usability(const struct crc_kernel *kernel, const struct crc_model *model,
                                 uint32_t features)
{
    if (!kernel->prepare)
        return CRC_KERNEL_NOT_BUILT;
    if (kernel->features & ~features)
        return CRC_CPU_LACKS_FEATURE;
    if (kernel->supports && !kernel->supports(model))
        return CRC_KERNEL_LACKS_MODEL;
    return CRC_OK;
}

static const struct crc_kernel *choose(const char *name, const struct crc_model *model,
                                       uint32_t features)
{
    const bool automatic = !name || strcmp(name, "auto") == 0;
    for (size_t i = KERNEL_COUNT; i-- > 0;)
        if (automatic ? usability(kernels[i], model, features) == CRC_OK
                      : strcmp(name, kernels[i]->name) == 0)
            return kernels[i];
    return NULL;
}

RUNS_EARLY struct crc_named_calls crc_named_calls_for(uint32_t features)
{
    struct crc_named_calls calls;
    named_general_calls(&calls);
    for (size_t i = 0; i < KERNEL_COUNT; i++)
        if (kernels[i]->bind && (kernels[i]->features & ~features) == 0)
            kernels[i]->bind(&calls, features);
    return calls;
}

RUNS_EARLY struct crc_named_calls crc_named_calls(void)
{
    return crc_named_calls_for(cpu_features());
}

enum crc_status crc_engine_init_for(struct crc_engine *engine, const struct crc_model *model,
                                    const char *kernel, uint32_t features)
{
    if (!model)
        return CRC_UNKNOWN_NAME;
    const struct crc_kernel *chosen = choose(kernel, model, features);
    if (!chosen)
        return CRC_UNKNOWN_KERNEL;
    const enum crc_status status = usability(chosen, model, features);
    if (status != CRC_OK)
        return status;

    engine->model = *model;
    engine->kernel = chosen->name;
    engine->bulk_from = SIZE_MAX;
    engine->near = NULL;
    engine->far = NULL;
    engine->ring_taps = 0;
    engine->matrix_folding_below = 0;
    poly_prepare(engine);
    chosen->prepare(engine, features);
    return CRC_OK;
}

enum crc_status crc_engine_init(struct crc_engine *engine, const struct crc_model *model,
                                const char *kernel)
{
    return crc_engine_init_for(engine, model, kernel, cpu_features());
}

static void add_reason(struct crc_kernel_report *report, const char *text)
{
    strncat(report->reason, text, sizeof report->reason - 1 - strlen(report->reason));
}

static void add_missing_features(struct crc_kernel_report *report, uint32_t missing)
{
    add_reason(report, "this CPU lacks ");
    while (missing) {
        const uint32_t lowest = missing & -missing;
        missing ^= lowest;
        add_reason(report, cpu_feature_name(lowest));
        add_reason(report, missing ? ", " : "");
    }
}

bool crc_kernel_describe(size_t index, const struct crc_model *model,
                         struct crc_kernel_report *report)
{
    if (index >= KERNEL_COUNT)
        return false;
    const struct crc_kernel *kernel = kernels[index];
    const enum crc_status status = usability(kernel, model, cpu_features());
    *report = (struct crc_kernel_report){.name = kernel->name, .status = status};
    if (status == CRC_KERNEL_NOT_BUILT)
        add_reason(report, "the compiler could not build it");
    else if (status == CRC_CPU_LACKS_FEATURE)
        add_missing_features(report, kernel->features & ~cpu_features());
    else
        add_reason(report, status == CRC_OK ? kernel->method : kernel->limit);
    return true;
}
