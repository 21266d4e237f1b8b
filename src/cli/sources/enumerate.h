/* Turns operands, walks and lists of names into sources. It prints nothing, so any thread may. */
#ifndef CLI_SOURCES_ENUMERATE_H
#define CLI_SOURCES_ENUMERATE_H

#include "base/error.h"
#include "cli/settings.h"

typedef void source_fn(void *context, const struct source *source);

struct enumeration {
    const struct settings *settings;
    const struct walk_config *walk; /* for the operands that are directories; NULL for no walks */
    struct pool *pool;              /* for the walks; may be NULL */
    source_fn *take;
    void *context;
    void (*fail)(void *context, const char *name, struct problem problem);
    void *fail_context;
    uint64_t skipped_links; /* by the walks so far */
};

void enumerate_source(struct enumeration *enumeration, const struct source *source);

void enumerate_operands(struct enumeration *enumeration);

/* For the input of --files0-from. The title is its name in messages. */
void enumerate_names(struct enumeration *enumeration, struct input *names, const char *title);

#endif
