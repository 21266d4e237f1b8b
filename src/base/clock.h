/* The time, for measuring intervals and for timeouts. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

enum {
    NANOSECONDS_PER_SECOND = 1000 * 1000 * 1000
};

/* The monotonic clock, which starts at an arbitrary moment. */
static inline uint64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* The time so many nanoseconds from now, less than a second, for pthread_cond_timedwait. */
static inline struct timespec clock_deadline(long nanoseconds)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += (time.tv_nsec + nanoseconds) / NANOSECONDS_PER_SECOND;
    time.tv_nsec = (time.tv_nsec + nanoseconds) % NANOSECONDS_PER_SECOND;
    return time;
}

#endif
