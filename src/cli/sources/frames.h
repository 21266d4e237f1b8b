/* --hex-lines: each line of an input is a source of its own, named FILE:LINE. */
#ifndef CLI_SOURCES_FRAMES_H
#define CLI_SOURCES_FRAMES_H

#include "cli/sources/inputs.h"

/* Each source lasts only for the call. */
void for_each_frame(struct run *run, source_fn *take, void *context);

/* What the read path would give for a frame. */
struct frame_sums {
    struct span name; /* it needs no escapes */
    const struct engine_list *engines;
    size_t size;
    const char *trailer;
    uint64_t crcs[MAX_ENGINES];
};

/*
 * A job costs ten times as much as a frame's CRC, so a frame that raises no question goes to this
 * in place of the handler's `report`, with the same context, on any thread. It adds what that would
 * print, or returns false if the frame needs more than a line and a count as VERDICT_OK.
 */
typedef bool frame_shortcut_fn(const void *context, struct buffer *out,
                               const struct frame_sums *frame);

/* As submit_sources. */
void submit_frames(struct run *run, const struct engine_list *engines,
                   const struct job_handler *handler, frame_shortcut_fn *shortcut);

#endif
