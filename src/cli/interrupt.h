/* Turns SIGINT and SIGTERM into a flag, for a run that has something to save before it ends. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdatomic.h>

/* Returns the flag. A second signal, a moment after the first, ends the run at once. */
const atomic_bool *interrupt_catch(void);

/* If a signal was caught, flushes the output and dies of it. */
void interrupt_obey(void);

#endif
