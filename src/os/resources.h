/* What this process may use. */
#ifndef OS_RESOURCES_H
#define OS_RESOURCES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_THREADS = 256
};

/* By affinity and by cgroup quota; at least 1. */
size_t resources_cpus(void);

/*
 * The tightest CPU quota, rounded up, of the cgroups listed in the file `membership` and of their
 * ancestors, mounted under `root`. SIZE_MAX if there is none.
 */
size_t resources_cgroup_cpus(const char *membership, const char *root);

/* How many of `wanted` threads leave enough descriptors and memory for the calling one. */
size_t resources_threads(size_t wanted);

bool resources_allow_mapping(void);

#endif
