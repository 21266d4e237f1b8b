/*
 * Measures a device's rate over a short time, called a sample. A byte counts only if it was asked
 * for after the sample began, and was not cached. So the rate may come out too low, but never too
 * high.
 */
#include "config.h"

#include "read/speed.h"

#include "base/clock.h"
#include "base/sizes.h"
#include "os/resources.h"
#include "os/storage.h"

enum {
    /* More than SATA can do. Below it the cache costs nothing, and saves the next program a
     * reading. */
    FAST_BYTES_PER_MICROSECOND = 700,
    SMALLEST_SAMPLE = 2 * MEBIBYTE,
    LONGEST_SAMPLE_NANOSECONDS = NANOSECONDS_PER_SECOND / 2,
};

/* It follows the latest device to be prefetched from. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards the meter */
static struct meter {
    dev_t device;
    bool is_fast;
    uint64_t asked, read; /* bytes */
    uint64_t sample_start;
    uint64_t discounted; /* this many of the bytes that are read do not count for the sample */
} meter;

void speed_prefetch(int fd, dev_t device, uint64_t offset, uint64_t size)
{
    const uint64_t now = clock_nanoseconds();
    pthread_mutex_lock(&mutex);
    if (meter.device != device)
        meter = (struct meter){.device = device, .asked = meter.asked, .read = meter.read};
    if (meter.read >= meter.asked || now > meter.sample_start + LONGEST_SAMPLE_NANOSECONDS) {
        meter.sample_start = now;
        meter.discounted = meter.asked > meter.read ? meter.asked : meter.read;
    }
    meter.asked += size;
    meter.discounted += size; /* until they are known not to be cached */
    pthread_mutex_unlock(&mutex);

    const uint64_t before = resources_thread_device_bytes();
    storage_prefetch(fd, offset, size);
    const uint64_t from_device = smaller(resources_thread_device_bytes() - before, size);

    pthread_mutex_lock(&mutex);
    meter.discounted -= meter.sample_start <= now ? from_device : 0;
    pthread_mutex_unlock(&mutex);
}

void speed_note_read(dev_t device, uint64_t size)
{
    pthread_mutex_lock(&mutex);
    meter.read += size;
    if (meter.device == device && meter.read >= meter.discounted + SMALLEST_SAMPLE) {
        const uint64_t microseconds = (clock_nanoseconds() - meter.sample_start) / 1000;
        meter.is_fast |= meter.read - meter.discounted >= microseconds * FAST_BYTES_PER_MICROSECOND;
    }
    pthread_mutex_unlock(&mutex);
}

bool speed_is_fast(dev_t device)
{
    pthread_mutex_lock(&mutex);
    const bool is_fast = meter.is_fast && meter.device == device;
    pthread_mutex_unlock(&mutex);
    return is_fast;
}
