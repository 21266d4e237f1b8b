/* The program's modes. What goes wrong in one ends up in the run's counts. */
#ifndef CLI_MODES_MODES_H
#define CLI_MODES_MODES_H

#include "cli/modes/run.h"

void run_sum(struct run *run);
void run_check(struct run *run);
void run_check_embedded(struct run *run);
void run_expect(struct run *run);
void run_identify(struct run *run);
void run_update(struct run *run);
void run_lines(struct run *run);
void run_list_algorithms(struct run *run);
void run_list_kernels(struct run *run);
void run_benchmark(struct run *run);
void run_help(struct run *run);
void run_version(struct run *run);

#endif
