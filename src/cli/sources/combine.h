/* --combine: a result made from the lines of pieces, without their data. */
#ifndef CLI_SOURCES_COMBINE_H
#define CLI_SOURCES_COMBINE_H

#include "cli/modes/run.h"

/* In place of submit_sources. The handler gets one result, for "-", if all went well. */
void combine_sources(struct run *run, const struct engine_list *engines,
                     const struct job_handler *handler);

#endif
