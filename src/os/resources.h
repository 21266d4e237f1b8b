/* What this process may use. */
#ifndef OS_RESOURCES_H
#define OS_RESOURCES_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_THREADS = 256
};

/* The number of CPUs that the affinity mask and the cgroup quota allow; at least 1. */
size_t resources_cpus(void);

/*
 * The tightest CPU quota, rounded up, of the cgroups listed in the file `membership` and of their
 * ancestors, mounted under `root`. SIZE_MAX if there is none.
 */
size_t resources_cgroup_cpus(const char *membership, const char *root);

/* How many of `wanted` threads leave enough descriptors and memory for the calling one. */
size_t resources_threads(size_t wanted);

/* How many of `wanted` files may be held open beside those that so many threads need. */
size_t resources_open_files(size_t wanted, size_t threads);

bool resources_allow_mapping(void);

/* A count that grows whenever this thread sleeps or starts a read from a device. */
uint64_t resources_thread_waits(void);

/* The bytes that this thread has had read from block devices. 0 where the system does not count. */
uint64_t resources_thread_device_bytes(void);

/* Starts a thread with a small stack. It blocks the signals that the main thread handles. */
bool resources_start_thread(pthread_t *thread, void *(*start)(void *), void *argument);

#endif
