/* --combine: a result made from the lines of pieces, without their data. */
#ifndef CLI_MODES_COMBINE_H
#define CLI_MODES_COMBINE_H

#include "cli/run.h"

/* As submit_inputs. But with --combine the reporter gets one result, for "-", if all went well. */
void submit_inputs_or_pieces(struct run *run, struct engines engines);

#endif
