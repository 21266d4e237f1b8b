/* Tells whether a thread's work has had to wait: for a disk, a server or anything else. */
#ifndef OS_WAIT_WATCH_H
#define OS_WAIT_WATCH_H

#include "base/clock.h"
#include "os/resources.h"

enum {
    DEVICE_WAIT_NANOSECONDS = 40 * 1000, /* no device answers much sooner */
    LONG_WAIT_NANOSECONDS = 250 * 1000,  /* worth another thread */
};

/* Only the thread that started a watch may use it. */
struct wait_watch {
    uint64_t waits, since;
};

static inline struct wait_watch wait_watch_start(void)
{
    const uint64_t waits = resources_thread_waits();
    return (struct wait_watch){.waits = waits, .since = clock_nanoseconds()};
}

/*
 * The nanoseconds since the last call if the thread has waited, else 0. Work that was quick costs
 * no system call.
 */
static inline uint64_t wait_watch_lap(struct wait_watch *watch)
{
    const struct wait_watch before = *watch;
    watch->since = clock_nanoseconds();
    if (watch->since - before.since < DEVICE_WAIT_NANOSECONDS)
        return 0;
    watch->waits = resources_thread_waits();
    return watch->waits != before.waits ? watch->since - before.since : 0;
}

#endif
