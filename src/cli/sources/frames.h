/* --hex-lines: each line of an input is a source of its own, named FILE:LINE. */
#ifndef CLI_SOURCES_FRAMES_H
#define CLI_SOURCES_FRAMES_H

#include "cli/sources/inputs.h"

/* Each source lasts only for the call. */
void for_each_frame(struct run *run, source_fn *take, void *context);

/*
 * Called on any thread, with the handler's context, in place of its `report`. It adds what that
 * would print, or returns false if the result needs a message or is not VERDICT_OK.
 */
typedef bool frame_shortcut_fn(const void *context, struct buffer *out, const struct job *job,
                               const struct result *result);

/* As submit_sources. */
void submit_frames(struct run *run, const struct engine_list *engines,
                   const struct job_handler *handler, frame_shortcut_fn *shortcut);

#endif
