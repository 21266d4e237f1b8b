/* The program's modes, a file each. Each returns whether all went well. */
#ifndef CLI_MODES_MODES_H
#define CLI_MODES_MODES_H

#include "cli/options/options.h"

bool run_sum(const struct options *options);
bool run_check(const struct options *options);
bool run_check_embedded(const struct options *options);
bool run_expect(const struct options *options);
bool run_lines(const struct options *options);
bool run_list_algorithms(const struct options *options);
bool run_list_kernels(const struct options *options);
bool run_benchmark(const struct options *options);
bool run_help(const struct options *options);
bool run_version(const struct options *options);

#endif
