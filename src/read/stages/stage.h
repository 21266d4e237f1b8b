/* A step on the way from an input to its CRCs: it takes the bytes in order, a block at a time. */
#ifndef READ_STAGES_STAGE_H
#define READ_STAGES_STAGE_H

#include "base/buffer.h"

struct stage {
    /* An empty block is the end of the input. Returns an error, which ends the reading, or 0. */
    int (*write)(void *context, struct span block);
    void *context;
};

static inline struct stage stage_of(int (*write)(void *context, struct span block), void *context)
{
    return (struct stage){.write = write, .context = context};
}

/* Passes bytes on, if there are any. */
static inline int stage_write(struct stage stage, struct span block)
{
    return block.size > 0 ? stage.write(stage.context, block) : 0;
}

static inline int stage_end(struct stage stage)
{
    return stage.write(stage.context, span_at("", 0));
}

#endif
